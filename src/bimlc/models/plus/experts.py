"""Kernel ridge regressions that tune themselves, and predict each training row without its group.

A fold's features are weighted without its labels. On those, a row is then left out with its group
alone, so its prediction learns from nearly as many rows as the final model does.
"""

from collections.abc import Callable
from itertools import product
from typing import Protocol

import numpy as np
from scipy import linalg
from sklearn.utils import gen_batches

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.kernel_ridge import KernelRidge
from bimlc.models.kernels import gaussian, natural_gamma, squared_distances
from bimlc.models.plus.folds import Fold, Folds
from bimlc.models.plus.views import sketch
from bimlc.models.ridge import cholesky, solve_factored

_GAMMA_SCALES = (0.125, 0.25, 0.5, 1, 2)
_ALPHAS = (0.03, 0.1, 0.3, 1, 3)
_TUNING_ROWS, _TUNING_TARGETS = 700, 32
_BATCH_ROWS = 1024

View = Callable[[int], Matrix]  # all rows as a fold's model sees them; -1 is the final model
Setting = tuple[float, float]  # γ as a multiple of the natural one, and α


class Expert(Protocol):
    def predict(self, X: Matrix) -> Array: ...


Fitted = tuple[Expert, Array]  # the final model, and the held-out predictions


def tune(view: View, Y: Matrix, folds: Folds, seed: int) -> list[Setting]:
    """For each fold, the setting with the least held-out error in the others; last, in all."""
    targets = sketch(Y, _TUNING_TARGETS, np.random.default_rng(seed)).astype(np.float32)
    sample = folds.order[:_TUNING_ROWS]
    errors = np.zeros((len(folds), len(_GAMMA_SCALES), len(_ALPHAS)))
    for k, fold in enumerate(folds):
        inside, outside = (rows[np.isin(rows, sample)] for rows in fold)
        if len(inside) and len(outside):
            rows = np.r_[outside, inside]
            centred = targets[rows] - targets[outside].mean(axis=0)
            errors[k] = _errors_on_grid(view(k)[rows], centred, folds.groups[inside])
    totals = [*(np.delete(errors, k, 0).sum(axis=0) for k in range(len(folds))), errors.sum(axis=0)]
    settings = list(product(_GAMMA_SCALES, _ALPHAS))
    return [settings[total.argmin()] for total in totals]


def _errors_on_grid(X: Matrix, centred: Array, groups: Array) -> Array:
    distances, gamma = squared_distances(X, X), natural_gamma(X)
    errors = np.empty((len(_GAMMA_SCALES), len(_ALPHAS)))
    for i, scale in enumerate(_GAMMA_SCALES):
        kernel = gaussian(distances, scale * gamma, np.float32)
        for j, alpha in enumerate(_ALPHAS):
            factor = cholesky(kernel.copy(), alpha)
            errors[i, j] = np.sum(_residuals(factor, solve_factored(factor, centred), groups) ** 2)
    return errors


def fit_exact_expert(
    view: View, Y: Matrix, folds: Folds, settings: list[Setting], most_rows: int
) -> Fitted:
    """The exact kernel on at most `most_rows` random rows."""
    held_out = np.empty(Y.shape, np.float32)
    for k, fold in enumerate(folds):
        held_out[fold.inside] = _predict_fold(
            view(k), Y, fold, folds.groups, settings[k], most_rows
        )
    rows = folds.order[:most_rows]
    return _solve(view(-1)[rows], Y[rows], Y.mean(axis=0), settings[-1])[0], held_out


def _predict_fold(
    X: Matrix, Y: Matrix, fold: Fold, groups: Array, setting: Setting, most_rows: int
) -> Array:
    """As many of the fold's groups as there is room for join the fit, and are left out in turn."""
    outside, own_groups = fold.outside[:most_rows], groups[fold.inside]
    n_joining = most_rows - len(outside)
    if n_joining < len(fold.inside):
        n_joining = int(np.searchsorted(own_groups, own_groups[n_joining]))
    joining, others = np.split(fold.inside, [n_joining])
    rows = np.r_[outside, joining]
    ridge, factor = _solve(X[rows], Y[rows], Y[fold.outside].mean(axis=0), setting)
    predicted = np.empty((len(fold.inside), Y.shape[1]), np.float32)
    if len(joining):
        predicted[:n_joining] = dense(Y[joining]) - _residuals(factor, ridge.coef, groups[joining])
    if len(others):
        predicted[n_joining:] = predict_in_batches(ridge, X[others])
    return predicted


def _solve(X: Matrix, Y: Matrix, mean: Array, setting: Setting) -> tuple[KernelRidge, Array]:
    """coef = (K + αI)⁻¹(Y − ȳ), and the lower factor of K + αI."""
    scale, alpha = setting
    gamma = scale * natural_gamma(X)
    factor = cholesky(_upper_kernel(X, gamma), alpha)
    coef = solve_factored(factor, (dense(Y) - mean).astype(np.float32))
    return KernelRidge(X, gamma, coef, mean), factor


def _upper_kernel(X: Matrix, gamma: float) -> Array:
    """The triangle that `cholesky` reads, by batches: all distances at once take twice its room."""
    kernel = np.zeros((X.shape[0],) * 2, np.float32)
    for rows in gen_batches(X.shape[0], _BATCH_ROWS):
        distances = squared_distances(X[rows], X[rows.start :])
        kernel[rows, rows.start :] = gaussian(distances, gamma, np.float32)
    np.fill_diagonal(kernel, 1)
    return kernel


def _residuals(factor: Array, coef: Array, groups: Array) -> Array:
    """For the last rows, whose sorted `groups` these are: the errors with each group left out.

    With A = (K + αI)⁻¹, those of group g are (A_gg)⁻¹coef_g. A's last block is (LLᵀ)⁻¹ for the
    last block L of the factor.
    """
    last = slice(-len(groups), None)
    inverse, _ = linalg.get_lapack_funcs("trtri", (factor,))(factor[last, last], lower=True)
    residuals = coef[last] / np.einsum("ij,ij->j", inverse, inverse)[:, None]
    _, starts, sizes = np.unique(groups, return_index=True, return_counts=True)
    for size in np.unique(sizes[sizes > 1]):
        members = starts[sizes == size, None] + np.arange(size)
        columns = inverse.T[members]
        residuals[members] = np.linalg.solve(columns @ columns.mT, coef[last][members])
    return residuals


def predict_in_batches(expert: Expert, X: Matrix) -> Array:
    return np.vstack([expert.predict(X[rows]) for rows in gen_batches(X.shape[0], _BATCH_ROWS)])
