import numpy as np
import pytest
from scipy.optimize import linprog
from support import learnable, three_metrics

from bimlc import BinaryRelevanceClassifier, MLLOCClassifier
from bimlc.models.ml_loc import codes
from bimlc.models.ml_loc.codes import solve_codes


def test_a_code_by_hand():
    code = solve_codes(np.ones((1, 1)), np.ones((1, 1)), np.array([[-1, 3]]), np.array([[0, 2]]))
    assert code[0] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("route", ["simplex", "fallback"])
def test_codes_match_the_dual_programme(seed, route, monkeypatch):
    rng = np.random.default_rng(seed)
    m, n_labels = rng.integers(1, 21), rng.integers(1, 120)
    r, u, e = rng.normal(size=(4, n_labels)), rng.normal(size=(n_labels, m)), rng.random((4, m))
    if seed % 2:  # whole numbers make ties
        r, u, e = np.round(2 * r), np.round(2 * u), np.round(3 * e)
    signs = rng.choice([-1.0, 1.0], r.shape)
    if route == "simplex":
        monkeypatch.delattr(codes, "_solve_with_highs")
    for i, c in enumerate(solve_codes(r, signs, u, e, max_pivots=500 * (route == "simplex"))):
        A = signs[i, :, None] * u
        bounds = [(0, 1)] * n_labels + [(None, None)]
        dual = linprog(-np.r_[r[i], 1], np.c_[A.T, np.ones(m)], e[i], bounds=bounds)
        assert c.min() >= 0
        assert c.sum() == pytest.approx(1)
        assert np.maximum(0, r[i] - A @ c).sum() + e[i] @ c == pytest.approx(-dual.fun, abs=1e-7)


def test_the_objective_never_rises():
    model = MLLOCClassifier(locality=0.1, n_clusters=4, svm_tol=1e-5, tol=0).fit(*learnable(150))
    assert len(model.objective_history_) > 3
    assert (np.diff(model.objective_history_) <= 1e-3).all()


def test_strong_locality_gives_binary_relevance_on_cluster_indicators():
    X, Y = learnable(150)
    model = MLLOCClassifier(locality=1e9, n_clusters=4, svm_tol=1e-5).fit(X, Y)
    assert set(np.unique(model.codes_)) == {0, 1}
    expected = BinaryRelevanceClassifier(tol=1e-5).fit(np.c_[X, model.codes_], Y).coef_
    np.testing.assert_allclose(np.c_[model.coef_, model.code_coef_], expected, atol=2e-3)


def test_fewer_distinct_label_vectors_than_clusters():
    X, Y = learnable(n_labels=2)
    assert MLLOCClassifier(n_clusters=15).fit(X, Y).codes_.shape[1] == len(np.unique(Y, axis=0))


def test_reference_scores(yeast_standard, emotions_min_max):
    """The references come from another k-means seed, so the mean over five is compared."""
    for (X, Y, X_test, Y_test), expected in (
        (yeast_standard, [0.189, 0.383, 0.655]),
        (emotions_min_max, [0.197, 0.649, 0.667]),
    ):
        cache = {}
        models = [MLLOCClassifier(random_state=seed).fit_cached(X, Y, cache) for seed in range(5)]
        scores = np.mean([three_metrics(Y_test, model.predict(X_test)) for model in models], axis=0)
        assert scores == pytest.approx(expected, abs=0.015)
