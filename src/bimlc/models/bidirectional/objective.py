"""Li & Guo's Eq. (7) and its gradient, without a residual the size of X or Y.

Symbols are the paper's. H = [S, Z] holds both codes, A = [A_s; A_z], and a subscript c means
column-centred. docs/models/bidirectional.md derives the form.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import DTypeLike

from bimlc.models.arrays import Array, Matrix, centred_sum_of_squares, inner
from bimlc.models.products import Multiplier
from bimlc.models.ridge import cholesky, ridge_solver, solve_factored


class Problem:
    """All that the objective needs of the data. One Problem serves a whole grid."""

    def __init__(self, X: Matrix, Y: Matrix, alpha: float, dtype: DTypeLike) -> None:
        self.alpha, self.dtype = alpha, np.dtype(dtype)
        self.X, self.Y = Multiplier(X, dtype), Multiplier(Y, dtype)
        self.x_mean, self.y_mean = X.mean(axis=0), Y.mean(axis=0)
        self.x_scatter, self.y_scatter = centred_sum_of_squares(X), centred_sum_of_squares(Y)
        self.solve_ridge = ridge_solver(X, alpha, self.x_mean, dtype)


class Encoders(NamedTuple):
    """Views into the one vector that the solvers move."""

    W_x: Array  # (n_features, m)
    W_y: Array  # (n_labels, n)
    bias: Array  # (m + n,)


class Decoders(NamedTuple):
    """Step I's solution. The intercepts follow from the column means."""

    A_t: Array  # Aᵀ, (n_labels, m + n)
    U_t: Array  # Uᵀ, (n_features, m)
    omega: Array  # Ω, (n_features, n)
    code_mean: Array  # (m + n,)
    loss: float  # Eq. (7) but for the encoders' penalty


@dataclass
class Objective:
    """Eq. (7) at the point last given to `encode`, whose codes it holds in reused buffers."""

    problem: Problem
    m: int
    n: int
    eta: float
    rho: float
    sigmoid: bool

    def __post_init__(self) -> None:
        shape = (4, self.problem.X.shape[0], self.m + self.n)
        self._H, self._H_c, self._B, self._scratch = np.empty(shape, self.problem.dtype)

    def split(self, point: Array) -> Encoders:
        d, k = self.problem.X.shape[1], self.problem.Y.shape[1]
        x_end, y_end = d * self.m, d * self.m + k * self.n
        return Encoders(
            point[:x_end].reshape(d, self.m), point[x_end:y_end].reshape(k, self.n), point[y_end:]
        )

    def random_start(self, rng: np.random.Generator) -> Array:
        """Zero biases, and normal weights that give pre-activations of variance 1."""
        problem = self.problem

        def weights(mean: Array, scatter: float, n_codes: int) -> Array:
            mean_squared_norm = scatter / problem.X.shape[0] + mean @ mean
            return rng.standard_normal(len(mean) * n_codes) / np.sqrt(mean_squared_norm or 1)

        W_x = weights(problem.x_mean, problem.x_scatter, self.m)
        W_y = weights(problem.y_mean, problem.y_scatter, self.n)
        return np.concatenate([W_x, W_y, np.zeros(self.m + self.n)], dtype=problem.dtype)

    def encode(self, point: Array) -> float:
        """Eq. (1) and (2). Returns the encoders' penalty α(‖W_x‖² + ‖W_y‖²)."""
        W_x, W_y, bias = self.split(point)
        self.problem.X.times(W_x, out=self._H[:, : self.m])
        self.problem.Y.times(W_y, out=self._H[:, self.m :])
        self._H += bias
        if self.sigmoid:
            sigmoid_in_place(self._H)
        return self.problem.alpha * (inner(W_x, W_x) + inner(W_y, W_y))

    def solve_decoders(self) -> Decoders:
        """Step I: Eq. (14) to (16), with A_s and A_z solved jointly.

        A = (H_cᵀH_c + αI)⁻¹H_cᵀY     U = (S_cᵀS_c + αI)⁻¹S_cᵀX     Ω = (X_cᵀX_c + αI)⁻¹X_cᵀZ
        """
        problem, m = self.problem, self.m
        code_mean = _column_means(self._H)
        H_c = np.subtract(self._H, code_mean.astype(problem.dtype), out=self._H_c)
        gram = (H_c.T @ H_c).astype(np.float64)
        z_scatter = np.trace(gram[m:, m:])
        X_H, Y_H = problem.X.transposed_times(H_c), problem.Y.transposed_times(H_c)
        factor = _factor(gram, problem.alpha, problem.dtype)

        A_t = solve_factored(factor, Y_H.T).T
        # The factor of S_cᵀS_c + αI is the leading block of the joint one.
        U_t = solve_factored(factor[:m, :m], X_H[:, :m].T).T
        omega = problem.solve_ridge(X_H[:, m:])
        # At a ridge solution W, the residual and the penalty add up to ‖T_c‖² − ⟨W, cross⟩.
        loss = (
            self.eta * (problem.y_scatter - inner(A_t, Y_H))
            + self.rho * (problem.x_scatter - inner(U_t, X_H[:, :m]))
            + (z_scatter - inner(omega, X_H[:, m:]))
        )
        return Decoders(A_t, U_t, omega, code_mean, float(loss))

    def fix_decoders(self, decoders: Decoders) -> None:
        """Make Step II's loss the quadratic ⟨H_c, H_cC − 2B⟩ + const in the codes.

        C = ηAAᵀ + blockdiag(ρUUᵀ, I)     B = ηY_cAᵀ + X_c[ρUᵀ, Ω]
        """
        problem, m = self.problem, self.m
        A_t, U_t, omega, code_mean, _ = decoders
        self._code_mean = code_mean.astype(problem.dtype)
        self._C = self.eta * (A_t.T @ A_t)
        self._C[:m, :m] += self.rho * (U_t.T @ U_t)
        self._C[m:, m:] += np.eye(self.n)

        from_labels, from_features = self.eta * A_t, np.hstack([self.rho * U_t, omega])
        problem.Y.times(from_labels, out=self._B)
        self._B += problem.X.times(from_features, out=self._scratch)
        centre = problem.y_mean @ from_labels + problem.x_mean @ from_features
        self._B -= centre.astype(problem.dtype)

    def quadratic_loss(self) -> float:
        """⟨H_c, H_cC − 2B⟩ under the fixed decoders."""
        H_c = np.subtract(self._H, self._code_mean, out=self._H_c)
        return inner(H_c, np.matmul(H_c, self._C, out=self._scratch)) - 2 * inner(H_c, self._B)

    def gradient(self, point: Array) -> Array:
        """The gradient under the fixed decoders, from 2(H_cC − B) ∘ H ∘ (1 − H)."""
        slope = np.matmul(self._H_c, self._C, out=self._scratch)
        gradient = np.empty_like(point)
        for_W_x, for_W_y, for_bias = self.split(gradient)
        for_bias[:] = _pull_back(slope, self._B, self._H, self.sigmoid)
        self.problem.X.transposed_times(slope[:, : self.m], out=for_W_x)
        self.problem.Y.transposed_times(slope[:, self.m :], out=for_W_y)
        weights = slice(0, -len(for_bias))
        gradient[weights] += 2 * self.problem.alpha * point[weights]
        return gradient


def sigmoid_in_place(values: Array) -> Array:
    """σ(a) = ½ + ½ tanh(a/2). NumPy vectorises tanh, and it cannot overflow."""
    values *= 0.5
    np.tanh(values, out=values)
    values *= 0.5
    values += 0.5
    return values


def _factor(gram: Array, alpha: float, dtype: np.dtype) -> Array:
    try:
        return cholesky(gram.copy(), alpha).astype(dtype)
    except np.linalg.LinAlgError:
        # Many rows of near-collinear codes: float32's rounding of the Gram matrix outweighs α.
        return cholesky(gram, alpha + np.finfo(dtype).eps * np.trace(gram)).astype(dtype)


@njit(cache=True, nogil=True, fastmath=True)
def _column_means(H: Array) -> Array:
    total = np.zeros(H.shape[1])
    for i in range(H.shape[0]):
        for j in range(H.shape[1]):
            total[j] += H[i, j]
    return total / H.shape[0]


@njit(cache=True, nogil=True, fastmath=True)
def _pull_back(slope: Array, B: Array, H: Array, sigmoid: bool) -> Array:
    """Turn H_cC into ∂J/∂(pre-activations) in one pass, and return its column sums."""
    total = np.zeros(H.shape[1])
    for i in range(H.shape[0]):
        for j in range(H.shape[1]):
            value = slope[i, j] - B[i, j]
            if sigmoid:
                value *= H[i, j] - H[i, j] * H[i, j]
            slope[i, j] = value + value
            total[j] += slope[i, j]
    return total
