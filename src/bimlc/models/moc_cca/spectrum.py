"""One thin SVD of the centred features, and the CCA and ridge regressions that follow from it."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from bimlc.models.arrays import Array, Matrix, centred_gram, centred_row_gram, require_memory

_RIDGE_PENALTIES = 10 ** np.arange(-4, 4.25, 0.5)  # times the mean eigenvalue
_SMALLEST_VARIANCE = 1e-4


class Spectrum(NamedTuple):
    """M − mean = U diag(√e) Rᵀ, without the directions of no variance."""

    mean: Array  # (n_columns,)
    U: Array  # (n_samples, rank)
    e: Array  # (rank,)
    R: Array  # (n_columns, rank)

    @property
    def mean_eigenvalue(self) -> float:
        return float(self.e.sum()) / len(self.mean)


def decompose(matrix: Matrix) -> Spectrum:
    """The thin SVD, through the smaller of the two Gram matrices."""
    n_rows, n_columns = matrix.shape
    require_memory(40 * n_rows * n_columns, f"The SVD of a {n_rows:,} × {n_columns:,} matrix")
    mean = matrix.mean(axis=0)
    is_tall = n_columns <= n_rows
    gram = centred_gram(matrix, mean) if is_tall else centred_row_gram(matrix, mean)
    e, vectors = linalg.eigh(gram, driver="evd")
    kept = e > max(1e-10 * e[-1], 1e-20)
    e, vectors = e[kept], vectors[:, kept]
    if is_tall:
        return Spectrum(mean, (matrix @ vectors - mean @ vectors) / np.sqrt(e), e, vectors)
    R = (matrix.T @ vectors - np.outer(mean, vectors.sum(axis=0))) / np.sqrt(e)
    return Spectrum(mean, vectors, e, R)


def canonical_directions(x: Spectrum, y: Spectrum, kappa: float) -> tuple[Array, Array]:
    """The label directions V, scaled so that each code YV has variance 1, and their ρ."""
    x_shrinkage, y_shrinkage = (np.sqrt(s.e / (s.e + kappa * s.mean_eigenvalue)) for s in (x, y))
    whitened_cross = x_shrinkage[:, None] * (x.U.T @ y.U) * y_shrinkage
    _, correlations, Q_t = linalg.svd(whitened_cross, full_matrices=False)
    kept = correlations > 1e-8
    codes = y_shrinkage[:, None] * Q_t[kept].T  # in the orthonormal basis y.U
    codes *= np.sqrt(len(y.U)) / np.linalg.norm(codes, axis=0)
    return (y.R / np.sqrt(y.e)) @ codes, correlations[kept]


def ridge_by_leave_one_out(x: Spectrum, targets: Array, alpha: float | None) -> tuple[Array, Array]:
    """Weights on the centred features, and leave-one-out variances, for each target.

    Without `alpha`, each target gets the penalty with its least leave-one-out error.
    """
    penalties = np.array([alpha]) if alpha else _RIDGE_PENALTIES * x.mean_eigenvalue
    centred = targets - targets.mean(axis=0)
    projected, U_squared = x.U.T @ centred, x.U**2

    def leave_one_out_error(penalty: float) -> Array:
        shrinkage = x.e / (x.e + penalty)
        residuals = centred - x.U @ (shrinkage[:, None] * projected)
        leverage = 1 / len(targets) + U_squared @ shrinkage
        return np.mean((residuals / (1 - leverage)[:, None]) ** 2, axis=0)

    errors = np.array([leave_one_out_error(penalty) for penalty in penalties])
    best = penalties[errors.argmin(axis=0)]
    weights = x.R @ (np.sqrt(x.e)[:, None] / (x.e[:, None] + best) * projected)
    return weights, np.maximum(errors.min(axis=0), _SMALLEST_VARIANCE)
