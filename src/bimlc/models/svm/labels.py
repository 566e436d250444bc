"""Linear hinge-loss SVMs for many labels.

For each label, with y = ±1:  minimise ½‖v‖² + C Σᵢ max(0, 1 − yᵢ v·zᵢ).
"""

import numpy as np

from bimlc.models.arrays import Array, Matrix, dense, inner, is_small
from bimlc.models.svm.descent import SVMs, fit_labels
from bimlc.models.svm.rows import store_rows
from bimlc.models.threads import run_in_parts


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
    rows, n_labels = store_rows(Z), len(signs)
    svms = SVMs(
        weights=np.zeros((n_labels, Z.shape[1]), np.float32),
        duals=np.zeros(signs.shape, np.float32) if duals is None else duals.copy(),
        n_passes=np.zeros(n_labels, np.int64),
        converged=np.zeros(n_labels, np.bool_),
    )
    settings = float(np.float32(C)), float(tol), max_passes, seed  # a dual at C must stay at C
    work = 10 * rows.data.size * n_labels
    run_in_parts(fit_labels, n_labels, work, rows, signs, svms, *settings)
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
