"""Turn any method's scores into probabilities, by what held-out rows show that they mean."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

from bimlc.errors import ConfigError
from bimlc.models.arrays import Array

_MOST_CELLS = 4_000_000
# How firmly a label's own intercept and slope are held at 0 and 1: 1 / the variance of a prior.
_INTERCEPT_PRIOR, _SLOPE_PRIOR = 2.0, 20.0
_LEAST_SLOPE = 0.1
_NEWTON_STEPS = 12
_PRECISION_STEPS = 1000
_FEWEST_PREDICTIONS = 10  # to believe a precision


@dataclass
class Calibration:
    """One rising curve for all labels, then a line in the log-odds for each.

    A rare label stays near the shared curve, which a curve of its own could not do.
    """

    knots: Array  # scores
    log_odds: Array  # at the knots
    slopes: Array
    intercepts: Array
    # At i, the least probability to predict for a held-out precision of (i + 1)/1000, or infinity.
    precision_cuts: Array

    def probabilities(self, scores: Array) -> Array:
        return expit(self.slopes * np.interp(scores, self.knots, self.log_odds) + self.intercepts)

    def cut_for(self, precision: float) -> float:
        cut = self.precision_cuts[int(np.ceil(round(precision * _PRECISION_STEPS, 6))) - 1]
        if np.isinf(cut):
            best = np.isfinite(self.precision_cuts).sum() / _PRECISION_STEPS
            raise ConfigError(
                f"The model reached no precision of {precision:g} on its held-out rows; its best "
                f"was {best:g}. Ask for less, or fit it to more rows."
            )
        return float(cut)


def fit_calibration(scores: Array, Y: Array) -> Calibration:
    """From the scores of rows that the model has not seen."""
    spread = slice(None, None, scores.size // _MOST_CELLS + 1)
    scores, Y = scores[spread].astype(np.float64), Y[spread]
    knots, log_odds = _shared_curve(scores.ravel(), Y.ravel())
    lines = _label_lines(np.interp(scores, knots, log_odds), Y)
    calibration = Calibration(knots, log_odds, *lines, precision_cuts=np.empty(0))
    calibration.precision_cuts = _precision_cuts(calibration.probabilities(scores), Y)
    return calibration


def _tally(values: Array, Y: Array) -> tuple[Array, Array, Array]:
    """The distinct values in order, each with its number of cells and of positive ones."""
    distinct, codes, counts = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    return distinct, counts, np.bincount(codes, Y.ravel())


def _shared_curve(scores: Array, Y: Array) -> tuple[Array, Array]:
    """Isotonic regression, with a knot at the centre of each step. No rate is quite 0 or 1."""
    distinct, counts, hits = _tally(scores, Y)
    starts = isotonic_regression(hits / counts, weights=counts).blocks[:-1]
    sums, counts, hits = (np.add.reduceat(v, starts) for v in (distinct * counts, counts, hits))
    rates = isotonic_regression((hits + 0.5) / (counts + 1), weights=counts).x
    return sums / counts, logit(rates)


def _label_lines(Z: Array, Y: Array) -> tuple[Array, Array]:
    """Penalised logistic regression of each label on its column of Z, by Newton's method."""
    slopes, intercepts = np.ones(Y.shape[1]), np.zeros(Y.shape[1])
    for _ in range(_NEWTON_STEPS):
        P = expit(slopes * Z + intercepts)
        errors, weights = P - Y, P * (1 - P)
        g_a = (errors * Z).sum(axis=0) + _SLOPE_PRIOR * (slopes - 1)
        g_b = errors.sum(axis=0) + _INTERCEPT_PRIOR * intercepts
        h_aa, h_ab = (weights * Z**2).sum(axis=0) + _SLOPE_PRIOR, (weights * Z).sum(axis=0)
        h_bb = weights.sum(axis=0) + _INTERCEPT_PRIOR
        # The slope stays positive, so that a higher score never means less.
        step_a = np.minimum(
            (h_bb * g_a - h_ab * g_b) / (h_aa * h_bb - h_ab**2), slopes - _LEAST_SLOPE
        )
        step_b = (g_b - h_ab * step_a) / h_bb
        # Far from the optimum, a whole step would overshoot.
        damping = np.maximum(np.abs(step_a * Z + step_b).max(axis=0) / 2, 1)
        slopes, intercepts = slopes - step_a / damping, intercepts - step_b / damping
    return slopes, intercepts


def _precision_cuts(probabilities: Array, Y: Array) -> Array:
    distinct, counts, hits = _tally(probabilities, Y)
    n_predicted, n_right = (np.cumsum(v[::-1])[::-1] for v in (counts, hits))
    precisions = np.where(n_predicted >= _FEWEST_PREDICTIONS, n_right / n_predicted, 0)
    targets = np.arange(1, _PRECISION_STEPS + 1) / _PRECISION_STEPS
    first = np.searchsorted(np.maximum.accumulate(precisions), targets)
    # A hair lower, so that rounding cannot part the cells that tie at the cut.
    return np.r_[distinct * (1 - 1e-9), np.inf][first]
