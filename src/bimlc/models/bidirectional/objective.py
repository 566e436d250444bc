"""Li & Guo's Eq. (7) and its gradient, without a residual the size of X or Y.

Symbols are the paper's. H = [S, Z] holds both codes, A = [A_s; A_z], and a subscript c means
column-centred. docs/models/bidirectional.md derives the form.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import iadd
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy.linalg import blas, lapack

from bimlc.models.arrays import Array, Matrix, centred_sum_of_squares, inner
from bimlc.models.bidirectional.blocks import Block, Encoders, split_rows
from bimlc.models.ridge import cholesky, ridge_solver
from bimlc.models.threads import in_threads


class Problem:
    """All that the objective needs of the data. One Problem serves a whole grid."""

    def __init__(self, X: Matrix, Y: Matrix, alpha: float, dtype: DTypeLike) -> None:
        self.alpha, self.dtype = alpha, np.dtype(dtype)
        self.n_samples, self.parts = X.shape[0], split_rows(X, Y, dtype)
        self.x_mean, self.y_mean = X.mean(axis=0), Y.mean(axis=0)
        self.x_scatter, self.y_scatter = centred_sum_of_squares(X), centred_sum_of_squares(Y)
        self.solve_ridge = ridge_solver(X, alpha, self.x_mean, dtype)


class Decoders(NamedTuple):
    """Step I's solution. The intercepts follow from the column means."""

    A_t: Array  # Aᵀ, (n_labels, m + n)
    U_t: Array  # Uᵀ, (n_features, m)
    omega: Array  # Ω, (n_features, n)
    code_mean: Array  # (m + n,)
    loss: float  # Eq. (7) but for the encoders' penalty


@dataclass
class Objective:
    """Eq. (7) at the point last given to `encode`, whose codes its blocks of rows hold."""

    problem: Problem
    m: int
    n: int
    eta: float
    rho: float
    sigmoid: bool

    def __post_init__(self) -> None:
        self._blocks = [Block(X, Y, self.m + self.n, self.sigmoid) for X, Y in self.problem.parts]

    def split(self, point: Array) -> Encoders:
        d, k = len(self.problem.x_mean), len(self.problem.y_mean)
        x_end, y_end = d * self.m, d * self.m + k * self.n
        return Encoders(
            point[:x_end].reshape(d, self.m), point[x_end:y_end].reshape(k, self.n), point[y_end:]
        )

    def random_start(self, rng: np.random.Generator) -> Array:
        """Zero biases, and normal weights that give pre-activations of variance 1."""
        problem = self.problem

        def weights(mean: Array, scatter: float, n_codes: int) -> Array:
            mean_squared_norm = scatter / problem.n_samples + mean @ mean
            return rng.standard_normal(len(mean) * n_codes) / np.sqrt(mean_squared_norm or 1)

        W_x = weights(problem.x_mean, problem.x_scatter, self.m)
        W_y = weights(problem.y_mean, problem.y_scatter, self.n)
        return np.concatenate([W_x, W_y, np.zeros(self.m + self.n)], dtype=problem.dtype)

    def encode(self, point: Array) -> float:
        """Eq. (1) and (2). Returns the encoders' penalty α(‖W_x‖² + ‖W_y‖²)."""
        W_x, W_y, _ = encoders = self.split(point)
        self._code_mean = self._sum(Block.encode, encoders) / self.problem.n_samples
        return self.problem.alpha * (inner(W_x, W_x) + inner(W_y, W_y))

    def solve_decoders(self) -> Decoders:
        """Step I: Eq. (14) to (16), with A_s and A_z solved jointly.

        A = (H_cᵀH_c + αI)⁻¹H_cᵀY     U = (S_cᵀS_c + αI)⁻¹S_cᵀX     Ω = (X_cᵀX_c + αI)⁻¹X_cᵀZ
        """
        problem, m = self.problem, self.m
        products = self._sum(Block.cross_products, self._code_mean.astype(problem.dtype))
        gram, X_H, Y_H = np.split(products, np.cumsum([m + self.n, len(problem.x_mean)]))
        whitener = _whitener(gram.astype(np.float64), problem.alpha, problem.dtype)

        A_t = _divide(Y_H, whitener)
        # The whitener of S_cᵀS_c + αI is the leading block of the joint one.
        U_t = _divide(X_H[:, :m], whitener[:m, :m])
        omega = problem.solve_ridge(X_H[:, m:])
        # At a ridge solution W, the residual and the penalty add up to ‖T_c‖² − ⟨W, cross⟩.
        loss = (
            self.eta * (problem.y_scatter - inner(A_t, Y_H))
            + self.rho * (problem.x_scatter - inner(U_t, X_H[:, :m]))
            + (np.trace(gram[m:, m:], dtype=np.float64) - inner(omega, X_H[:, m:]))
        )
        return Decoders(A_t, U_t, omega, self._code_mean, float(loss))

    def fix_decoders(self, decoders: Decoders) -> None:
        """Make Step II's loss the quadratic ⟨H_c, H_cC − 2B⟩ + const in the codes.

        C = ηAAᵀ + blockdiag(ρUUᵀ, I)     B = ηY_cAᵀ + X_c[ρUᵀ, Ω]
        """
        problem, m = self.problem, self.m
        A_t, U_t, omega, code_mean, _ = decoders
        C = self.eta * (A_t.T @ A_t)
        C[:m, :m] += self.rho * (U_t.T @ U_t)
        C[m:, m:] += np.eye(self.n)
        self._fixed = code_mean.astype(problem.dtype), C

        from_labels, from_features = self.eta * A_t, np.hstack([self.rho * U_t, omega])
        centre = problem.y_mean @ from_labels + problem.x_mean @ from_features
        targets = from_features, from_labels, centre.astype(problem.dtype)
        list(in_threads(lambda block: block.set_targets(*targets), self._blocks))

    def quadratic_loss(self) -> float:
        """⟨H_c, H_cC − 2B⟩ under the fixed decoders."""
        return self._sum(Block.quadratic_loss, *self._fixed)

    def gradient(self, point: Array) -> Array:
        """The gradient under the fixed decoders, from 2(H_cC − B) ∘ H ∘ (1 − H)."""
        gradient = self._sum(Block.gradient, *self._fixed, self.m)
        weights = slice(0, -(self.m + self.n))
        gradient[weights] += 2 * self.problem.alpha * point[weights]
        return gradient

    def _sum(self, share: Callable[..., Any], *arguments: Any) -> Any:
        return reduce(iadd, in_threads(lambda block: share(block, *arguments), self._blocks))


def _whitener(gram: Array, alpha: float, dtype: np.dtype) -> Array:
    """L⁻¹ with LLᵀ = gram + αI. On so few columns, BLAS multiplies twice as fast as it solves."""
    try:
        factor = cholesky(gram.copy(), alpha)
    except np.linalg.LinAlgError:
        # Many rows of near-collinear codes: float32's rounding of the Gram matrix outweighs α.
        factor = cholesky(gram, alpha + np.finfo(dtype).eps * np.trace(gram))
    return lapack.dtrtri(factor, lower=True)[0].astype(dtype)


def _divide(cross: Array, whitener: Array) -> Array:
    """cross · (LLᵀ)⁻¹."""
    if cross.size == 0:
        return cross
    multiply = blas.get_blas_funcs("trmm", (whitener,))
    half = multiply(1.0, whitener, cross.T, lower=True)
    return multiply(1.0, whitener, half, lower=True, trans_a=True, overwrite_b=True).T
