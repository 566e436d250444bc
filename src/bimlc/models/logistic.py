"""Logistic regression by its weight `C`, which scikit-learn 1.10 replaces with `alpha` = 1/C."""

from typing import Any, Self

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags

from bimlc.models.arrays import Array, Matrix, append_ones

_TAKES_ALPHA = "alpha" in LogisticRegression().get_params()


class LogisticClassifier(ClassifierMixin, BaseEstimator):
    """For one target of any number of classes, with scikit-learn's default solver."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: Matrix, y: Array) -> Self:
        self.model_ = self._unfitted().fit(self._design(X), y)
        self.classes_ = self.model_.classes_
        return self

    def decision_function(self, X: Matrix) -> Array:
        return self.model_.decision_function(self._design(X))

    def predict(self, X: Matrix) -> Array:
        return self.model_.predict(self._design(X))

    def predict_proba(self, X: Matrix) -> Array:
        return self.model_.predict_proba(self._design(X))

    def _unfitted(self) -> LogisticRegression:
        return logistic_regression(self.C)

    def _design(self, X: Matrix) -> Matrix:
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class PenalisedInterceptLogistic(LogisticClassifier):
    """LIBLINEAR's objective for one label: the intercept is the weight of a constant feature."""

    def _unfitted(self) -> LogisticRegression:
        return logistic_regression(self.C, fit_intercept=False, solver="newton-cg", tol=1e-6)

    def _design(self, X: Matrix) -> Matrix:
        return append_ones(X)


def logistic_regression(C: float, **options: Any) -> LogisticRegression:
    return LogisticRegression(**({"alpha": 1 / C} if _TAKES_ALPHA else {"C": C}), **options)
