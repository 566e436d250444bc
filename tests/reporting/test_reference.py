"""The committed results."""

import shutil
from dataclasses import replace

import pandas as pd
import pytest
from pages import outdated_files
from publish import _as_reference, _joined, publish
from scipy.stats import wilcoxon
from sklearn.metrics import confusion_matrix
from support import ROOT, compile_latex, plan_of

from bimlc.errors import UserError
from bimlc.evaluation.metrics.table import DEFINITIONS
from bimlc.models.arrays import dense
from bimlc.papers.claims import Paper
from bimlc.papers.li_guo_2014.audit import audit
from bimlc.papers.li_guo_2014.readings import other_readings, shares_of
from bimlc.places import REFERENCE, reference_folders
from bimlc.reporting.document import as_entry
from bimlc.reporting.experiments import experiments_part
from bimlc.reporting.latex.tables import to_latex
from bimlc.reporting.render import compose
from bimlc.reporting.summary import render_into
from bimlc.studies.results.about import load_about
from bimlc.studies.results.results import Results, load_results

STUDIES = ["replication", "sensitivity", "label-space", "extended"]


def test_tables_and_docs_are_what_the_scores_render_to():
    assert outdated_files() == []


@pytest.mark.parametrize(
    "name", [*STUDIES, "image-features", "many-labels", "standard", "missing-labels"]
)
def test_the_reference_is_a_whole_run_of_todays_config(name):
    about = load_results(REFERENCE / name).about
    planned = [(s.dataset, s.method, s.setting, s.key, s.n_folds) for s in plan_of(name).series]
    stored = [(s.dataset, s.method, s.setting, s.key, s.n_folds) for s in about.series]
    assert stored == planned
    assert (about.failures, about.borrowed, about.definitions) == ([], [], DEFINITIONS)


@pytest.mark.parametrize(
    ("suffix", "tuning", "metric"),
    [("", "", "ranking_average_precision"), ("-tuned", ";thresholds=tuned", "micro_f1")],
)
def test_a_sweeps_table_has_the_means_of_the_metric_that_can_move(suffix, tuning, metric):
    results = load_results("missing-labels")
    tables = {table.name: table for table in experiments_part(results).tables}
    setting = f"unknown_labels=0.7{tuning}"
    own = results.scores.query(
        f"method == 'leml' and setting == {setting!r} and metric == {metric!r}"
    )
    (row,) = (r for r in tables[f"sweep-unknown-labels{suffix}"].rows if r[0].text == "LEML")
    assert row[-1].text.split()[0] == f"{100 * own.groupby('dataset')['value'].mean().mean():.1f}"


@pytest.mark.parametrize("own", ["bidirectional-plus", "frequency"])
def test_a_sweeps_table_marks_what_wilcoxons_test_finds(own):
    results = load_results("missing-labels").with_study(compare_to=own)
    means = results.table(setting="unknown_labels=0.7").dropna()
    gaps = means.drop(columns=own).sub(means[own], axis=0)
    p_values = gaps.apply(lambda gap: wilcoxon(gap).pvalue).sort_values()
    differ = (
        p_values * p_values.rank(method="max", ascending=False)
    ).cummax() < 0.05  # Holm's steps
    expected = {m: "▲" if gaps[m].median() > 0 else "▼" for m in p_values.index[differ]}
    rows = zip(means, experiments_part(results).tables[0].rows, strict=True)
    assert {m: row[-1].text[-1] for m, row in rows if " " in row[-1].text} == expected != {}


def test_no_published_method_depends_on_a_file_of_the_publishers():
    for folder in reference_folders():
        assert not any(method.files for method in load_about(folder).methods.values()), folder


@pytest.mark.parametrize("name", ["genbase", "virus-go", "enron", "yeast"])
def test_the_published_twins_are_those_of_the_data(public, name):
    has_twin = pd.DataFrame(dense(public(name).X)).duplicated(keep=False)
    assert load_about(REFERENCE / "standard").datasets[name].twins == has_twin.mean()


def test_borrowed_scores_keep_the_digest_of_the_data_that_they_were_fitted_on():
    lender = load_results(REFERENCE / "replication").about
    here = lender.model_copy(deep=True)
    for data in here.datasets.values():
        data.content = "as computed here"
    next(series for series in here.series if series.dataset == "yeast").made_with = ["a fit"]
    published = _as_reference(here, [lender]).datasets
    assert published["mirflickr"].content == lender.datasets["mirflickr"].content
    assert published["yeast"].content == "as computed here"


def test_every_latex_table_fits_its_page(tmp_path, pdflatex):
    tables = [
        to_latex(table) for name in STUDIES for table in compose(load_results(name)).all_tables
    ]
    assert len(tables) > 40
    for columns in ("onecolumn", "twocolumn"):
        assert compile_latex(pdflatex, tmp_path, tables, columns) == ""


def test_the_audit_finds_the_known_cells_and_would_find_ours():
    results = load_results(REFERENCE / "replication")
    (finding,) = audit(results).findings
    assert "20 of the 25" in finding
    assert finding.endswith("; none of our 1,035 do.")
    scores = results.scores.copy()
    scores.loc[0, "value"] /= 10
    assert audit(replace(results, scores=scores)).findings[0].endswith("; 1 of our 1,035 do.")


def test_the_audits_readings_rest_on_the_real_errors():
    results = load_results(ROOT / "tests/released/results-1/results/small")
    for fold, shares in enumerate(zip(*shares_of(results, "songs", "cplst"), strict=True)):
        cell = results.predictions("songs", "cplst", fold, "hamming_loss")
        (_, false_alarms), (misses, hits) = confusion_matrix(
            cell.Y.ravel(), cell.predicted.ravel(), normalize="all"
        )
        assert shares == pytest.approx((hits, false_alarms, misses), abs=1e-4)


def test_a_reading_that_fits_is_named(monkeypatch):
    results = load_results("replication")
    assert other_readings(results).findings[0].startswith("None of 11 readings")
    monkeypatch.setattr(Paper, "printed_mean", lambda _, *place: results.mean(*place) / 2)
    assert "if read as half of that" in other_readings(results).findings[0]


def test_a_refit_that_predicts_far_fewer_labels_is_flagged_where_it_is_shown():
    results = load_results("replication")
    own = (frame.query("dataset == 'yeast'").copy() for frame in (results.scores, results.fits))
    results = Results(results.about, *own).with_study(datasets=["yeast"])
    assert results.collapsed == {}
    row = results.fits.query("method == 'br' and selected_by == 'macro_f1' and fold == 2").index
    results.fits.loc[row, "diagnostics"] = '{"held_out_labels": 3.1, "predicted_labels": 1.5}'
    report = compose(replace(results))
    marked = {
        table.name: [
            as_entry(e).text for line in table.rows for e in line if "!" in as_entry(e).text
        ]
        for table in report.all_tables
    }
    assert {name for name, entries in marked.items() if entries} == {
        "table-3",
        "macro-f1",
        "ranking",
    }
    assert len(marked["table-3"]) == 1
    assert "in validation: BR on yeast." in report.findings[-1]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "study.json").write_text('{"format": 99}')
    with pytest.raises(UserError, match="newer bimlc"):
        load_results(tmp_path)


def test_the_page_stands_alone_and_keeps_names_as_text(tmp_path):
    folder = shutil.copytree(REFERENCE / "replication", tmp_path / "study")
    about = (folder / "study.json").read_text()
    (folder / "study.json").write_text(about.replace('"BR"', '"<script>$x^$</script>"'))
    render_into(tmp_path, load_results(folder))
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;$x^$" in page
    assert "<script" not in page
    assert page.count("src=") == page.count('src="data:') > 2


def test_adding_a_method_leaves_the_other_scores_as_they_are():
    whole, plan = load_results("standard"), plan_of("standard")

    def part(is_kept):
        methods = {name: m for name, m in whole.about.methods.items() if is_kept(name)}
        series = [one for one in whole.about.series if one.method in methods]
        about = whole.about.model_copy(update={"methods": methods, "series": series})
        return Results(about, *(f[f["method"].isin(methods)] for f in (whole.scores, whole.fits)))

    for published in (part(lambda name: name != "lift"), whole):
        joined = _joined(published, part(lambda name: name == "lift"), plan)
        assert joined.scores.equals(whole.scores)
        assert joined.fits.equals(whole.fits)
        assert joined.about.model_dump() == whole.about.model_dump()
    with pytest.raises(UserError, match="also differ in br"):
        _joined(part(lambda name: name != "br"), part(lambda name: name == "lift"), plan)


def test_a_part_cannot_replace_a_larger_one(monkeypatch):
    monkeypatch.setattr("publish.plans_for", lambda _: pytest.fail("The study would have run."))
    with pytest.raises(UserError, match="--first must be at least 40, or published"):
        publish("standard", only_changed=True, first=39)
