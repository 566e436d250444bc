"""A cell's key changes with what can change its predictions, and with nothing else."""

from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from support import plan_of, write_songs

from bimlc.errors import ConfigError
from bimlc.evaluation.metrics.table import METRICS
from bimlc.evaluation.recipe import Recipe, SplitRule
from bimlc.places import reference_folders
from bimlc.settings import merge
from bimlc.studies.planning.batches import Batch, make_batches
from bimlc.studies.progress import Progress
from bimlc.studies.workspace import STORE
from bimlc.timings import Timings

SETTINGS = {
    "datasets": {"a": {"path": "a.csv", "labels": 3}, "b": {"path": "b.csv", "labels": 3}},
    "methods": {"mine": {"estimator": "mine.py:Mine", "params": {"x": 1, "y": 2}}},
    "studies": {"s": {"datasets": ["a", "b"], "methods": ["br", "mine"]}},
}
ALL = {"a/br", "a/mine", "b/br", "b/mine"}


@pytest.fixture(autouse=True)
def files(folder):
    write_songs("a.csv")
    write_songs("b.csv", seed=1)
    Path("mine.py").touch()


def plan(changes=None):
    return plan_of("s", merge(SETTINGS, changes or {}))


def protocol(study="s", **changes):
    return {"studies": {study: {"protocol": changes}}}


def refitted(before, after):
    stored = {cell.path for series in before.series for cell in series.cells}
    return {f"{s.dataset}/{s.method}" for s in after.series if s.cells[0].path not in stored}


def test_a_data_file_counts_by_what_is_read_from_it():
    before = plan()
    Path("a.csv").write_text(Path("a.csv").read_text().replace(",", ";"))
    assert refitted(before, plan()) == set()
    write_songs("a.csv", seed=2)
    assert refitted(before, plan()) == {"a/br", "a/mine"}


def test_a_labels_name_counts_only_for_a_method_that_reads_it():
    reads_names = {"methods": {"mine": {"text": "words-and-names"}}}
    before = plan(reads_names)
    Path("a.csv").write_text(Path("a.csv").read_text().replace("jazz", "swing"))
    assert refitted(before, plan(reads_names)) == {"a/mine"}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"methods": {"br": {"grid": {"C": [1, 2]}}}}, {"a/br", "b/br"}),
        ({"methods": {"mine": {"params": {"y": 3}}}}, {"a/mine", "b/mine"}),
        ({"methods": {"br": {"label": "SVM", "note": "Linear.", "max_rows": 99}}}, set()),
        ({"studies": {"s": {"methods": ["br", "mine", "cplst"]}}}, {"a/cplst", "b/cplst"}),
        ({"studies": {"s": {"metrics": list(METRICS), "rank_by": "coverage"}}}, set()),
        (protocol(seed=1), ALL),
        (protocol(scale=True), ALL),
        (protocol(splits="stratified"), ALL),
        (protocol(n_splits=6), ALL),
        (protocol(n_repeats=2), ALL),
        (protocol(hidden_labels=0.1), ALL),
        (protocol(n_repeats=1, training_share=1.0, flipped_labels=0), set()),
        (protocol(validation_share=0.3), ALL),
        (protocol(sample_above=50, sample_rows=40), ALL),
        (protocol(tune_thresholds=True), ALL),
        (protocol(select_by=["macro_f1"]), {"a/br", "b/br"}),  # `mine` has nothing to select
        (protocol(select_by=["micro_f1", "macro_f1", "hamming_loss"]), set()),
        (protocol(test_share=0.5, sample_above=60, sample_rows=40), set()),
        (protocol(splits_per_job=2, keep_predictions=False), set()),
    ],
)
def test_a_changed_setting(changes, expected):
    assert refitted(plan(), plan(changes)) == expected


def test_a_new_option_at_its_default_keeps_every_key():
    @dataclass(frozen=True)
    class LaterRule(SplitRule):
        n_groups: int = 1

    @dataclass(frozen=True)
    class LaterRecipe(Recipe):
        noise: float = 0.0

    def later(series, **new):
        task = replace(series.task, rule=LaterRule(**vars(series.task.rule), **new))
        return replace(series, task=task, recipe=LaterRecipe(**vars(series.recipe)))

    for series in plan_of("extended").series:
        assert later(series).key == series.key != later(series, n_groups=2).key


def test_another_checkout_of_a_package_is_another_method(monkeypatch):
    keys = set()
    for checkout in ("one", "two"):
        Path(checkout).mkdir()
        Path(checkout, "my_package.py").touch()
        monkeypatch.syspath_prepend(checkout)
        keys.add(plan({"methods": {"mine": {"estimator": "my_package.Mine"}}}).series[1].key)
    assert len(keys) == 2


def test_studies_share_their_cells():
    replication = plan_of("replication")
    assert refitted(replication, plan_of("yeast")) == set()
    assert {"yeast/br", "delicious/bidirectional"} & refitted(
        replication, plan_of("extended")
    ) == set()


def borrowed(study, changes):
    everything = {"studies": {study: {"from_reference": list(plan_of(study).methods)}}}
    own = plan_of(study, merge(everything, changes))
    return {(s.dataset, s.method, s.setting) for s in own.series if own.loans.lender(s)}, own


@pytest.mark.parametrize("study", ["replication", "label-space", "extended"])
def test_no_reference_cell_is_lost_to_a_new_metric_a_default_or_other_batching(study, monkeypatch):
    monkeypatch.setitem(METRICS, "new", replace(METRICS["jaccard"], name="new"))
    changes = protocol(study, splits_per_job=3, impute=False, keep_predictions=False)
    changes["metrics"] = {"mine": {"function": "mine.py:cost", "better": "lower"}}
    lent, own = borrowed(study, changes)
    assert len(lent) == len(own.series) > 50


@pytest.mark.parametrize(
    ("changes", "method", "reason"),
    [
        ({"methods": {"br": {"grid": {"C": [1]}}}}, "br", "parameters differ"),
        (
            {"studies": {"replication": {"datasets": ["scene"], "methods": ["bidirectional-z"]}}},
            "bidirectional-z",
            "no result of it on scene",
        ),
        (protocol("replication", seed=7), "cplst", "parameters differ"),
        ({"studies": {"replication": {"metrics": ["micro_f1", "jaccard"]}}}, "br", "no jaccard"),
    ],
)
def test_reference_scores_stand_in_only_where_everything_matches(changes, method, reason):
    lent, own = borrowed("replication", changes)
    assert ("yeast", method, "") not in lent
    assert reason in own.loans.refusals[method]


def folds_by_batch(own, method, cores=2):
    cells = [cell for series in own.series for cell in series.cells]
    batches = [
        b
        for b in make_batches(cells, Timings(reference_folders()), cores)
        if b.series.method == method
    ]
    return [sorted({cell.fold for cell in batch.cells}) for batch in batches]


def test_cheap_cells_share_a_batch_and_costly_ones_do_not():
    assert folds_by_batch(plan(), "br") == [[0, 1, 2, 3, 4]] * 2
    assert folds_by_batch(plan_of("mirflickr"), "cplst") == [[0, 1, 2, 3, 4]]
    assert folds_by_batch(plan_of("mirflickr"), "bidirectional", cores=8) == [[k] for k in range(5)]
    assert len(folds_by_batch(plan_of("label-space"), "cplst")) < 20


def test_a_batchs_size_can_be_given():
    assert folds_by_batch(plan(protocol(splits_per_job=3)), "br") == [[0, 1, 2], [3, 4]] * 2
    with pytest.raises(ConfigError, match="splits_per_job: Input should be a valid integer"):
        plan(protocol(splits_per_job={"a": 3}))


def test_no_name_leaves_the_results_folder():
    name = "../../$(x) y"
    changes = {
        "methods": {name: {"estimator": "mine.py:Mine"}},
        "studies": {"s": {"methods": [name]}},
    }
    assert all(s.cells[0].path.parent == STORE / s.dataset / "x-y" for s in plan(changes).series)


def test_the_bar_counts_cells_and_moves_by_their_cost(capsys):
    quick, slow = (plan_of("s", SETTINGS).series[place].cells for place in (0, 1))
    batches = [
        Batch(cells, cells, {cells[0].series.key: seconds})
        for cells, seconds in ((quick, 1), (slow, 99))
    ]
    with Progress(batches, Path()) as progress:
        slow[0].path.parent.mkdir(parents=True)
        slow[0].path.touch()
        progress.look(now=True)
        assert progress.n / progress.total == 99 / 500
    assert "1/10 cells |" in capsys.readouterr().err
