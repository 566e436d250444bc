import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize
from sklearn.metrics.pairwise import rbf_kernel
from support import learnable, three_metrics

from bimlc import CSRLClassifier
from bimlc.models.csrl.dual_ascent import solve_dual


@pytest.mark.parametrize(
    ("C", "smoothing", "duals", "scores", "objective"),
    [
        (10, 0, [1.25, 0.75, 0.75], [1, -1, -1], 1.375),
        (0.1, 0, [0.1, 0.05, 0.05], [0.1, -0.05, -0.05], 0.1925),
        (0.1, 0.1, [0.1, 0.05, 0.05], [0.1, -0.05, -0.05], 0.185),
    ],
)
def test_one_update_by_hand(C, smoothing, duals, scores, objective):
    signs = np.array([[1, -1, -1]], np.int8)
    solution = solve_dual(np.ones((1, 1)), signs, float(C), float(smoothing), 0, 1, seed=0)
    assert solution.duals[0] == pytest.approx(duals)
    assert solution.weights[0] == pytest.approx(scores)
    assert solution.history[-1] == pytest.approx((objective, objective))


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_matches_a_generic_solver(smoothing):
    X, Y = learnable(20, 3, 4)
    Y[0], Y[1] = 0, 1
    Z, signs, C = np.c_[X, np.ones(20)], (2 * Y - 1).astype(np.int8), 0.5

    def negative_dual(flat):
        W = Z.T @ (signs * flat.reshape(Y.shape))
        value = (np.sum(W**2) + np.sum(W.sum(axis=1) ** 2) + smoothing / C * flat @ flat) / 2
        margins = signs * (Z @ (W + W.sum(axis=1, keepdims=True)))
        return value - flat.sum(), margins.ravel() + smoothing / C * flat - 1

    sides = np.vstack([np.kron(np.eye(20), np.ones(4)) * (signs.ravel() == s) for s in (-1, 1)])
    expected = -minimize(
        negative_dual,
        np.zeros(Y.size),
        jac=True,
        method="SLSQP",
        bounds=[(0, C)] * Y.size,
        constraints=LinearConstraint(sides, ub=C),
        options={"ftol": 1e-13, "maxiter": 1000},
    ).fun
    solution = solve_dual(Z @ Z.T, signs, C, smoothing, 1e-8, 20_000, seed=0)
    primals, duals = np.transpose(solution.history)
    assert (primals[-1], duals[-1]) == pytest.approx((expected, expected), rel=1e-6)
    assert (np.diff(duals) > -1e-9).all()
    assert (duals <= primals + 1e-9).all()
    assert solution.duals.min() >= 0
    assert (sides @ solution.duals.ravel() <= C + 1e-9).all()
    signed = signs * solution.duals
    np.testing.assert_allclose(solution.weights, signed + signed.sum(axis=1)[:, None], atol=1e-12)


@pytest.mark.parametrize("seed", range(200))
def test_one_update_solves_any_single_row(seed):
    """With many labels and a large C, unguarded Newton steps cycle between two points."""
    rng = np.random.default_rng(seed)
    signs = np.where(rng.random((1, rng.integers(1, 200))) < rng.random() ** 3, 1, -1).astype(
        np.int8
    )
    kernel, C = rng.uniform(0.1, 5, (1, 1)), 10 ** rng.uniform(-1, 2)
    primal, dual = solve_dual(kernel, signs, C, 0.1, 0, 1, seed).history[-1]
    assert primal == pytest.approx(dual, rel=1e-6)


def test_each_width_of_a_grid_gets_its_own_kernel():
    X, Y = learnable()
    cache = {}
    for scale in (1, 4, 16, 1):
        model = CSRLClassifier(gamma_scale=scale, tol=1e-10).fit_cached(X, Y, cache)
        kernel = rbf_kernel(X, gamma=scale / X.var(axis=0).sum())
        expected = solve_dual(kernel, (2 * Y - 1).astype(np.int8), 1.0, 0.1, 1e-10, 300, seed=1)
        np.testing.assert_allclose(model.decision_function(X), kernel @ expected.weights, atol=1e-3)


def test_converges_with_many_labels_and_a_large_penalty(public):
    data = public("corel5k")
    assert CSRLClassifier(10, max_iter=30).fit(data.X[:800], data.Y[:800]).diagnostics_["converged"]


@pytest.mark.parametrize(
    ("split", "smoothing", "C", "objective", "scores"),
    [
        ("emotions_min_max", 0, 0.1, 76.5035, [0.245, 0.601, 0.637]),
        ("emotions_min_max", 0, 1, 684.989, [0.220, 0.571, 0.611]),
        ("emotions_min_max", 0.1, 1, 652.059, [0.215, 0.585, 0.626]),
        ("yeast_standard", 0.1, 0.1, 294.395, [0.254, 0.441, 0.641]),
        ("yeast_standard", 0.1, 1, 2939.069, [0.280, 0.458, 0.623]),
    ],
)
def test_reference_results(request, split, smoothing, C, objective, scores):
    X, Y, X_test, Y_test = request.getfixturevalue(split)
    model = CSRLClassifier(C, kernel="linear", smoothing=smoothing, tol=1e-4, max_iter=5000).fit(
        X, Y
    )
    assert model.diagnostics_["objective"] == pytest.approx(objective, rel=2e-5)
    assert three_metrics(Y_test, model.predict(X_test)) == pytest.approx(scores, abs=0.004)


def test_the_collapse_of_the_plain_linear_model_on_yeast_is_visible(yeast_standard):
    model = CSRLClassifier(kernel="linear", smoothing=0).fit(*yeast_standard[:2])
    found = model.diagnostics_
    assert found["objective"] * (1 - found["duality_gap"]) == pytest.approx(3000, rel=1e-3)
    assert found["share_of_zero_model"] >= 0.999
