"""Give any scikit-learn or scikit-multilearn estimator the interface of ours."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.label_matrix import LabelMatrix
from bimlc.models.logistic import LogisticClassifier

_VOTING_MODULES = ("skmultilearn.ensemble.voting", "skmultilearn.ensemble.rakelo")


class Adapter(BaseEstimator):
    """Dense 0/1 predictions and scores, of shape (n_samples, n_labels), from `estimator`.

    A scikit-learn estimator for one target is fitted to each label, and a regressor's output is
    rounded at ½. Constant labels, on which many estimators fail, are predicted here.
    The estimator only ever gets copies of X, which it may overwrite.
    """

    reach_ = 0.5  # how far from 0 a constant label's score lies; older saved models have no other

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(
        self,
        X: Matrix,
        Y: Array,
        validation: tuple[Matrix, LabelMatrix] | None = None,
        known: Array | None = None,
    ) -> Self:
        """`known` is only for an estimator that `takes_known`."""
        # With narrower labels, OneVsRestClassifier scores at chance past 127 of them.
        Y = Y.astype(np.promote_types(Y.dtype, np.int32), copy=False)
        self.n_samples_ = len(Y)
        self.varying_ = Y.any(axis=0) & (Y.sum(axis=0) < LabelMatrix(Y, known).n_known())
        self.constants_ = Y.max(axis=0).astype(np.int8)
        self.estimator_ = clone(self.estimator)
        if _takes_one_target(self.estimator):
            per_label = MultiOutputRegressor if self._is_regressor() else OneVsRestClassifier
            per_label = per_label if known is None else OnKnownRows
            self.estimator_ = per_label(on_copies(self.estimator_))
        cells, given = {"known": known}, {}
        if validation:
            X_val, labels = validation
            given = {"X_val": self._features(X_val)}
            cells |= {"Y_val": labels.Y, "known_val": None if known is None else labels.known}
        given |= {name: part[:, self.varying_] for name, part in cells.items() if part is not None}
        if self.varying_.any():
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "A column-vector y")  # a single label is a column
                self.estimator_.fit(self._features(X), Y[:, self.varying_], **given)
        self.reach_ = Adapter.reach_
        if hasattr(self.estimator_, "decision_function") and not self.varying_.all():
            # Margins have no bound, and a label that was never seen must not outrank the others.
            self.reach_ = 2 * float(np.abs(self.decision_function(X)).max())
        self.diagnostics_ = getattr(self.estimator_, "diagnostics_", {})
        return self

    def predict(self, X: Matrix) -> Array:
        if self._is_regressor():
            return (self.decision_function(X) > 0).astype(np.int8)
        predictions = self._call("predict", X, self.constants_)
        if not np.isin(predictions, (0, 1)).all():
            raise ValueError(f"{type(self.estimator).__name__}.predict must give only 0 and 1.")
        return predictions.astype(np.int8)

    def decision_function(self, X: Matrix) -> Array:
        if hasattr(self.estimator_, "decision_function"):
            return self._call("decision_function", X, self._constant_scores())
        method = "predict_proba" if _has_probabilities(self.estimator_) else "predict"
        return self._call(method, X, self.constants_) - 0.5

    def has_scores(self) -> bool:
        """Whether `decision_function` says more than `predict` does."""
        has_margins = hasattr(self.estimator_, "decision_function")
        return has_margins or _has_probabilities(self.estimator_) or self._is_regressor()

    def held_out_scores(self) -> Array:
        """The training rows' scores, where `has_held_out_scores` says that there are such."""
        forest = self.estimator_
        if not self.varying_.any():
            output = np.empty((self.n_samples_, 0))
        elif hasattr(forest, "held_out_scores"):
            output = dense(forest.held_out_scores())
        elif hasattr(forest, "oob_prediction_"):
            output = forest.oob_prediction_ - 0.5
        else:
            output = forest.oob_decision_function_[:, 1] - 0.5
        scores = np.tile(self._constant_scores(), (self.n_samples_, 1))
        scores[:, self.varying_] = output.reshape(self.n_samples_, self.varying_.sum())
        return scores

    def _constant_scores(self) -> Array:
        return np.where(self.constants_, self.reach_, -self.reach_)

    def _is_regressor(self) -> bool:
        return _has_tags(self.estimator) and get_tags(self.estimator).estimator_type == "regressor"

    def _features(self, X: Matrix) -> Matrix:
        if _is_from(self.estimator, "skmultilearn"):
            return sparse.csr_matrix(X, copy=True)  # it fails on SciPy's newer arrays
        takes_sparse = _has_tags(self.estimator) and get_tags(self.estimator).input_tags.sparse
        return X.toarray() if sparse.issparse(X) and not takes_sparse else X.copy()

    def _call(self, method: str, X: Matrix, constants: Array) -> Array:
        result = np.tile(constants.astype(np.float64), (X.shape[0], 1))
        if not self.varying_.any():
            return result
        output = dense(getattr(self.estimator_, method)(self._features(X))).astype(np.float64)
        if method == "predict_proba" and output.shape[1:] == (X.shape[0], 2):  # label by label
            output = output[:, :, 1].T
        expected = X.shape[0], int(self.varying_.sum())
        if expected[1] == 1:  # scikit-learn takes one label for a binary target
            output = output.reshape(X.shape[0], -1)[:, -1:]
        if output.shape != expected:
            name = type(self.estimator).__name__
            raise ValueError(f"{name}.{method} gave the shape {output.shape}, not {expected}.")
        if not np.isfinite(output).all():
            raise ValueError(f"{type(self.estimator).__name__}.{method} gave NaN or infinity.")
        result[:, self.varying_] = output
        return result


class OnKnownRows(BaseEstimator):
    """One estimator for each label, fitted to the rows in which that is known."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Matrix, Y: Array, known: Array) -> Self:
        problems = zip(Y.T, known.T, strict=True)
        self.estimators_ = [clone(self.estimator).fit(X[rows], y[rows]) for y, rows in problems]
        return self

    def predict(self, X: Matrix) -> Array:
        return np.column_stack([own.predict(X) for own in self.estimators_])

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))
    def decision_function(self, X: Matrix) -> Array:
        return np.column_stack([own.decision_function(X) for own in self.estimators_])

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: Matrix) -> Array:
        return np.column_stack([own.predict_proba(X)[:, 1] for own in self.estimators_])


class Copier(TransformerMixin, BaseEstimator):
    def fit(self, X: Matrix, y: Any = None) -> Self:
        return self

    def transform(self, X: Matrix) -> Matrix:
        return X.copy()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.sparse = False, True
        return tags


def on_copies(estimator: Any) -> Pipeline:
    """For one that is fitted to each target: what one fit overwrites, the next would learn from."""
    return make_pipeline(Copier(), estimator)


def has_held_out_scores(estimator: Any) -> bool:
    """Whether one fit also scores each training row as if unseen: left out, or out of the bag."""
    is_bagged = getattr(estimator, "oob_score", False) and not _takes_one_target(estimator)
    return bool(is_bagged) or hasattr(estimator, "held_out_scores")


def takes_known(estimator: Any) -> bool:
    """Whether it can learn from the known cells alone: it says so, or is fitted label by label."""
    return bool(getattr(estimator, "takes_known", False)) or _takes_one_target(estimator)


def _has_probabilities(estimator: Any) -> bool:
    """scikit-multilearn's wrappers have a `predict_proba` even where it cannot work."""
    if not hasattr(estimator, "predict_proba"):
        return False
    home = getattr(estimator.predict_proba, "__module__", None) or ""
    if home in _VOTING_MODULES:
        return False
    if not home.startswith(("skmultilearn.", "bimlc.")):
        return True
    inner = (getattr(estimator, name, None) for name in ("base_classifier", "classifier"))
    return all(_has_probabilities(part) for part in inner if part is not None)


def _is_from(estimator: Any, package: str) -> bool:
    return any(kind.__module__.startswith(f"{package}.") for kind in type(estimator).__mro__)


def _has_tags(estimator: Any) -> bool:
    return isinstance(estimator, BaseEstimator) and not _is_from(estimator, "skmultilearn")


def _takes_one_target(estimator: Any) -> bool:
    """Only scikit-learn's own tags tell: a user's multi-label class rarely sets them."""
    if isinstance(estimator, Pipeline):
        return _takes_one_target(estimator[-1])
    if isinstance(estimator, LogisticClassifier):
        return True
    if not type(estimator).__module__.startswith("sklearn."):
        return False
    tags = get_tags(estimator)
    return not (
        tags.target_tags.multi_output or getattr(tags.classifier_tags, "multi_label", False)
    )
