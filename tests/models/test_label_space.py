"""The error counts are of 12838 test cells of yeast. Those of PLST, CPLST, PBR and compressive
sensing come from Chen & Lin's own code."""

from functools import partial

import numpy as np
import pytest
from scipy.stats import ortho_group
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.tree import DecisionTreeRegressor
from support import learnable

from bimlc import (
    CompressiveSensingClassifier,
    CPLSTClassifier,
    KernelCPLSTClassifier,
    KernelPLSTClassifier,
    OCCAClassifier,
    PBRClassifier,
    PLSTClassifier,
)

# fmt: off
FIRST_1500 = [
    (PLSTClassifier, [2847, 2792, 2760, 2715, 2657, 2659, 2665, 2651, 2639, 2621, 2621, 2621, 2634, 2633]),
    (CPLSTClassifier, [2826, 2677, 2634, 2661, 2644, 2638, 2640, 2621, 2630, 2617, 2615, 2627, 2630, 2633]),
    (OCCAClassifier, [2986, 2986, 2986, 2986, 2985, 3056, 3047, 3028, 2889, 2880, 2837, 2676, 2659, 2633]),
    (partial(KernelPLSTClassifier, gamma=1), [2783, 2632, 2579, 2512, 2474, 2476, 2456, 2441, 2436, 2419, 2416, 2419, 2416, 2417]),
    (partial(KernelCPLSTClassifier, gamma=1), [2767, 2576, 2548, 2509, 2472, 2467, 2437, 2436, 2441, 2420, 2418, 2418, 2416, 2417]),
    (partial(CPLSTClassifier, hat_intercept=True), [2824, 2676]),
]
STANDARD = [
    (PLSTClassifier, [2887, 2759, 2706, 2648, 2642, 2622, 2593, 2592, 2599, 2595, 2597, 2599, 2602, 2606]),
    (CPLSTClassifier, [2798, 2627, 2615, 2631, 2590, 2599, 2602, 2596, 2588, 2606, 2600, 2603, 2605, 2606]),
]
# fmt: on
PROJECTIONS = [
    PLSTClassifier,
    CPLSTClassifier,
    OCCAClassifier,
    PBRClassifier,
    KernelCPLSTClassifier,
]


def count_errors(models, split):
    X, Y, X_test, Y_test = split
    cache = {}
    return [int((m.fit_cached(X, Y, cache).predict(X_test) != Y_test).sum()) for m in models]


@pytest.mark.parametrize(("kind", "counts"), FIRST_1500)
def test_error_counts(kind, counts, yeast_first_1500):
    assert count_errors(map(kind, range(1, len(counts) + 1)), yeast_first_1500) == counts


@pytest.mark.parametrize(("kind", "counts"), STANDARD)
def test_error_counts_on_the_standard_split(kind, counts, yeast_standard):
    assert count_errors(map(kind, range(1, 15)), yeast_standard) == counts


def test_error_counts_of_pbr(yeast_first_1500):
    models = [PBRClassifier(M, shuffle=False) for M in (1, 2, 3, 4, 6, 8, 10, 14)]
    assert count_errors(models, yeast_first_1500) == [
        3788,
        3725,
        3619,
        3550,
        3494,
        3500,
        3499,
        2633,
    ]


def test_error_counts_of_compressive_sensing(yeast_first_1500):
    class Cosines(CompressiveSensingClassifier):
        def _encoding(self, data, n_codes):
            return np.cos(np.outer(np.arange(1, 11), np.arange(1, 15) ** 2)), np.zeros(14)

    class AllColumns(CompressiveSensingClassifier):
        def _encoding(self, data, n_codes):
            return super()._encoding(data, 16)

    models = [AllColumns(sparsity=2), AllColumns(sparsity=4), Cosines(sparsity=2)]
    assert count_errors(models, yeast_first_1500) == [2977, 2616, 3958]


def test_reference_scores_and_errors(yeast_first_1500):
    X, Y, X_test, Y_test = yeast_first_1500
    plst, cplst = PLSTClassifier(3).fit(X, Y), CPLSTClassifier(3).fit(X, Y)
    for model, expected in (
        (plst, [0.379678121490601, 0.491619472703305, 0.351675901352127]),
        (cplst, [0.208733051736306, 0.531584777902921, 0.583086529736937]),
    ):
        assert model.decision_function(X_test)[0, :3] + 0.5 == pytest.approx(expected, abs=1e-9)
    errors = np.array(list(cplst.extra_metrics(X_test, Y_test).values()))
    assert errors * Y_test.size == pytest.approx([875.41362852, 1037.09768753], abs=1e-6)


@pytest.mark.parametrize("kind", PROJECTIONS)
@pytest.mark.parametrize("seed", range(5))
def test_orthonormal_codes_and_the_bound(kind, seed):
    X, Y = learnable(seed=seed)
    model = kind(1 + seed).fit(X[:50], Y[:50])
    np.testing.assert_allclose(
        model.components_ @ model.components_.T, np.eye(1 + seed), atol=1e-12
    )
    total = sum(model.extra_metrics(X[50:], Y[50:]).values())
    assert total == pytest.approx(np.mean((model.decision_function(X[50:]) + 0.5 - Y[50:]) ** 2))
    assert np.mean(model.predict(X[50:]) != Y[50:]) <= 4 * total


@pytest.mark.parametrize("kind", [PLSTClassifier, CPLSTClassifier, OCCAClassifier])
def test_all_components_give_ridge_regression(kind):
    X, Y = learnable()
    X_1, mean = np.c_[X, np.ones(80)], Y.mean(axis=0)
    expected = Ridge(0.1, fit_intercept=False).fit(X_1, Y - mean).predict(X_1) + mean - 0.5
    np.testing.assert_allclose(kind(1.0).fit(X, Y).decision_function(X), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("model", "weights"),
    [
        (PLSTClassifier(2, 1e-9), (0, 1)),
        (OCCAClassifier(2, 1e-9, hat_intercept=True), (1, 0)),
        (CPLSTClassifier(2, 1e-9, hat_intercept=True), (1, 1)),
    ],
)
def test_no_random_code_beats_a_method_on_its_own_objective(model, weights):
    X, Y = learnable()
    own = np.dot(weights, list(model.fit(X, Y).extra_metrics(X, Y).values())) * Y.size
    Z = Y - Y.mean(axis=0)
    for V in ortho_group.rvs(5, size=100, random_state=0)[:, :2]:
        predicted = LinearRegression().fit(X, Z @ V.T).predict(X)
        errors = np.sum((predicted - Z @ V.T) ** 2), np.sum((Z - Z @ V.T @ V) ** 2)
        assert own < np.dot(weights, errors)


@pytest.mark.parametrize("kind", [*PROJECTIONS[:-1], CompressiveSensingClassifier])
def test_any_regressor_predicts_the_codes(kind):
    X, Y = learnable()
    by_least_squares = kind(3, regressor=LinearRegression(), alpha=1e-9).fit(X, Y)
    expected = kind(3, alpha=1e-9).fit(X, Y).decision_function(X)
    np.testing.assert_allclose(by_least_squares.decision_function(X), expected, atol=1e-6)
    by_trees = kind(3, regressor=DecisionTreeRegressor()).fit(X, Y)
    assert np.mean(by_trees.predict(X) != Y) < np.mean((expected > 0) != Y)


def test_kernel_plst_is_plst_over_kernel_ridge():
    X, Y = learnable()
    expected = PLSTClassifier(3, regressor=KernelRidge(0.5, kernel="rbf", gamma=0.2)).fit(X, Y)
    scores = KernelPLSTClassifier(3, 0.5, gamma=0.1, gamma_scale=2).fit(X, Y).decision_function(X)
    np.testing.assert_allclose(scores, expected.decision_function(X), atol=1e-9)


@pytest.mark.parametrize(
    ("share", "n_labels", "count"), [(0.2, 6, 1), (0.6, 45, 27), (0.1, 5, 1), (99, 5, 5)]
)
def test_n_components_is_a_share_or_a_count(share, n_labels, count):
    assert len(PLSTClassifier(share).fit(*learnable(n_labels=n_labels)).components_) == count
