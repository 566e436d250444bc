"""How much of the processor one fit uses: of a core's arithmetic, and of two cores."""

import time

import numpy as np
from harness import LABEL_CODES, first_folds, show, timed
from scipy import sparse
from synthetic import dense_problem, sparse_problem
from threadpoolctl import threadpool_limits

from bimlc import BiDirectionalClassifier, BinaryRelevanceClassifier
from bimlc.models.arrays import best_storage
from bimlc.models.bidirectional.objective import Objective, Problem

SQUARE = np.ones((2000, 2000), np.float32)


def operations(X, Y, m, n):
    """Multiplications and additions in one evaluation's matrix products and triangular solves."""
    (t, d), k, width = X.shape, Y.shape[1], m + n
    with_data = 2 * X.size * (4 * m + 2 * n) + 2 * Y.size * (2 * m + 4 * n)
    return with_data + 3 * (t + k) * width**2 + 3 * d * m**2 + 2 * d**2 * n


def evaluation_row(name, X, Y, m):
    objective = Objective(Problem(X, Y, 0.05, np.float32), m, LABEL_CODES[name], 1, 1, sigmoid=True)
    point = objective.random_start(np.random.default_rng(0))

    def evaluate():
        objective.encode(point)
        objective.fix_decoders(objective.solve_decoders())
        objective.gradient(point)

    seconds, _ = timed(evaluate, repeats=30)
    peak = 2 * len(SQUARE) ** 3 / timed(np.matmul, SQUARE, SQUARE, repeats=5)[0]
    rate = operations(X, Y, m, objective.n) / seconds
    rates = f"{rate / 1e9:.0f}", f"{peak / 1e9:.0f}", f"{100 * rate / peak:.0f} %"
    return [name, str(m), f"{1000 * seconds:.1f}", *rates]


def cores_row(name, model, kind, X, Y):
    model.fit(X[:200], Y[:200])  # loads the compiled code
    seconds = []
    for n_threads in (1, 2):
        with threadpool_limits(n_threads):
            start = time.perf_counter()
            model.fit(X, Y)
            seconds.append(time.perf_counter() - start)
    return [f"{name}, {kind}", *(f"{s:.1f}" for s in seconds), f"{seconds[0] / seconds[1]:.1f}"]


folds = {name: (best_storage(data.X), best_storage(data.Y)) for name, data in first_folds()}
dense_folds = {name: fold for name, fold in folds.items() if not sparse.issparse(fold[0])}
show(
    "evaluation",
    "One evaluation of the objective and its gradient",
    "On the two dense data sets, against a float32 product of two 2000 × 2000 matrices on the same "
    "thread. Only the operations in matrix products and triangular solves count as work.",
    ["Data set", "m", "Milliseconds", "GFLOP/s", "Matrix product, GFLOP/s", "Share"],
    [evaluation_row(name, *fold, m) for name, fold in dense_folds.items() for m in (20, 50, 100)],
)
models = {"Bi-directional": BiDirectionalClassifier(tol=0), "BR": BinaryRelevanceClassifier()}
sets = {"dense": dense_problem(50_000, 300, 50), "sparse": sparse_problem(50_000, 500, 50, 20, 3)}
show(
    "cores",
    "One fit on two cores",
    "Wall time on synthetic data of 50,000 rows and 50 labels, with 300 dense or 500 sparse "
    "features.",
    ["Model", "One thread, s", "Two threads, s", "Ratio"],
    [cores_row(name, model, kind, *sets[kind]) for name, model in models.items() for kind in sets],
)
