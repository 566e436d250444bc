"""Choose a method's parameters and thresholds on held-out training rows."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from bimlc.datasets.dataset import Dataset, take_rows
from bimlc.evaluation.metrics import direction, score_predictions
from bimlc.evaluation.specs import Grid, Params, Recipe
from bimlc.evaluation.training import Trainer
from bimlc.models.adapter import has_held_out_scores
from bimlc.models.arrays import Array
from bimlc.models.thresholds import best_thresholds

HeldOut = Callable[[Params], tuple[Array, Array, Array]]  # the truth, predictions and scores


class SelectionError(RuntimeError):
    """No grid point could be fitted."""


@dataclass
class Trial:
    """One grid point's held-out metrics, or why it has none."""

    params: Params
    metrics: dict[str, float] = field(default_factory=dict)
    tuned: dict[str, float] = field(default_factory=dict)  # each under its own best thresholds
    thresholds: dict[str, Array] = field(default_factory=dict)
    error: str | None = None


def search(
    trainer: Trainer, is_validation: Array, points: list[Params], tune_for: list[str]
) -> list[Trial]:
    """Try each point on the validation rows or, if the estimator can leave them out, on all."""
    if len(points) == 1 and not tune_for:
        return [Trial(points[0])]
    held_out = _held_out(trainer, is_validation, points[0])
    trials = []
    for point in points:
        try:
            trials.append(_try_point(held_out, point, tune_for))
        except Exception as error:  # a user's estimator may raise anything
            trials.append(Trial(point, error=f"{type(error).__name__}: {error}"))
            failure = error
    if all(trial.error for trial in trials):
        message = f"Every grid point failed; the last with {trials[-1].error}"
        raise SelectionError(message) from failure
    return trials


def best_trial(trials: list[Trial], metric: str, tuned: bool = False) -> Trial:
    """A tie goes to the first grid point."""
    fitted = [trial for trial in trials if not trial.error]
    if len(fitted) == 1:
        return fitted[0]
    return max(fitted, key=lambda t: direction(metric) * (t.tuned if tuned else t.metrics)[metric])


def sized_grid(recipe: Recipe, data: Dataset) -> Grid:
    """The grid, with the values in `at_most` capped at the data's size."""
    # Text adds more features than any code is wide.
    sizes = {"features": np.inf if data.texts else data.X.shape[1], "labels": data.Y.shape[1]}
    grid = dict(recipe.grid)
    for name in grid.keys() & recipe.at_most.keys():
        size = sizes[recipe.at_most[name]]
        grid[name] = list(dict.fromkeys(v if v is None else min(v, size) for v in grid[name]))
    return grid


def _held_out(trainer: Trainer, is_validation: Array, any_point: Params) -> HeldOut:
    def left_out(params: Params) -> tuple[Array, Array, Array]:
        scores = trainer.fit(params).estimator.held_out_scores()
        return trainer.data.Y, scores > 0, scores

    if has_held_out_scores(trainer.build(any_point)):
        return left_out
    inner = Trainer(trainer.recipe, take_rows(trainer.data, np.flatnonzero(~is_validation)))
    validation = take_rows(trainer.data, np.flatnonzero(is_validation))
    X = inner.features(validation)
    return lambda params: (validation.Y, *inner.fit(params).apply(X))


def _try_point(held_out: HeldOut, point: Params, tune_for: list[str]) -> Trial:
    Y, predicted, scores = held_out(point)
    thresholds = best_thresholds(scores, Y, tune_for) if tune_for else {}
    tuned = {m: score_predictions(Y, scores > thresholds[m])[m] for m in tune_for}
    return Trial(point, score_predictions(Y, predicted), tuned, thresholds)
