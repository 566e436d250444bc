"""Fit one method to one set of rows, at any number of grid points."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from bimlc.datasets.dataset import Dataset
from bimlc.evaluation.estimators import build_estimator
from bimlc.evaluation.preprocessing import fit_preprocessing
from bimlc.evaluation.specs import Params, Recipe
from bimlc.models.adapter import Adapter
from bimlc.models.arrays import Array, Matrix


@dataclass
class Fit:
    params: Params
    estimator: Any
    diagnostics: dict[str, Any]

    def apply(self, X: Matrix) -> tuple[Array, Array]:
        """The 0/1 predictions and the scores."""
        scores = self.estimator.decision_function(X)
        if isinstance(self.estimator, Adapter):  # its predictions need not follow from its scores
            return self.estimator.predict(X), scores
        return (scores > 0).astype(np.int8), scores


class Trainer:
    """An estimator with `fit_cached(X, Y, cache)` may share work between the fits."""

    def __init__(self, recipe: Recipe, data: Dataset) -> None:
        self.recipe, self.data = recipe, data
        self.preprocessing = fit_preprocessing(data.X, data.texts, recipe.scale, recipe.impute)
        self._X = self.features(data)
        self._cache: dict[Hashable, Any] = {}
        self._last: Fit | None = None

    def features(self, data: Dataset) -> Matrix:
        return self.preprocessing.apply(data.X, data.texts)

    def build(self, params: Params) -> Any:
        return build_estimator(self.recipe.estimator, self.recipe.params | params, self.recipe.seed)

    def fit(self, params: Params) -> Fit:
        if self._last is None or self._last.params is not params:
            self._last = None  # a forest can take gigabytes
            self._last = self._fit(params)
        return self._last

    def _fit(self, params: Params) -> Fit:
        estimator = self.build(params)
        np.random.seed(self.recipe.seed)  # noqa: NPY002  For estimators that have no random_state.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            if hasattr(estimator, "fit_cached"):
                estimator.fit_cached(self._X, self.data.Y, self._cache)
            else:
                estimator = Adapter(estimator).fit(self._X, self.data.Y)
        for warning in {str(warning.message): warning for warning in caught}.values():
            warnings.warn(warning.message, stacklevel=2)
        found = getattr(estimator, "diagnostics_", {})
        diagnostics = {name: np.asarray(value).tolist() for name, value in found.items()}
        if any(issubclass(warning.category, ConvergenceWarning) for warning in caught):
            diagnostics["converged"] = False
        return Fit(params, estimator, diagnostics)
