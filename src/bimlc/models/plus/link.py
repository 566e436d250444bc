"""One logistic model for all cells, which makes scores comparable across labels and rows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.logistic import logistic_regression

_MOST_CELLS = 500_000


@dataclass
class Link:
    log_rates: Array  # of the labels
    coef: Array

    def apply(self, scores: Array) -> Array:
        terms = _terms(scores, self.log_rates)
        return expit(sum(weight * term for weight, term in zip(self.coef, terms, strict=True)))


def fit_link(held_out: Array, Y: Matrix, seed: int) -> Link | None:
    """None if the cells are all alike."""
    rows = np.random.default_rng(seed).permutation(len(held_out))[: _MOST_CELLS // Y.shape[1] + 1]
    cells, log_rates = dense(Y[rows]).ravel(), np.log(Y.mean(axis=0) + 1e-3).astype(np.float32)
    if cells.min() == cells.max():
        return None
    terms = _terms(held_out[rows], log_rates)
    design = np.column_stack([term.ravel() for term in terms]).astype(np.float64)
    model = logistic_regression(C=10, fit_intercept=False, solver="newton-cholesky", tol=1e-6)
    return Link(log_rates, model.fit(design, cells).coef_[0].astype(np.float32))


def _terms(scores: Array, log_rates: Array) -> list[Array]:
    """A curve in the score, bent by the label's frequency and by the row's other scores."""
    clipped = scores.clip(0, 1)
    curve = [np.ones_like(scores), scores, np.sqrt(clipped + 0.01), clipped**2]
    of_row = np.log(clipped.sum(axis=1, keepdims=True) + 0.1), clipped.max(axis=1, keepdims=True)
    bent = [term * log_rates for term in curve]
    return curve + bent + [term * summary for summary in of_row for term in curve[:2]]
