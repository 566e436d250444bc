"""The validation scores that cells keep, and the blend that is made of them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import label_ranking_average_precision_score
from support import plan_of, stored_cells, toy_dataset, write_songs

import bimlc
from bimlc.errors import ConfigError, UserError
from bimlc.evaluation.blending import blend
from bimlc.evaluation.fitting import FoldFitter
from bimlc.evaluation.folds import Role, make_folds
from bimlc.evaluation.metrics.table import METRICS
from bimlc.evaluation.recipe import Recipe, SplitRule
from bimlc.studies.planning.loans import find_loans
from bimlc.studies.store.cell_file import Receipt, load_outcome, save_cell
from bimlc.studies.store.dependencies import Dependencies

DATA, PRECISION = toy_dataset(200), METRICS["ranking_average_precision"]
FOLDS = make_folds(DATA, SplitRule())
RECIPES = {
    "floor": Recipe("bimlc.FrequencyClassifier"),
    "cplst": Recipe("bimlc.CPLSTClassifier", grid={"n_components": [1, 5, 2]}),
    "kernel": Recipe("bimlc.KernelRidgeClassifier"),  # leaves each row out
}


def outcomes(data=DATA):
    fitters = {
        name: FoldFitter(replace(recipe, keep_validation=True), data, FOLDS, 1)
        for name, recipe in RECIPES.items()
    }
    return {name: fitter.fit({}, [PRECISION], False) for name, fitter in fitters.items()}


def validation_of(outcome):
    (kept,) = (trial.validation for trial in outcome.trials if trial.validation)
    return kept


def test_every_method_keeps_its_winners_scores_of_the_same_unseen_rows(tmp_path):
    fit, rows = (FOLDS.rows_for(1, role) for role in (Role.FIT, Role.VALIDATION))
    stored = {}
    for name, outcome in outcomes().items():
        save_cell(tmp_path / "cell.npz", Receipt("", Dependencies(), {}), outcome)
        stored[name] = validation_of(load_outcome(tmp_path / "cell.npz"))
        np.testing.assert_array_equal(stored[name].rows, rows)
        np.testing.assert_array_equal(stored[name].Y, DATA.Y[rows])
    plain = bimlc.CPLSTClassifier(n_components=5).fit(DATA.X[fit], DATA.Y[fit])
    np.testing.assert_allclose(stored["cplst"].scores, plain.decision_function(DATA.X[rows]))


def platt(held, scores):
    def log_loss(line):
        return np.logaddexp(0, (1 - 2 * held.Y) * np.polyval(line, held.scores)).sum()

    return expit(np.polyval(minimize(log_loss, [1, 0]).x, scores))


def test_a_blend_is_the_mean_of_the_best_members_calibrated_scores():
    members = outcomes()
    held = {name: validation_of(outcome) for name, outcome in members.items()}
    merit = {n: label_ranking_average_precision_score(v.Y, v.scores) for n, v in held.items()}
    best = sorted(merit, key=merit.get)[:0:-1]
    winner, tuned = blend(members, 2, [PRECISION], True, False).winners
    assert winner.diagnostics["members"] == best
    assert "floor" not in best
    one, other = (platt(held[name], members[name].winners[0].predictions.scores) for name in best)
    np.testing.assert_allclose(winner.predictions.scores, (one + other) / 2 - 0.5, atol=5e-3)
    assert (winner.tuned, tuned.tuned) == (False, True)


def test_a_blend_takes_validation_rows_without_any_label():
    Y = DATA.Y.copy()
    Y[FOLDS.rows_for(1, Role.VALIDATION)] = 0
    (winner,) = blend(outcomes(replace(DATA, Y=Y)), 2, [PRECISION], False, False).winners
    assert winner.diagnostics["members"] == ["floor", "cplst"]  # a tie goes to the first
    assert np.isfinite(winner.predictions.scores).all()


def test_the_test_labels_change_nothing_in_a_blend():
    Y = DATA.Y.copy()
    Y[FOLDS.rows_for(1, Role.TEST)] ^= 1
    ours, spoilt = (
        blend(outcomes(data), 2, [PRECISION], True, False).winners[1].predictions
        for data in (DATA, replace(DATA, Y=Y))
    )
    np.testing.assert_array_equal(ours.Y, 1 - spoilt.Y)
    np.testing.assert_array_equal(ours.scores, spoilt.scores)
    np.testing.assert_array_equal(ours.predicted, spoilt.predicted)


MINE = """
from sklearn.linear_model import Ridge

def mine():
    return Ridge({})
"""


def test_a_blend_waits_for_its_members_and_is_made_again_when_one_is(folder):
    methods = {"mine": {"estimator": "mine.py:mine"}, "mean": {"members": ["mine", "cplst", "br"]}}
    study = {"datasets": ["songs"], "methods": ["mean", "mine", "cplst"]}
    study["protocol"] = {"n_splits": 2, "splits_per_job": 2}
    config = {"datasets": {"songs": write_songs()}, "methods": methods, "studies": {"s": study}}

    def scores(penalty):
        Path("mine.py").write_text(MINE.format(penalty))
        return bimlc.run_study(config=config, cores=1).predictions("songs", "mean", 0).scores

    before, cells = scores(1), stored_cells()
    assert not np.allclose(scores(1e4), before)
    remade = {path.parent.name for path, time in stored_cells().items() if time != cells[path]}
    assert remade == {"mean", "mine"}


def test_members_are_fitted_and_not_borrowed():
    study = {"extends": "standard", "datasets": ["flags"], "from_reference": ["br", "frequency"]}
    plan = plan_of("s", {"studies": {"s": study}})
    loans = find_loans(plan.study, plan.series, shows_tuned=True)
    assert list(loans.lenders) == [("flags", "frequency", "")]
    assert loans.refusals["br"] == "blend needs its predictions"


def test_what_cannot_be_blended_is_refused(folder):
    def plan(methods, **protocol):
        study = {"datasets": ["yeast"], "methods": methods, "protocol": protocol}
        return plan_of("s", {"studies": {"s": study}})

    with pytest.raises(ConfigError, match="Run it with at least two of: random-forest"):
        plan(["blend", "br", "bidirectional-plus"])
    with pytest.raises(ConfigError, match="keep_predictions: true"):
        plan(["blend", "br", "cplst"], keep_predictions=False)
    with pytest.raises(UserError, match="gives no model"):
        bimlc.fit_model(write_songs()["path"], 3, method="blend")
