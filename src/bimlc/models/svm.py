"""Linear hinge-loss SVMs for many labels, by dual coordinate descent (Hsieh et al. 2008).

For each label, with y = ±1:  minimise ½‖v‖² + C Σᵢ max(0, 1 − yᵢ v·zᵢ).
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from bimlc.models.arrays import Array, Matrix, dense, inner, is_small
from bimlc.models.threads import run_in_parts


class SVMs(NamedTuple):
    weights: Array  # (n_labels, n_features)
    duals: Array  # (n_labels, n_samples)
    n_passes: Array  # (n_labels,)
    converged: Array  # (n_labels,)


def label_signs(Y: Matrix) -> Array:
    """±1, of shape (n_labels, n_samples)."""
    return np.ascontiguousarray(2 * dense(Y.T.astype(np.int8)) - 1)


def default_tolerance(Y: Matrix) -> float:
    """LIBLINEAR's 0.1, which is too loose for small, separable data."""
    return 1e-3 if is_small(Y) else 0.1


def fit_svms(
    Z: Matrix,
    signs: Array,
    C: float,
    tol: float,
    max_passes: int,
    seed: int,
    duals: Array | None = None,
) -> SVMs:
    """Fit one SVM for each row of `signs`, starting from `duals` if given."""
    rows = Z.astype(np.float32)
    if sparse.issparse(rows):
        indptr, indices, data = rows.indptr, rows.indices.astype(np.uint32), rows.data
    else:
        indptr = np.arange(Z.shape[0] + 1) * Z.shape[1]
        indices, data = np.empty(0, np.uint32), rows.ravel()
    n_labels = len(signs)
    svms = SVMs(
        weights=np.zeros((n_labels, Z.shape[1]), np.float32),
        duals=np.zeros(signs.shape, np.float32) if duals is None else duals.copy(),
        n_passes=np.zeros(n_labels, np.int64),
        converged=np.zeros(n_labels, np.bool_),
    )
    norms = (Z * Z).sum(axis=1)
    storage = indptr.astype(np.int64), indices, data
    settings = float(C), float(tol), max_passes, seed
    work = 10 * data.size * n_labels
    run_in_parts(_fit_labels, n_labels, work, storage, norms, signs, svms, *settings)
    return svms


def primal_objective(Z: Matrix, signs: Array, weights: Array, C: float) -> float:
    """The sum of all labels' objectives."""
    hinge = 0.0
    for start in range(0, len(signs), 64):
        labels = slice(start, start + 64)
        hinge += np.maximum(0, 1 - signs[labels].T * (Z @ weights[labels].T)).sum()
    return inner(weights, weights) / 2 + C * hinge


def dual_objective(svms: SVMs) -> float:
    return float(svms.duals.sum(dtype=np.float64)) - inner(svms.weights, svms.weights) / 2


Storage = tuple[Array, Array, Array]  # CSR's three arrays; no indices means dense rows


@njit(cache=True, nogil=True)
def _fit_labels(
    start: int,
    stop: int,
    storage: Storage,
    norms: Array,
    signs: Array,
    svms: SVMs,
    C: float,
    tol: float,
    max_passes: int,
    seed: int,
) -> None:
    for label in range(start, stop):
        y, alpha, v = signs[label], svms.duals[label], svms.weights[label]
        svms.n_passes[label], svms.converged[label] = _descend(
            storage, norms, y, alpha, v, np.float32(C), tol, max_passes, np.uint64(seed)
        )


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _descend(
    storage: Storage,
    norms: Array,
    y: Array,
    alpha: Array,
    v: Array,
    C: np.float32,
    tol: float,
    max_passes: int,
    random: np.uint64,
) -> tuple[int, bool]:
    n_samples = len(y)
    for i in range(n_samples):
        if alpha[i] > 0:
            _add_row(storage, i, np.float32(alpha[i] * y[i]), v)
    order = np.arange(n_samples).astype(np.uint32)
    n_active, ceiling, floor = n_samples, np.inf, -np.inf
    for n_passes in range(1, max_passes + 1):
        random = _shuffle(order, n_active, random)
        largest, smallest = -np.inf, np.inf
        position = 0
        while position < n_active:
            i = order[position]
            gradient = y[i] * _dot_row(storage, i, v) - 1.0
            at_zero, at_bound = alpha[i] == 0, alpha[i] == C
            if (at_zero and gradient > ceiling) or (at_bound and gradient < floor):
                # Shrinking: this row is unlikely to leave its bound.
                n_active -= 1
                order[position], order[n_active] = order[n_active], i
                continue
            position += 1
            if (at_zero and gradient > 0) or (at_bound and gradient < 0):
                gradient = 0.0
            largest, smallest = max(largest, gradient), min(smallest, gradient)
            if gradient != 0:
                updated = np.float32(min(max(alpha[i] - gradient / norms[i], 0.0), C))
                _add_row(storage, i, np.float32((updated - alpha[i]) * y[i]), v)
                alpha[i] = updated
        if max(largest, 0.0) - min(smallest, 0.0) > tol:
            ceiling = largest if largest > 0 else np.inf
            floor = smallest if smallest < 0 else -np.inf
        elif n_active == n_samples:
            return n_passes, True
        else:
            n_active, ceiling, floor = n_samples, np.inf, -np.inf
    return max_passes, False


@njit(inline="always")
def _shuffle(order: Array, length: int, random: np.uint64) -> np.uint64:
    # Knuth's linear congruential generator: numba's own would cost more than a sparse row does.
    for i in range(length - 1, 0, -1):
        random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        j = ((random >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        order[i], order[j] = order[j], order[i]
    return random


@njit(inline="always")
def _dot_row(storage: Storage, row: int, v: Array) -> np.float32:
    indptr, indices, data = storage
    start, stop = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
    total = np.float32(0)
    if len(indices):
        for at in range(start, stop):
            total += data[at] * v[indices[at]]
    else:
        for j in range(stop - start):
            total += data[start + j] * v[j]
    return total


@njit(inline="always")
def _add_row(storage: Storage, row: int, factor: np.float32, v: Array) -> None:
    indptr, indices, data = storage
    start, stop = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
    if len(indices):
        for at in range(start, stop):
            v[indices[at]] += factor * data[at]
    else:
        for j in range(stop - start):
            v[j] += factor * data[start + j]
