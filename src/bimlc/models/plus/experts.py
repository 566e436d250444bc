"""The predictor f: kernel ridge regressions that tune themselves, and the weights of a blend."""

import numpy as np
from scipy import linalg, optimize
from sklearn.utils import gen_batches

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.kernel_ridge import KernelRidge, fit_exact, fit_on_landmarks
from bimlc.models.kernels import gaussian, natural_gamma, squared_distances

_GAMMA_SCALES = (0.125, 0.25, 0.5, 1, 2)
_ALPHAS = (0.03, 0.1, 0.3, 1, 3)
_TUNING_ROWS = 700
_N_LANDMARKS = 2000
_BATCH_ROWS = 2048


def fit_kernel_expert(
    X: Matrix, Y: Matrix, max_exact_rows: int, seed: int
) -> tuple[KernelRidge, Array]:
    """The model and its leave-one-out predictions."""
    order = np.random.default_rng(seed).permutation(X.shape[0])
    sample = order[:_TUNING_ROWS]
    gamma, alpha = _tune(X[sample], dense(Y[sample]))
    if X.shape[0] <= max_exact_rows:
        return fit_exact(X, Y, squared_distances(X, X), gamma, alpha)
    return fit_on_landmarks(X, Y, X[order[:_N_LANDMARKS]], gamma, alpha)


def blend_weights(predictions: list[Array], Y: Matrix) -> Array:
    """The non-negative w that minimise ‖Y − ȳ − Σ wₑ(predictionsₑ − ȳ)‖²."""
    mean, n = Y.mean(axis=0), len(predictions)
    gram = np.zeros((n + 1, n + 1))
    for rows in gen_batches(Y.shape[0], _BATCH_ROWS):
        columns = np.array([(dense(matrix[rows]) - mean).ravel() for matrix in (*predictions, Y)])
        gram += columns @ columns.T
    factor = linalg.cholesky(gram + 1e-9 * (1 + gram.trace()) * np.eye(n + 1))
    return optimize.nnls(factor[:, :n], factor[:, n])[0]


def _tune(X: Matrix, Y: Array) -> tuple[float, float]:
    """γ and α with the least leave-one-out error; one eigendecomposition serves every α."""
    distances, centred = squared_distances(X, X), (Y - Y.mean(axis=0)).astype(np.float32)
    errors = {}
    for gamma in natural_gamma(X) * np.array(_GAMMA_SCALES):
        values, U = linalg.eigh(gaussian(distances, gamma, np.float32), driver="evd")
        rotated = U.T @ centred
        for alpha in _ALPHAS:
            scaled = U / (values + alpha)
            residuals = scaled @ rotated / np.vecdot(scaled, U)[:, None]
            errors[float(gamma), alpha] = np.sum(residuals**2)
    return min(errors, key=errors.__getitem__)
