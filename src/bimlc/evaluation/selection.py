"""Fit a method to training rows, and choose its parameters on validation rows."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from bimlc.datasets.dataset import Dataset
from bimlc.evaluation.estimators import build_estimator
from bimlc.evaluation.metrics import direction, score_predictions
from bimlc.evaluation.preprocessing import fit_preprocessing
from bimlc.evaluation.specs import Grid, Params, Recipe
from bimlc.models.adapter import Adapter
from bimlc.models.arrays import Matrix


class SelectionError(RuntimeError):
    """No grid point could be fitted."""


@dataclass
class Trial:
    """One grid point's validation metrics, or why it has none."""

    params: Params
    metrics: dict[str, float]
    error: str | None = None


class Trainer:
    """Fits one recipe to one set of rows, at any number of grid points.

    An estimator with `fit_cached(X, Y, cache)` may share work between those fits.
    """

    def __init__(self, recipe: Recipe, data: Dataset) -> None:
        self.recipe = recipe
        self.preprocessing = fit_preprocessing(data.X, data.texts, recipe.scale, recipe.impute)
        self._X, self._Y = self.features(data), data.Y
        self._cache: dict[Hashable, Any] = {}

    def features(self, data: Dataset) -> Matrix:
        return self.preprocessing.apply(data.X, data.texts)

    def fit(self, params: Params) -> tuple[Any, dict[str, Any]]:
        """The fitted estimator and its diagnostics."""
        recipe = self.recipe
        estimator = build_estimator(recipe.estimator, recipe.params | params, recipe.seed)
        np.random.seed(recipe.seed)  # noqa: NPY002  For estimators that have no random_state.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            if hasattr(estimator, "fit_cached"):
                estimator.fit_cached(self._X, self._Y, self._cache)
            else:
                estimator = Adapter(estimator).fit(self._X, self._Y)
        for warning in {str(warning.message): warning for warning in caught}.values():
            warnings.warn(warning.message, stacklevel=2)
        found = getattr(estimator, "diagnostics_", {})
        diagnostics = {name: np.asarray(value).tolist() for name, value in found.items()}
        if any(issubclass(warning.category, ConvergenceWarning) for warning in caught):
            diagnostics["converged"] = False
        return estimator, diagnostics

    def try_points(self, points: list[Params], validation: Dataset, fixed: Params) -> list[Trial]:
        X, trials = self.features(validation), []
        for point in points:
            try:
                predicted = self.fit(point | fixed)[0].predict(X)
            except Exception as error:  # a user's estimator may raise anything
                trials.append(Trial(point, {}, f"{type(error).__name__}: {error}"))
                failure = error
            else:
                trials.append(Trial(point, score_predictions(validation.Y, predicted)))
        if all(trial.error for trial in trials):
            raise SelectionError(
                f"Every grid point failed; the last with {trials[-1].error}"
            ) from failure
        return trials


def sized_grid(recipe: Recipe, data: Dataset) -> Grid:
    """The grid, with the values in `at_most` capped at the data's size."""
    # Text adds more features than any code is wide.
    sizes = {"features": np.inf if data.texts else data.X.shape[1], "labels": data.Y.shape[1]}
    grid = dict(recipe.grid)
    for name in grid.keys() & recipe.at_most.keys():
        size = sizes[recipe.at_most[name]]
        grid[name] = list(dict.fromkeys(v if v is None else min(v, size) for v in grid[name]))
    return grid


def best_trial(trials: list[Trial], metric: str) -> Trial:
    """A tie goes to the first grid point."""
    fitted = (trial for trial in trials if not trial.error)
    return max(fitted, key=lambda trial: direction(metric) * trial.metrics[metric])
