"""L2 logistic regressions for all labels at once, by Newton-CG in the features' eigenbasis.

Each label minimises Σ log-loss + ‖w‖²/(2C), with a free intercept.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import KFold

from bimlc.models.arrays import Array, append_ones, is_small
from bimlc.models.moc_cca.spectrum import Spectrum
from bimlc.models.products import Multiplier
from bimlc.models.ridge import conjugate_gradients

_PER_LABEL_CS = 10 ** np.arange(-3, 2.25, 0.5)
_SHARED_CS = np.array([0.03, 0.1, 0.3, 1.0])
_SHARE_C_ABOVE = 100  # labels
_MAX_NEWTON_STEPS = 100


class Logistic(NamedTuple):
    weights: Array  # (n_features, n_labels), on the centred features
    intercept: Array  # (n_labels,)
    C: Array  # (n_labels,)
    converged: bool


class _Design(NamedTuple):
    matrix: Multiplier
    squared_norms: Array  # of its columns

    @classmethod
    def of(cls, design: Array) -> "_Design":
        return cls(Multiplier(design, design.dtype), np.einsum("ij,ij->j", design, design))


def fit_logistic(x: Spectrum, Y: Array, C: float | None, seed: int) -> Logistic:
    """Without `C`, choose it by held-out log-loss."""
    dtype, tol = (np.float64, 1e-12) if is_small(Y) else (np.float32, 1e-5)
    design, Y = append_ones(x.U * np.sqrt(x.e)).astype(dtype), Y.astype(dtype)
    Cs = np.full(Y.shape[1], C) if C else _choose_C(design, Y, seed)
    weights, converged = _newton(_Design.of(design), Y, Cs, _base_rates(design, Y), tol)
    return Logistic(x.R @ weights[:-1], weights[-1].astype(np.float64), Cs, converged)


def _choose_C(design: Array, Y: Array, seed: int) -> Array:
    """Each label's own C by 5 folds or, for many labels, one shared C by one of those folds."""
    n_samples, n_labels = Y.shape
    if n_samples < 2:
        return np.ones(n_labels)
    shared = n_labels > _SHARE_C_ABOVE
    candidates = _SHARED_CS if shared else _PER_LABEL_CS
    folds = list(KFold(min(5, n_samples), shuffle=True, random_state=seed).split(design))
    losses = np.zeros((len(candidates), n_labels))
    for train, held_out in folds[:1] if shared else folds:
        rows, labels = design[train], Y[train]
        for loss, weights in zip(losses, _path(rows, labels, candidates), strict=True):
            loss += _log_loss(design[held_out] @ weights, Y[held_out])
    if shared:
        return np.full(n_labels, candidates[losses.sum(axis=1).argmin()])
    return candidates[losses.argmin(axis=0)]


def _path(design: Array, Y: Array, Cs: Array) -> Iterator[Array]:
    """The weights at each C. Each solve starts on the line through the two before."""
    prepared, start, last = _Design.of(design), _base_rates(design, Y), None
    for C in Cs:
        weights, _ = _newton(prepared, Y, np.full(Y.shape[1], C), start, tol=1e-4)
        yield weights
        start, last = weights if last is None else 2 * weights - last, weights


def _base_rates(design: Array, Y: Array) -> Array:
    """Weights that predict (positives + ½)/(n + 1): the start, and a constant label's model."""
    weights = np.zeros((design.shape[1], Y.shape[1]), design.dtype)
    positives = Y.sum(axis=0)
    weights[-1] = np.log((positives + 0.5) / (len(Y) - positives + 0.5))
    return weights


def _newton(design: _Design, Y: Array, C: Array, start: Array, tol: float) -> tuple[Array, bool]:
    """Iterate each label until Newton's step promises less than `tol` of its objective."""
    weights = start.copy()
    penalty = np.outer(np.arange(len(start)) < len(start) - 1, 1 / C).astype(start.dtype)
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
        return _log_loss(logits, Y) + (penalty * W * W).sum(axis=0, dtype=np.float64) / 2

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


def _log_loss(logits: Array, Y: Array) -> Array:
    losses = np.log1p(np.exp(-np.abs(logits))) + (np.maximum(logits, 0) - Y * logits)
    return losses.sum(axis=0, dtype=np.float64)
