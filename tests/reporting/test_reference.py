"""The committed results."""

import shutil
from dataclasses import replace

import pytest
from pages import outdated_files
from support import compile_latex, plan_of

from bimlc.errors import UserError
from bimlc.papers.li_guo_2014.audit import audit
from bimlc.reporting.formats import to_latex
from bimlc.reporting.render import compose, render
from bimlc.studies.results.results import load_results
from bimlc.studies.workspace import REFERENCE

STUDIES = ["replication", "sensitivity", "label-space", "extended"]


def test_tables_and_docs_are_what_the_scores_render_to():
    assert outdated_files() == []


@pytest.mark.parametrize("name", STUDIES)
def test_the_reference_is_a_whole_run_of_todays_config(name):
    about = load_results(REFERENCE / name).about
    planned = [(s.dataset, s.method, s.setting, s.key, s.n_folds) for s in plan_of(name).series]
    assert planned == [(s.dataset, s.method, s.setting, s.key, s.n_folds) for s in about.series]
    assert (about.failures, about.borrowed) == ([], [])


def test_every_latex_table_compiles(tmp_path, pdflatex):
    tables = [
        to_latex(table) for name in STUDIES for table in compose(load_results(name)).all_tables
    ]
    assert len(tables) > 40
    assert compile_latex(pdflatex, tmp_path, tables) == ""


def test_the_audit_finds_the_known_cells_and_would_find_ours():
    results = load_results(REFERENCE / "replication")
    (finding,) = audit(results).findings
    assert "20 of the 25" in finding
    assert finding.endswith(" 0 do.")
    scores = results.scores.copy()
    scores.loc[0, "value"] /= 10
    assert audit(replace(results, scores=scores)).findings[0].endswith(" 1 do.")


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "study.json").write_text('{"format": 99}')
    with pytest.raises(UserError, match="newer bimlc"):
        load_results(tmp_path)


def test_the_page_stands_alone_and_keeps_names_as_text(tmp_path):
    folder = shutil.copytree(REFERENCE / "replication", tmp_path / "study")
    about = (folder / "study.json").read_text()
    (folder / "study.json").write_text(about.replace('"BR"', '"<script>$x^$</script>"'))
    render(load_results(folder), tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;$x^$" in page
    assert "<script" not in page
    assert page.count("src=") == page.count('src="data:') == 3
