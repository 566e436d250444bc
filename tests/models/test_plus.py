import numpy as np
import pytest
from mixed_tables import cutoff_table, rule_table, smooth_table
from scipy import sparse
from sklearn.ensemble import (
    ExtraTreesRegressor,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.multioutput import MultiOutputClassifier
from sklearn.tree import DecisionTreeRegressor
from support import learnable, three_metrics

from bimlc import BiDirectionalPlusClassifier, KernelRidgeClassifier, TunedThresholdClassifier
from bimlc.models.plus import experts, growing
from bimlc.models.plus.forest import fit_forest
from bimlc.models.thresholds import best_thresholds


def micro_f1(model, X, Y, n_train):
    predicted = model.fit(X[:n_train], Y[:n_train]).predict(X[n_train:])
    return three_metrics(Y[n_train:], predicted)[2]


@pytest.mark.parametrize("table", [smooth_table, rule_table])
def test_the_defaults_hold_on_mixed_tables(table):
    X, Y = table(1600, seed=1)
    forest = ExtraTreesRegressor(bootstrap=True, oob_score=True, max_features=0.3, random_state=0)
    trees = micro_f1(TunedThresholdClassifier(forest), X, Y, 600)
    assert micro_f1(TunedThresholdClassifier(KernelRidgeClassifier()), X, Y, 600) < trees - 0.05
    assert micro_f1(BiDirectionalPlusClassifier(), X, Y, 600) >= trees


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_it_keeps_up_with_trees_on_sharp_cut_offs(container):
    X, Y = cutoff_table(3000, seed=7, n_labels=6, n_common=0)
    boosted = MultiOutputClassifier(HistGradientBoostingClassifier(max_iter=60))
    best = max(micro_f1(m, X, Y, 1000) for m in (boosted, RandomForestClassifier(random_state=0)))
    assert micro_f1(BiDirectionalPlusClassifier(without="boosting"), X, Y, 1000) < best - 0.05
    assert micro_f1(BiDirectionalPlusClassifier(), container(X), Y, 1000) > best - 0.01


def test_a_shallow_tree_is_scikit_learns():
    """With great curvatures the penalty vanishes, and a Newton step is a leaf's mean."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 4)).round(1).astype(np.float32), rng.normal(size=300)
    y += 3 * (X[:, 0] > 0) + 2 * (X[:, 1] > 0.5) + (X[:, 2] > -0.3)
    weights = 1e9 * (np.arange(300) % 3 > 0)
    tree = growing.grow(growing.sort_columns(X), y * weights, weights, 3)
    oracle = DecisionTreeRegressor(max_depth=3).fit(X[weights > 0], y[weights > 0])
    np.testing.assert_allclose(tree.row_values, oracle.predict(X), atol=1e-6)


def test_boosting_leaves_noise_alone():
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(500, 30)), (rng.random((500, 20)) < 0.05).astype(int)
    assert BiDirectionalPlusClassifier().fit(X, Y).correction_ is None


def test_the_codes_are_off_until_asked_for():
    X, Y = learnable(150)
    assert BiDirectionalPlusClassifier().fit(X, Y).decoder_ is None
    model = BiDirectionalPlusClassifier(n_feature_codes=3, n_label_codes=2).fit(X, Y)
    assert model.decoder_.coef.shape == (3 + 2, Y.shape[1])
    assert np.mean(model.predict(X) == Y) > 0.8


def test_landmarks_cost_little(monkeypatch):
    X, Y = learnable(900)
    monkeypatch.setattr(experts, "_N_LANDMARKS", 100)
    approximate = BiDirectionalPlusClassifier(max_exact_rows=200)
    assert (
        micro_f1(approximate, X, Y, 500) > micro_f1(BiDirectionalPlusClassifier(), X, Y, 500) - 0.02
    )
    assert {len(e.anchors) for name, e in approximate.experts_.items() if name != "forest"} == {100}


def test_held_out_scores_do_not_memorise_noise():
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(400, 5)), (rng.random((400, 4)) < 0.5).astype(int)
    scores = BiDirectionalPlusClassifier(None).fit(X, Y).held_out_scores()
    assert np.mean((scores > 0) == Y) < 0.58


@pytest.mark.parametrize("objective", ["hamming_loss", "macro_f1", "micro_f1"])
def test_its_own_thresholds_are_those_that_a_study_tunes(objective):
    X, Y = learnable(150)
    plain = BiDirectionalPlusClassifier(None).fit(X, Y)
    thresholds = best_thresholds(plain.held_out_scores(), Y, [objective])[objective]
    expected = plain.decision_function(X + 0.2) > thresholds
    assert (BiDirectionalPlusClassifier(objective).fit(X, Y).predict(X + 0.2) == expected).all()


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_the_flat_forest_is_scikit_learns(container):
    X, Y = learnable(100, n_features=4, density=0.5)
    forest, out_of_bag, _ = fit_forest(container(X), Y, seed=3)
    oracle = ExtraTreesRegressor(min_samples_leaf=2, bootstrap=True, oob_score=True, random_state=3)
    oracle.fit(container(X), Y)
    np.testing.assert_allclose(forest.predict(X + 0.1), oracle.predict(X + 0.1), atol=1e-5)
    np.testing.assert_allclose(out_of_bag, oracle.oob_prediction_, atol=1e-5)


def test_the_blend_finds_known_weights_and_none_is_negative():
    _, Y = learnable(500)
    noise = np.random.default_rng(0).normal(size=Y.shape)
    weights = experts.blend_weights([Y + noise, Y - 3 * noise, 1 - Y + noise**2], Y)
    np.testing.assert_allclose(weights, [0.75, 0.25, 0], atol=1e-4)


@pytest.mark.parametrize("n_labels", [1, 5])
def test_its_probabilities_mean_what_they_say(n_labels):
    X, Y = learnable(1200, n_labels=n_labels)
    model = BiDirectionalPlusClassifier("macro_f1").fit(X[:400], Y[:400])
    probabilities, Y = model.predict_proba(X[400:]), Y[400:]
    assert probabilities.shape == (800, max(n_labels, 2))
    probabilities = probabilities[:, -n_labels:]
    for cells in (probabilities < 0.2, probabilities > 0.8):
        assert Y[cells].mean() == pytest.approx(probabilities[cells].mean(), abs=0.03)
