"""Fit one method to one set of rows, at any number of grid points, and predict with it."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from bimlc.datasets.dataset import Dataset, kin_of
from bimlc.evaluation.encoders import blocks_of, encode, fit_encoders
from bimlc.evaluation.estimators import build_estimator
from bimlc.evaluation.outcome import UNKNOWN_AS_0
from bimlc.evaluation.predictions import Predictions
from bimlc.evaluation.recipe import Params, Recipe
from bimlc.evaluation.sparse_labels import listing_fault, require_sparse_labels
from bimlc.evaluation.top_predictions import TopPredictions
from bimlc.models.adapter import Adapter, has_held_out_scores, takes_known
from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.label_matrix import LabelMatrix
from bimlc.models.top_labels import TopLabels


@dataclass
class Fit:
    params: Params
    estimator: Any
    diagnostics: dict[str, Any]


class Trainer:
    """An estimator with `fit_cached(X, Y, cache)` may share work between the fits.

    One that `wants_validation` never trains on the validation rows, and gets them to stop early.
    A sparse Y needs one that `takes_sparse_labels`, and its `top_labels` give `TopPredictions`.
    """

    def __init__(self, recipe: Recipe, data: Dataset, is_validation: Array | None = None) -> None:
        self.recipe, self.data, self._is_validation = recipe, data, is_validation
        self.encoders, self._X = fit_encoders(recipe, data)
        self._kin, self._frequencies = kin_of(data), (data.Y.sum(axis=0), data.Y.shape[0])
        self._cache: dict[Hashable, Any] = {}
        self._last: Fit | None = None

    def build(self, params: Params) -> Any:
        return build_estimator(self.recipe.estimator, self.recipe.params | params, self.recipe.seed)

    def fit(self, params: Params) -> Fit:
        if self._last is None or self._last.params is not params:
            self._last = None  # a forest can take gigabytes
            self._last = self._fit(params)
        return self._last

    def predictor(
        self, unseen: Dataset, rows: Array, with_reports: bool
    ) -> Callable[[Params], Predictions]:
        """A function that fits at some parameters, and predicts `unseen`."""
        X, Y = encode(self.encoders, unseen), unseen.Y
        predictions = partial(Predictions, rows, Y, known=unseen.known)

        def predict(params: Params) -> Predictions:
            estimator = self.fit(params).estimator
            if sparse.issparse(Y):
                top = top_labels(estimator, X, Y.shape[1])
                return TopPredictions.of(rows, Y, top, *self._frequencies)
            predicted, scores = labels_and_scores(estimator, X, Y.shape[1])
            if isinstance(estimator, Adapter) and not estimator.has_scores():
                return predictions(predicted, None, *self._frequencies)
            reports = with_reports and unseen.known is None and hasattr(estimator, "extra_metrics")
            found = estimator.extra_metrics(X.copy(), Y.copy()) if reports else {}
            reported = {name: float(value) for name, value in found.items()}
            return predictions(predicted, scores, *self._frequencies, reported)

        return predict

    def leaves_out(self, params: Params) -> bool:
        """Whether one fit scores each row without it, its group and its repeats, or its future."""
        estimator = self.build(params)
        minds_kin = self._kin is None or _takes_groups(estimator)
        scores_all = has_held_out_scores(estimator) and not sparse.issparse(self.data.Y)
        is_able = (scores_all or _holds_out_a_sample(estimator)) and not wants_validation(estimator)
        return is_able and minds_kin and self.data.times is None

    def predict_left_out(self, params: Params) -> Predictions:
        """The training rows or a sample of them, each as if unseen, by an estimator that can."""
        Y, known, estimator = self.data.Y, self.data.known, self.fit(params).estimator
        if _holds_out_a_sample(estimator):
            sample, top = estimator.held_out_top_labels()
            order = np.argsort(sample)
            rows, top = sample[order], TopLabels(top.labels[order], top.scores[order])
            if sparse.issparse(Y):
                return TopPredictions.of(rows, Y[rows], top, *self._frequencies)
            Y, known = Y[rows], None if known is None else known[rows]
            scores = top.spread(Y.shape[1])
        else:
            rows = np.arange(len(Y))
            scores = _checked(estimator.held_out_scores(), Y.shape, "held_out_scores")
        predicted = (scores > 0).astype(np.int8)
        return Predictions(rows, Y, predicted, scores, *self._frequencies, known=known)

    def _fit(self, params: Params) -> Fit:
        estimator = self.build(params)
        known = self.data.known if takes_known(estimator) else None
        np.random.seed(self.recipe.seed)  # noqa: NPY002  For estimators that have no random_state.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            estimator = self._fitted(estimator, known)
        for warning in {str(warning.message): warning for warning in caught}.values():
            warnings.warn(warning.message, stacklevel=2)
        found = getattr(estimator, "diagnostics_", {})
        diagnostics = {name: np.asarray(value).tolist() for name, value in found.items()}
        if any(issubclass(warning.category, ConvergenceWarning) for warning in caught):
            diagnostics["converged"] = False
        if known is not self.data.known:
            diagnostics[UNKNOWN_AS_0] = True
        return Fit(params, estimator, diagnostics)

    def _fitted(self, estimator: Any, known: Array | None) -> Any:
        X, Y = self._X, self.data.Y
        if sparse.issparse(Y):
            require_sparse_labels(type(estimator).__name__, estimator, *Y.shape)
        fit: Any = partial(_fit_sparse, estimator) if sparse.issparse(Y) else Adapter(estimator).fit
        if wants_validation(estimator) and (held := self._is_validation) is not None:
            own, validation = (LabelMatrix(Y, known)[rows] for rows in (~held, held))
            return fit(X[~held], own.Y, (X[held], validation), own.known)
        if not hasattr(estimator, "fit_cached"):
            return fit(X, Y, known=known)
        groups = [self._kin] if _takes_groups(estimator) else []
        extra = {} if known is None else {"known": _lent(estimator, known)}
        if getattr(estimator, "takes_blocks", False):
            extra["blocks"] = blocks_of(self.encoders, self.data, X.shape[1])
        X, Y = _lent(estimator, X), _lent(estimator, Y)
        estimator.fit_cached(X, Y, self._cache, *groups, **extra)
        return estimator


def _fit_sparse(
    estimator: Any,
    X: Matrix,
    Y: Matrix,
    validation: tuple[Matrix, LabelMatrix] | None = None,
    known: None = None,
) -> Any:
    """In the place of `Adapter.fit`, which works on dense labels."""
    given = {"X_val": validation[0], "Y_val": validation[1].Y} if validation else {}
    estimator.fit(X.copy(), Y.copy(), **given)
    return estimator


def wants_validation(estimator: Any) -> bool:
    return bool(getattr(estimator, "wants_validation", False))


def _takes_groups(estimator: Any) -> bool:
    return hasattr(estimator, "fit_cached") and getattr(estimator, "takes_groups", False)


def _holds_out_a_sample(estimator: Any) -> bool:
    return hasattr(estimator, "fit_cached") and hasattr(estimator, "held_out_top_labels")


def top_labels(estimator: Any, X: Matrix, n_labels: int) -> TopLabels:
    """Each row's best labels, by an estimator that a `Trainer` fitted to a sparse Y."""
    top = estimator.top_labels(_lent(estimator, X))
    if not isinstance(top, TopLabels):
        raise ValueError(f"top_labels gave a {type(top).__name__}, not a bimlc.TopLabels.")
    labels = np.asarray(top.labels)
    if fault := listing_fault(labels, X.shape[0], n_labels):
        raise ValueError(f"top_labels {fault}.")
    return TopLabels.best_of(labels, _checked(top.scores, labels.shape, "top_labels"))


def labels_and_scores(estimator: Any, X: Matrix, n_labels: int) -> tuple[Array, Array]:
    """The 0/1 predictions and the scores of an estimator that a `Trainer` fitted."""
    output = estimator.decision_function(_lent(estimator, X))
    scores = _checked(output, (X.shape[0], n_labels), "decision_function")
    if isinstance(estimator, Adapter):  # its predictions need not follow from its scores
        return estimator.predict(X), scores
    return (scores > 0).astype(np.int8), scores


def _lent(estimator: Any, matrix: Matrix) -> Matrix:
    """Ours never overwrite what they are given. Any other gets a copy."""
    return matrix if type(estimator).__module__.startswith("bimlc.") else matrix.copy()


def _checked(output: Any, shape: tuple[int, ...], method: str) -> Array:
    scores = dense(output)
    if scores.shape != shape:
        raise ValueError(f"{method} gave the shape {scores.shape}, not {shape}.")
    if scores.dtype.kind != "f":
        scores = scores.astype(np.float64)
    if not np.isfinite(scores).all():
        raise ValueError(f"{method} gave NaN or infinity.")
    return scores
