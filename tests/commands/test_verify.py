"""`bimlc verify` on an honest submission, and on each way to spoil it."""

import io
import json
import re
import shutil
import sys
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path

import pytest
from support import ROOT, blocks, write_songs

from bimlc.archives import load_arrays, load_header, save_archive
from bimlc.cli import main
from bimlc.evaluation.fitting import FoldFitter
from bimlc.evaluation.recipe import Recipe
from bimlc.settings import read_settings
from bimlc.studies.config.request import Request
from bimlc.studies.results.frames import read_frame, write_frame
from bimlc.studies.running import plans_for
from bimlc.studies.stages.data import data_and_folds
from bimlc.studies.stages.fitting import fit
from bimlc.studies.stages.scoring import score
from bimlc.studies.store.cell_file import load_outcome, load_receipt, save_cell
from bimlc.studies.verifying.refits import obstacle

STUDY = Path("results/entry")
MINE = {"estimator": "entrant.py:Prototypes", "grid": {"margin": [0, 1, 1000]}}
WIDE = {"mine": MINE | {"grid": {"margin": list(range(10))}}}  # more points than the budget
MARKS_ITS_IMPORT = "\nopen('imported', 'w').close()\n"


def submit(defined=None, others=None, **changes):
    """A run's stages, without its processes and its report."""
    study = {"extends": "standard", "datasets": ["emotions"], "methods": ["br", "cplst", "mine"]}
    study |= {"from_reference": ["br"], "compare_to": None} | changes
    settings = {"methods": {"mine": MINE} | (defined or {}), "studies": {"entry": study}}
    (plan,) = plans_for(Request(settings=settings | (others or {})))
    for series in sorted(plan.own_series, key=lambda series: bool(series.members)):
        fit(series.cells, plan.workspace, is_forced=False)
    score(plan)
    Path("imported").unlink(missing_ok=True)


@pytest.fixture(scope="module")
def submitted(tmp_path_factory, public):
    public("emotions")
    with chdir(folder := tmp_path_factory.mktemp("author")):
        Path("entrant.py").write_text(blocks("own-method.md", "python")[0] + MARKS_ITS_IMPORT)
        submit()
    return folder


@pytest.fixture(autouse=True)
def plan(submitted, folder, monkeypatch):
    """Of a copy that has arrived in the working folder."""
    shutil.copytree(submitted, folder, dirs_exist_ok=True)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield plans_for(Request(settings=read_settings(STUDY / "config.yaml")))[0]
    sys.modules.pop("entrant", None)


def success(options=""):
    with redirect_stdout(io.StringIO()) as output:
        main(["verify", str(STUDY), *options.split()])
    return output.getvalue()


def failure(options=""):
    with pytest.raises(SystemExit) as ending:
        success(options)
    return ending.value.code


@contextmanager
def editing_study():
    yield (about := json.loads((STUDY / "study.json").read_text()))
    (STUDY / "study.json").write_text(json.dumps(about))


@contextmanager
def editing_cell(method="mine", fold=2):
    (path,) = Path("results/jobs/emotions", method).glob(f"{fold}-*.npz")
    header, arrays = load_header(path), load_arrays(path)
    yield header["outcome"], arrays
    save_archive(path, header, arrays)


def test_it_passes_and_runs_a_strangers_code_only_when_asked():
    said = success()
    assert "passes, as far as it was checked" in said
    assert "edition 2, with 1 of its 40 data sets and 2 of its 19 methods" in said
    assert "600 scores follow from the predictions in 10 cells, and 300 borrowed" in said
    assert "cplst was refitted on 3 of its 5 cells. The most that a score moved is 0.000" in said
    assert "mine was not refitted, since that would run entrant.py:Prototypes" in said
    assert not Path("imported").exists()

    said = success("--run-code --refits 9 --seed 4")
    assert "--seed 4) passes.\n" in said
    assert "mine was refitted on 5 of its 5 cells" in said
    assert Path("imported").exists()


def test_without_the_code_all_but_the_refits_can_be_checked():
    Path("entrant.py").unlink()
    assert "passes, as far as" in success("--refits 0")
    said = failure("--run-code --refits 1")
    assert "cannot be refitted (" in said
    assert "Missing or not as mine had: entrant.py" in said


@pytest.mark.parametrize(
    "method",
    [
        {"estimator": "bimlc.files.write_text"},
        {"estimator": "bimlc.PLSTClassifier", "params": {"regressor": {"estimator": "a.B"}}},
        {"estimator": "bimlc.PLSTClassifier", "grid": {"regressor": [{"estimator": "a.B"}]}},
    ],
)
def test_only_the_shipped_estimators_count_as_bimlcs_own(plan, method):
    series = replace(plan.series[0], recipe=Recipe(**method))
    assert "add --run-code" in obstacle(series, run_code=False)
    assert obstacle(series, run_code=True) == obstacle(plan.series[0], run_code=False) == ""


@pytest.mark.parametrize(
    ("method", "source"), [("mine", "its stored predictions"), ("br", "the reference results")]
)
def test_an_edited_score(method, source):
    scores = read_frame(STUDY / "scores.csv")
    row = scores.query("method == @method and fold == 3 and metric == 'macro_f1'").index[0]
    was = scores.loc[row, "value"]
    scores.loc[row, "value"] = now = round(was + 0.0001, 7)
    write_frame(STUDY / "scores.csv", scores)
    assert failure().splitlines()[1:] == [
        f"- scores.csv: {method} on emotions (fold 3, macro_f1) has the value {now}, but {was} by "
        f"{source}."
    ]


def test_edited_parameters_and_rows_that_are_swapped_for_others():
    fits, scores = read_frame(STUDY / "fits.csv"), read_frame(STUDY / "scores.csv")
    fits.loc[0, "params"] = '{"C":7}'
    scores.iloc[-1] = scores.iloc[-2]
    scores.loc[0, "method"] = "ghost"
    write_frame(STUDY / "fits.csv", fits)
    write_frame(STUDY / "scores.csv", scores)
    said = failure()
    assert 'fits.csv: br on emotions (fold 0) has the params {"C":7}' in said
    for fault in ("is missing", "has nothing behind it", "is there twice"):
        assert fault in said


def improve(arrays):
    for name in arrays:
        if name.startswith(("predicted", "scores")):
            arrays[name][:10] = arrays["Y"][:10]


def test_edited_predictions_show_in_the_scores_or_else_in_a_refit(plan):
    with editing_cell() as (_, arrays):
        improve(arrays)
    assert "scores.csv: mine on emotions (fold 2, " in failure()
    score(plan)
    assert "mine was not refitted" in success("--refits 1")
    lines = failure("--run-code --refits 5").splitlines()[1:]
    assert {line.partition(":")[0] for line in lines} == {"- mine on emotions, fold 2, refitted"}


@pytest.mark.parametrize(
    ("array", "fault"),
    [("Y", "true labels"), ("rows", "test rows"), ("training_counts", "counts of the training")],
)
def test_edited_truth_in_a_cell(plan, array, fault):
    with editing_cell() as (_, arrays):
        arrays[array].flat[0] ^= 1
    score(plan)
    assert f"mine on emotions: the cell of fold 2 has other {fault}" in failure()


def test_a_choice_that_the_held_out_rows_did_not_make(plan):
    with editing_cell() as (outcome, _):
        for winner in outcome["winners"]:
            winner["trial"] = (winner["trial"] + 1) % 3
    score(plan)
    assert "tested other grid points than those that were best" in failure()


def test_a_choice_with_forged_held_out_scores(plan):
    series = next(series for series in plan.series if series.method == "cplst")
    data, folds = data_and_folds(series.task, plan.workspace)
    honest = load_outcome(path := series.cells[0].path)
    metric = series.selectors[0]
    worst = min(honest.trials, key=lambda trial: trial.plain[metric.name].value)
    forged = FoldFitter(replace(series.recipe, grid={}), data, folds, 0).fit(
        worst.params, [metric], tune_thresholds=True
    )
    (trial,), place = forged.trials, honest.trials.index(worst)
    trial.plain[metric.name].value = trial.tuned[metric.name].value = 1
    honest.trials[place] = trial
    honest.winners = [replace(winner, trial=place) for winner in forged.winners]
    save_cell(path, load_receipt(path), honest)
    score(plan)
    (line,) = failure("--refits 5").splitlines()[1:]
    assert line.startswith("- cplst on emotions, fold 0, refitted: the choice of ")


def test_more_grid_points_than_the_study_states():
    with editing_cell() as (outcome, _):
        outcome["trials"].append(outcome["trials"][-1] | {"params": {"margin": 5}})
    assert "tried 4 grid points, where its grid and budget give 3" in failure()


@pytest.mark.parametrize(("key", "value", "due"), [("seed", 1, 0), ("search_points", 10, 8)])
def test_other_splits_or_a_larger_budget_whether_stated_or_hidden(key, value, due):
    submit(WIDE, methods=["mine"], protocol={key: value})
    assert f"The protocol is not that of edition 2: {key} is {value}, not {due}." in failure()
    with editing_study() as about:
        about["study"]["protocol"][key] = due
    said = failure()
    assert "mine on emotions: it was run on other data, splits, budget or parameters" in said
    assert ("emotions: study.json has the splits " in said) == (key == "seed")


def test_a_weakened_baseline_and_a_method_with_its_own_rules():
    weakened = {"cplst": {"grid": {"alpha": [1000]}}, "mine": MINE | {"label": "LightGBM"}}
    submit(weakened, sweeps=[{"methods": ["mine"], "first_splits": 2}], methods=["cplst"])
    assert failure().splitlines()[1:] == [
        "- cplst is not defined or selected as in edition 2.",
        "- mine has 2 of the 5 folds of edition 2.",
        "- mine has the label of a baseline of edition 2, LightGBM.",
    ]


def test_missing_and_damaged_cells():
    next(Path("results/jobs/emotions/mine").glob("4-*")).unlink()
    with editing_cell("cplst") as (outcome, _):
        del outcome["trials"]
    said = failure()
    assert re.search(r"mine on emotions: the cell .*/4-\w+\.npz is missing or damaged", said)
    assert re.search(r"cplst on emotions: .*/2-\w+\.npz is no cell", said)


def test_scores_that_pass_for_borrowed_or_a_result_that_is_left_out():
    with editing_study() as about:
        about["series"][-1]["made_with"] = []
        about["holes"] = [{"dataset": "emotions", "method": "br", "kind": "failed", "reason": ""}]
    said = failure()
    assert "mine on emotions: it has no cells, and the reference has no such result" in said
    assert "br has no result on emotions (failed)" in said


def test_the_authors_own_copy_of_the_data_is_not_used(plan):
    for path in (plan.tasks[0].folds_path, plan.tasks[0].data.path):
        path.write_text("anything")
    assert "passes" in success("--refits 0")


def test_own_data_an_own_metric_a_sweep_and_a_blend():
    loss = {"function": "sklearn.metrics.zero_one_loss", "better": "lower"}
    study = {"edition": None, "datasets": ["songs"], "from_reference": []}
    study |= {"metrics": ["ranking_average_precision", "loss"], "protocol": {"n_splits": 2}}
    study |= {"sweeps": [{"methods": ["cplst"], "settings": {"seed": [1], "alpha": [2]}}]}
    others = {"datasets": {"songs": write_songs()}, "metrics": {"loss": loss}}
    submit(others=others, methods=["cplst", "kernel-ridge", "blend"], **study)
    said = success("--refits 4")
    assert "It names no edition" in said
    assert "The metric loss was not computed" in said
    assert "blend was refitted on 2 of its 2 cells" in said
    assert ") passes.\n" in success("--run-code --refits 1")
    write_songs(seed=1)
    assert "cplst on songs: it was run on other data" in failure()


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("standard", "keeps no predictions"),
        (ROOT / "tests/released/results-2/results/small", "another version"),
    ],
)
def test_what_cannot_be_verified_is_refused(place, message):
    with pytest.raises(SystemExit, match=message):
        main(["verify", str(place)])


def test_a_grid_that_the_budget_cuts_passes():
    submit(WIDE, methods=["mine"])
    assert "passes.\n- It follows edition 2" in success("--run-code --refits 1")


def test_a_blend_of_fewer_members_is_not_the_editions():
    submit(methods=["ml-knn", "cplst", "blend"])
    assert failure().splitlines()[1:] == ["- blend is not defined or selected as in edition 2."]


def test_an_edition_that_is_not_shipped_is_refused():
    with editing_study() as about:
        about["study"]["edition"] = 99
    assert "There is no edition '99'" in failure()
