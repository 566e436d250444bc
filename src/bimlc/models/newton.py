"""Logistic regressions for many labels at once, by Newton-CG.

Each label minimises Σᵢ log-loss + Σⱼ penaltyⱼ wⱼ²/2. The design's last column is all ones.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from bimlc.models.arrays import Array, Matrix
from bimlc.models.products import Multiplier
from bimlc.models.ridge import conjugate_gradients

_MAX_NEWTON_STEPS = 100


class Design(NamedTuple):
    matrix: Multiplier
    squared_norms: Array  # of its columns

    @classmethod
    def of(cls, design: Matrix) -> "Design":
        if sparse.issparse(design):
            return cls(Multiplier(design, design.dtype), design.power(2).sum(axis=0))
        return cls(Multiplier(design, design.dtype), np.einsum("ij,ij->j", design, design))


def base_rates(design: Matrix, Y: Array) -> Array:
    """Weights that predict (positives + ½)/(n + 1): the start, and a constant label's model."""
    weights = np.zeros((design.shape[1], Y.shape[1]), design.dtype)
    positives = Y.sum(axis=0)
    weights[-1] = np.log((positives + 0.5) / (len(Y) - positives + 0.5))
    return weights


def newton(
    design: Design, Y: Array, penalty: Array, start: Array, tol: float
) -> tuple[Array, bool]:
    """Iterate each label until Newton's step promises less than `tol` of its objective."""
    weights = start.copy()
    active = np.flatnonzero(Y.min(axis=0) < Y.max(axis=0))
    for _ in range(_MAX_NEWTON_STEPS):
        if not len(active):
            return weights, True
        weights[:, active], promised = _newton_step(
            *design, *(a.take(active, axis=1) for a in (Y, penalty, weights))
        )
        active = active[promised > tol]
    return weights, not len(active)


def _newton_step(
    design: Multiplier, squared_norms: Array, Y: Array, penalty: Array, weights: Array
) -> tuple[Array, Array]:
    """One damped step for each label, and the share of the objective that it promised."""

    def objective(logits: Array, W: Array) -> Array:
        return log_loss(logits, Y) + (penalty * W * W).sum(axis=0, dtype=np.float64) / 2

    def hessian_times(V: Array, labels: Array) -> Array:
        moves = design.times(V)
        moves *= curvature.compress(labels, axis=1)
        return design.transposed_times(moves) + penalty.compress(labels, axis=1) * V

    logits = design.times(weights)
    probabilities = 0.5 + 0.5 * np.tanh(logits / 2)
    curvature = np.maximum(probabilities * (1 - probabilities), 1e-9)
    gradient = design.transposed_times(probabilities - Y) + penalty * weights
    step, _ = conjugate_gradients(
        hessian_times,
        -gradient,
        diagonal=np.outer(squared_norms, curvature.mean(axis=0)) + penalty,
        tol=0.1,
        max_steps=20,
    )
    before, logit_step = objective(logits, weights), design.times(step)
    promised = -(gradient * step).sum(axis=0, dtype=np.float64)
    length = np.ones(Y.shape[1], design.dtype)
    for _ in range(20):
        after = objective(logits + length * logit_step, weights + length * step)
        rounding = 10 * np.finfo(design.dtype).eps * before
        too_long = after > before - 1e-4 * length * promised + rounding
        if not too_long.any():
            break
        length[too_long] /= 2
    return weights + length * step, promised / before


def log_loss(logits: Array, Y: Array) -> Array:
    losses = np.log1p(np.exp(-np.abs(logits))) + (np.maximum(logits, 0) - Y * logits)
    return losses.sum(axis=0, dtype=np.float64)
