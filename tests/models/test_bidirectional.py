from contextvars import copy_context

import numpy as np
import pytest
from literal_model import LiteralModel
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.special import expit
from support import learnable
from threadpoolctl import threadpool_info, threadpool_limits

from bimlc import BiDirectionalClassifier
from bimlc.models.bidirectional import blocks
from bimlc.models.bidirectional.alternating import solve_alternating
from bimlc.models.bidirectional.objective import Objective, Problem
from bimlc.models.bidirectional.sigmoid import sigmoid_in_place
from bimlc.models.threads import without_blas_threads

VARIANTS = {  # m, n, η, ρ, sigmoid
    "full": (4, 3, 2.0, 0.5, True),
    "S": (4, 0, 2.0, 0.5, True),
    "Z": (0, 3, 2.0, 0.5, True),
    "without g": (4, 3, 2.0, 0.0, True),
    "without σ": (4, 3, 2.0, 0.5, False),
}


def value_and_gradient(objective, point):
    penalty = objective.encode(point)
    decoders = objective.solve_decoders()
    objective.fix_decoders(decoders)
    return decoders.loss + penalty, objective.gradient(point)


def set_up(variant, shape=(30, 6), storage=np.asarray, dtype=np.float64):
    m, n, eta, rho, sigmoid = VARIANTS[variant]
    X, Y = learnable(*shape, density=0.6)
    problem = Problem(storage(X), storage(Y.astype(float)), 0.05, dtype)
    objective = Objective(problem, m, n, eta, rho, sigmoid)
    rng = np.random.default_rng(1)
    point = objective.random_start(rng)
    point[-(m + n) :] = rng.normal(size=m + n)
    return objective, point, LiteralModel(X, Y, eta, rho, sigmoid=sigmoid)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("shape", [(30, 6), (12, 20)])
@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-9), (np.float32, 2e-3)])
def test_objective_and_gradient_match_the_printed_equations(
    variant, shape, storage, dtype, tolerance
):
    objective, point, literal = set_up(variant, shape, storage, dtype)
    value, gradient = value_and_gradient(objective, point)
    encoders = objective.split(point.astype(float))
    decoders = literal.step_one(encoders)
    expected = np.concatenate([part.ravel() for part in literal.gradient(encoders, decoders)])
    assert value == pytest.approx(literal.objective(encoders, decoders), rel=tolerance)
    np.testing.assert_allclose(gradient, expected, atol=tolerance * np.abs(expected).max())


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
def test_blocks_of_rows_add_up_to_the_whole(variant, storage, monkeypatch):
    whole, point, _ = set_up(variant, (200, 6), storage)
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", 70)
    split, _, _ = set_up(variant, (200, 6), storage)
    assert [len(objective.problem.parts) for objective in (whole, split)] == [1, 3]
    expected, found = (value_and_gradient(objective, point) for objective in (whole, split))
    np.testing.assert_allclose(np.hstack(found), np.hstack(expected), atol=1e-8)
    assert split.quadratic_loss() == pytest.approx(whole.quadratic_loss())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_sigmoid_is_scipys(dtype):
    values = np.r_[np.linspace(-60, 60, 100_001), -1e30, 1e30].astype(dtype)
    expected = expit(values.astype(np.float64))
    sigmoid_in_place(values)
    np.testing.assert_allclose(values, expected, rtol=0, atol=3 * np.finfo(dtype).eps)


def test_the_number_of_threads_changes_no_result():
    X, Y = learnable(5000)
    histories = []
    for n_threads in (1, 3):
        with threadpool_limits(n_threads):
            histories.append(BiDirectionalClassifier(4, 3, max_iter=5).fit(X, Y).objective_history_)
            assert {pool["num_threads"] for pool in threadpool_info()} == {n_threads}
    np.testing.assert_allclose(*histories, rtol=1e-6)


def test_overlapping_fits_give_blas_its_threads_back():
    first, second = without_blas_threads(), without_blas_threads()
    one_thread, another = copy_context(), copy_context()
    with threadpool_limits(3):
        one_thread.run(first.__enter__)
        another.run(second.__enter__)
        one_thread.run(first.__exit__, None, None, None)
        another.run(second.__exit__, None, None, None)
        assert {pool["num_threads"] for pool in threadpool_info()} == {3}


@pytest.mark.parametrize("variant", VARIANTS)
def test_gradient_matches_finite_differences(variant):
    objective, point, _ = set_up(variant)
    numeric = approx_fprime(point, lambda trial: value_and_gradient(objective, trial)[0], 1e-7)
    np.testing.assert_allclose(value_and_gradient(objective, point)[1], numeric, atol=1e-3)


def test_step_one_satisfies_equations_14_to_16():
    objective, point, literal = set_up("full")
    objective.encode(point)
    A_t, U_t, omega, _, _ = objective.solve_decoders()
    (S, Z), X, Y = literal.codes(*objective.split(point)), literal.X, literal.Y
    H, A_s, A_z = np.eye(30) - 1 / 30, A_t.T[:4], A_t.T[4:]

    def printed(M, targets):
        return np.linalg.inv(M.T @ H @ M + 0.05 * np.eye(M.shape[1])) @ M.T @ H @ targets

    np.testing.assert_allclose(A_s, printed(S, Y - Z @ A_z))
    np.testing.assert_allclose(A_z, printed(Z, Y - S @ A_s))
    np.testing.assert_allclose(omega, printed(X, Z))
    np.testing.assert_allclose(U_t.T, printed(S, X))


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_alternating_solver_is_algorithm_1(variant):
    objective, point, literal = set_up(variant)
    history = solve_alternating(objective, point, max_iter=4, tol=0).history
    assert history[-1] == pytest.approx(literal.algorithm_one(objective.split(point), 4), rel=1e-7)


def test_reference_values_on_yeast(yeast_first_1500, monkeypatch):
    X, Y, X_test, _ = yeast_first_1500
    W_x = np.sin(np.outer(np.arange(1, 104), np.arange(1, 5)))
    W_y = np.cos(np.outer(np.arange(1, 15), np.arange(1, 4)))
    point = np.concatenate([W_x.ravel(), W_y.ravel(), np.zeros(7)])
    objective = Objective(Problem(X, Y.astype(float), 0.05, np.float64), 4, 3, 10.0, 0.1, True)
    value, gradient = value_and_gradient(objective, point)
    for_W_x, for_W_y, for_bias = objective.split(gradient)
    norms = [np.linalg.norm(part) for part in (for_W_x, for_bias[:4], for_W_y, for_bias[4:])]
    assert value == pytest.approx(23061.499985, abs=1e-5)
    assert norms == pytest.approx([481.236354, 9.334467, 3887.857604, 473.521643], abs=1e-5)

    monkeypatch.setattr(Objective, "random_start", lambda self, rng: point.astype(np.float32))
    monkeypatch.setattr("bimlc.models.bidirectional.lbfgs.backtrack", lambda *arguments: None)
    model = BiDirectionalClassifier(4, 3, eta=10, rho=0.1).fit(X, Y)
    scores = model.decision_function(X_test[:1])[0, :3] + 0.5
    assert scores == pytest.approx([0.246215, 0.260801, 0.632631], abs=1e-4)


@pytest.mark.parametrize("solver", ["lbfgs", "alternating"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_objective_falls_and_never_rises(solver, variant):
    m, n, eta, rho, sigmoid = VARIANTS[variant]
    activation = "sigmoid" if sigmoid else "linear"
    X, Y = learnable()
    model = BiDirectionalClassifier(m, n, eta=eta, rho=rho, activation=activation, solver=solver)
    history = model.set_params(max_iter=300, tol=0).fit(X, Y).objective_history_
    assert (np.diff(history) <= 0).all()
    assert history[-1] < 0.97 * history[0]
    assert model.transform(X).shape == (80, m + n)


def test_init_scale_multiplies_the_starting_weights(monkeypatch):
    monkeypatch.setattr("bimlc.models.bidirectional.lbfgs.backtrack", lambda *arguments: None)
    X, Y = learnable()
    usual, larger = (BiDirectionalClassifier(4, 0, init_scale=s).fit(X, Y) for s in (1, 10))
    np.testing.assert_allclose(larger.code_coef_, 10 * usual.code_coef_, rtol=1e-6)


def test_a_feature_that_never_occurs_has_no_effect():
    X, Y = learnable()
    model = BiDirectionalClassifier().fit(np.c_[X, np.zeros(80)], Y)
    expected = BiDirectionalClassifier().fit(X, Y).decision_function(X)
    np.testing.assert_allclose(model.decision_function(np.c_[X, np.ones(80)]), expected, atol=1e-9)
