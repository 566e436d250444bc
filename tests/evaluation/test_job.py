from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from support import FOLDS, three_metrics, toy_dataset

from bimlc import BinaryRelevanceClassifier
from bimlc.archives import load_arrays, load_header
from bimlc.evaluation.budget import within_budget
from bimlc.evaluation.job import run_job
from bimlc.evaluation.outcomes import save_outcomes
from bimlc.evaluation.selection import SelectionError, sized_grid
from bimlc.evaluation.specs import Job, Recipe
from bimlc.evaluation.splits import Role, make_splits

METRICS = ["hamming_loss", "macro_f1", "micro_f1"]
BR = Recipe("bimlc.BinaryRelevanceClassifier", grid={"C": [0.001, 0.1, 10]})
FOREST = Recipe(
    "sklearn.ensemble.ExtraTreesRegressor",
    {"n_estimators": 30, "bootstrap": True, "oob_score": True},
    {"min_samples_leaf": [1, 5]},
)
DATA = toy_dataset(150)
SPLITS = make_splits(DATA, FOLDS)


def run(recipe, data=DATA, **options):
    return next(run_job(Job(recipe, [0], METRICS, **options), data, SPLITS))


def chosen(outcome, metric, tuned=False):
    (winner,) = [w for w in outcome.winners if metric in w.selected_by and w.tuned == tuned]
    return winner


@pytest.mark.parametrize(
    ("metric", "scoring"), [("macro_f1", "f1_macro"), ("micro_f1", "f1_micro")]
)
def test_agrees_with_a_grid_search(metric, scoring):
    training, test = SPLITS.rows_for(0, Role.FIT, Role.VALIDATION), SPLITS.rows_for(0, Role.TEST)
    inner = PredefinedSplit(np.isin(training, SPLITS.rows_for(0, Role.VALIDATION)) - 1)
    oracle = GridSearchCV(BinaryRelevanceClassifier(), BR.grid, scoring=scoring, cv=inner)
    oracle.fit(DATA.X[training], DATA.Y[training])
    outcome = run(BR)
    winner = chosen(outcome, metric)
    assert outcome.trials[winner.trial].params == oracle.best_params_
    validation = [trial.metrics[metric] for trial in outcome.trials]
    assert validation == pytest.approx(oracle.cv_results_["mean_test_score"])
    expected = three_metrics(DATA.Y[test], oracle.predict(DATA.X[test]))
    assert [winner.metrics[name] for name in METRICS] == pytest.approx(expected)


@pytest.mark.parametrize("recipe", [BR, FOREST, replace(BR, scale=True, impute=True)])
def test_the_test_folds_labels_change_no_choice_and_no_prediction(recipe):
    Y, test = DATA.Y.copy(), SPLITS.rows_for(0, Role.TEST)
    Y[test] = 1 - Y[test]
    true, flipped = (run(recipe, d, tune_thresholds=True) for d in (DATA, replace(DATA, Y=Y)))
    np.testing.assert_equal(*([vars(trial) for trial in o.trials] for o in (true, flipped)))
    for first, second in zip(true.winners, flipped.winners, strict=True):
        assert (first.trial, first.selected_by) == (second.trial, second.selected_by)
        np.testing.assert_equal(first.arrays, second.arrays)
        assert first.metrics["hamming_loss"] == pytest.approx(1 - second.metrics["hamming_loss"])


def test_a_test_rows_features_and_text_reach_no_other_row():
    words = ["red fox" if label else "blue owl" for label in DATA.Y[:, 0]]
    data = replace(DATA, X=DATA.X.copy(), texts={"title": words})
    data.X[::7, 1] = np.nan
    odd = replace(data, X=data.X.copy(), texts={"title": words.copy()})
    row = SPLITS.rows_for(0, Role.TEST)[0]
    odd.X[row], odd.texts["title"][row] = 1e6, "new words red"
    recipe = replace(BR, scale=True, impute=True)
    usual, changed = (chosen(run(recipe, d), "micro_f1").arrays["scores"] for d in (data, odd))
    np.testing.assert_array_equal(usual[1:], changed[1:])
    assert (usual[0] != changed[0]).all()
    assert ((usual[:, 0] > 0) == DATA.Y[SPLITS.rows_for(0, Role.TEST), 0]).all()


def test_tuning_thresholds_leaves_the_plain_results_alone():
    plain, both = run(BR), run(BR, tune_thresholds=True)
    for metric in METRICS:
        assert chosen(plain, metric).metrics == chosen(both, metric).metrics
        arrays = chosen(both, metric, tuned=True).arrays
        assert (arrays["predictions"] == (arrays["scores"] > arrays["thresholds"])).all()
    assert all(t.tuned["micro_f1"] >= t.metrics["micro_f1"] for t in both.trials)


def test_a_forest_is_judged_out_of_the_bag_on_all_training_rows():
    rows = SPLITS.rows_for(0, Role.FIT, Role.VALIDATION)
    forest = ExtraTreesRegressor(**FOREST.params, random_state=0)
    for trial in run(FOREST).trials:
        oob = clone(forest).set_params(**trial.params).fit(DATA.X[rows], DATA.Y[rows])
        expected = three_metrics(DATA.Y[rows], oob.oob_prediction_ > 0.5)
        assert list(trial.metrics.values()) == pytest.approx(expected)


def test_a_tie_goes_to_the_first_point():
    outcome = run(replace(BR, grid={"max_iter": [5000, 6000]}))
    assert [(w.trial, w.selected_by) for w in outcome.winners] == [(0, METRICS)]


def test_a_failing_point_is_recorded_and_skipped():
    outcome = run(replace(BR, grid={"C": [-1, 1]}))
    assert "C must be a number above 0" in outcome.trials[0].error
    assert [winner.trial for winner in outcome.winners] == [1]
    with pytest.raises(SelectionError, match="Every grid point failed"):
        run(replace(BR, grid={"C": [-1, -2]}))


def test_grids_are_capped_at_the_size_of_the_data():
    recipe = Recipe("", grid={"m": [2, 50, 100], "n": [3, 9]}, at_most={"m": "features"})
    assert sized_grid(recipe, DATA) == {"m": [2, 7], "n": [3, 9]}


def test_the_file_keeps_each_winners_own_arrays(tmp_path):
    outcome = run(BR, tune_thresholds=True)
    save_outcomes(tmp_path / "job.npz", [outcome], {})
    (record,), arrays = (
        load_header(tmp_path / "job.npz")["outcomes"],
        load_arrays(tmp_path / "job.npz"),
    )
    for stored, winner in zip(record["winners"], outcome.winners, strict=True):
        np.testing.assert_equal({k: arrays[v] for k, v in stored["arrays"].items()}, winner.arrays)


def test_one_overrun_voids_the_job():
    def steps(endless):
        yield 1
        while endless:
            pass
        yield 2

    assert within_budget(steps(endless=False), 60) == [1, 2]
    assert within_budget(steps(endless=True), 0.05) == []
