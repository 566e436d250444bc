"""The Gaussian kernel, and ridge regression on it."""

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances

from bimlc.models.arrays import Array, Matrix, centred_sum_of_squares, require_memory

_SMALLEST_GAMMA = 1e-25


def natural_gamma(X: Matrix) -> float:
    """1 / the sum of the features' variances."""
    variance = centred_sum_of_squares(X) / X.shape[0]
    return 1 / variance if variance > 1e-12 else 1.0


def require_kernel_memory(n_samples: int, bytes_per_entry: int) -> None:
    require_memory(bytes_per_entry * n_samples**2, f"The kernel matrix of {n_samples:,} rows")


def squared_distances(X: Matrix, training: Matrix) -> Array:
    if not sparse.issparse(X) and not sparse.issparse(training):
        # ‖x‖² − 2x·z + ‖z‖² cancels badly far from the origin.
        centre = training.mean(axis=0)
        X, training = X - centre, training - centre
    return euclidean_distances(X, training, squared=True)


def gaussian(distances: Array, gamma: float, dtype: DTypeLike = np.float64) -> Array:
    """exp(−γ‖x − z‖²) from the squared distances."""
    if gamma < _SMALLEST_GAMMA:  # in float32, that would be 0 times infinity
        distances, gamma = distances * gamma, 1.0
    kernel = np.multiply(distances, -gamma, dtype=dtype, order="C")
    # Entries below e⁻⁴⁰ are as good as 0, and smaller ones turn into slow subnormal numbers.
    return np.exp(np.maximum(kernel, -40, out=kernel), out=kernel)
