"""The committed results."""

import shutil
from dataclasses import replace

import pytest
from support import compile_latex

from bimlc.errors import UserError
from bimlc.papers.li_guo_2014.audit import audit
from bimlc.reporting.render import render
from bimlc.studies.results.about import TUNED
from bimlc.studies.results.frames import KEY, SCORE_COLUMNS
from bimlc.studies.results.results import Results, load_results
from bimlc.studies.config.loading import load_config
from bimlc.studies.workspace import REFERENCE
from bimlc.studies.planning.plan import make_plan
from bimlc.studies.publishing import outdated_files

STUDIES = ["replication", "sensitivity", "label-space", "extended"]


def test_tables_and_docs_are_what_the_scores_render_to():
    assert outdated_files() == []


@pytest.mark.parametrize("name", STUDIES)
def test_the_reference_is_a_whole_run_of_todays_config(name):
    about = load_results(REFERENCE / name).about
    for run in make_plan(load_config({}), name).runs:
        assert run.identity in about["jobs"][run.dataset][run.method]


def test_every_latex_table_compiles(tmp_path, pdflatex):
    tables = [file.read_text() for file in REFERENCE.glob("*/tables/*.tex")]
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
    render(folder)
    page = (folder / "report.html").read_text()
    assert "&lt;script&gt;$x^$" in page
    assert "<script" not in page
    assert page.count("src=") == page.count('src="data:') == 3
