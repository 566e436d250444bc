"""The bi-directional model against the same objective in JAX, with automatic gradients."""

import os
import time

import jax
import jax.numpy as jnp
import numpy as np
import optax
from harness import LABEL_CODES, first_folds, show, timed
from jax.experimental.sparse import BCOO
from jax.scipy.linalg import solve_triangular
from scipy import sparse

from bimlc import BiDirectionalClassifier
from bimlc.models.arrays import best_storage, centred_sum_of_squares, dense
from bimlc.models.base import draw_seed
from bimlc.models.bidirectional.objective import Objective, Problem

ALPHA, FEATURE_CODES, ITERATIONS = 0.05, 50, 50
SOLVER = optax.lbfgs(memory_size=10, linesearch=optax.scale_by_backtracking_linesearch(
    30, decrease_factor=0.5, increase_factor=np.inf, store_grad=True
))  # fmt: skip


def factor_of(M_c):
    return jnp.linalg.cholesky(M_c.T @ M_c + ALPHA * jnp.eye(M_c.shape[1]))


def objective(encoders, X, Y, x_factor, scatter):
    """Eq. (7) at η = ρ = 1, minimised over the decoders, in our form without residuals."""

    def explained(factor, cross):
        return jnp.sum(solve_triangular(factor, cross, lower=True) ** 2)

    (W_x, W_y, bias), m = encoders, FEATURE_CODES
    H = jax.nn.sigmoid(jnp.hstack([X @ W_x, Y @ W_y]) + bias)
    H_c = H - H.mean(axis=0)
    factor, X_H = factor_of(H_c), X.T @ H_c
    return (
        scatter
        + jnp.sum(H_c[:, m:] ** 2)
        - explained(factor, (Y.T @ H_c).T)
        - explained(factor[:m, :m], X_H[:, :m].T)
        - explained(x_factor, X_H[:, m:])
        + ALPHA * (jnp.sum(W_x**2) + jnp.sum(W_y**2))
    )


@jax.jit
def step(encoders, state, data):
    def value_of(point):
        return objective(point, *data)

    value, gradient = optax.value_and_grad_from_state(value_of)(encoders, state=state)
    move, state = SOLVER.update(
        gradient, state, encoders, value=value, grad=gradient, value_fn=value_of
    )
    return optax.apply_updates(encoders, move), state


def stored(M, keeps_sparse):
    M = M.astype(np.float32)
    return BCOO.from_scipy_sparse(M) if keeps_sparse and sparse.issparse(M) else jnp.array(dense(M))


def fit_with_jax(X, Y, start, keeps_sparse, n_iterations):
    """The processor time and the objective after each iteration."""
    began, encoders = time.process_time(), tuple(map(jnp.asarray, start))
    X_c = stored(X, False) - X.mean(axis=0)
    scatter = np.float32(centred_sum_of_squares(X) + centred_sum_of_squares(Y))
    data = stored(X, keeps_sparse), stored(Y, keeps_sparse), factor_of(X_c), scatter
    state, history = SOLVER.init(encoders), []
    for _ in range(n_iterations):
        encoders, state = step(encoders, state, data)
        value = float(optax.tree.get(state, "value"))
        history.append((time.process_time() - began, value))
    return np.array(history).T


def compare(name, data):
    # Our model drops the features that never occur, so both get the data without them.
    X, Y = best_storage(data.X[:, dense(data.X).any(axis=0)]), best_storage(data.Y)
    codes = FEATURE_CODES, LABEL_CODES[name]
    ours = Objective(Problem(X, Y, ALPHA, np.float32), *codes, 1, 1, sigmoid=True)
    start = ours.split(ours.random_start(np.random.default_rng(draw_seed(0))))
    runs = []
    for keeps_sparse in (False, True):
        fit_with_jax(X, Y, start, keeps_sparse, 2)  # compiles
        runs.append(fit_with_jax(X, Y, start, keeps_sparse, ITERATIONS))
    times, values = min(runs, key=lambda run: run[0, -1])

    model = BiDirectionalClassifier(*codes, max_iter=ITERATIONS, tol=0).fit(X, Y)
    goal = max(values.min(), model.objective_history_[-1])
    theirs = np.argmax(values <= goal)
    model.set_params(max_iter=int(np.argmax(model.objective_history_ <= goal)) + 1)
    seconds, _ = timed(model.fit, X, Y)
    return np.array([theirs + 1, times[theirs], model.n_iter_, seconds])


os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # XLA has no setting for one thread
measured = {name: compare(name, data) for name, data in first_folds()}
measured["All five"] = sum(measured.values())
show(
    "autodiff",
    "The bi-directional model against JAX",
    f"JAX {jax.__version__} compiles our form of the objective, in float32, with automatic "
    "gradients and Optax's L-BFGS under our line search. It gets the faster of dense and sparse "
    "arrays, and its compilation is not counted. "
    f"Both start at the same weights, and stop at the worse of their objectives after {ITERATIONS} "
    "iterations. One core, the first fold's inner training rows, m = 50 and η = ρ = 1.",
    ["Data set", "JAX, iterations", "JAX, s", "Ours, iterations", "Ours, s", "Ratio"],
    [
        [name, f"{n:.0f}", f"{theirs:.2f}", f"{k:.0f}", f"{ours:.2f}", f"{theirs / ours:.1f}"]
        for name, (n, theirs, k, ours) in measured.items()
    ],
)
