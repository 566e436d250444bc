"""Logistic regression as scikit-learn spelled it before 1.10, which deprecates `C` and liblinear.

Configs keep the old spelling, so their cells keep their keys with any version.
"""

from numbers import Real
from typing import Any, Self

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags

from bimlc.models.arrays import Array, Matrix, append_ones

_DEFAULTS = LogisticRegression().get_params()
_TAKES_ALPHA = "alpha" in _DEFAULTS


class PenalisedInterceptLogistic(ClassifierMixin, BaseEstimator):
    """liblinear's objective for one label: the intercept is the weight of a constant feature."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: Matrix, y: Array) -> Self:
        model = logistic_regression(self.C, fit_intercept=False, solver="newton-cg", tol=1e-6)
        self.model_ = model.fit(append_ones(X), y)
        self.classes_ = self.model_.classes_
        return self

    def decision_function(self, X: Matrix) -> Array:
        return self.model_.decision_function(append_ones(X))

    def predict(self, X: Matrix) -> Array:
        return self.model_.predict(append_ones(X))

    def predict_proba(self, X: Matrix) -> Array:
        return self.model_.predict_proba(append_ones(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def logistic_regression(C: float, **options: Any) -> LogisticRegression:
    return LogisticRegression(**({"alpha": 1 / C} if _TAKES_ALPHA else {"C": C}), **options)


def without_deprecated(estimator: Any) -> Any:
    """The same model in the installed scikit-learn's terms. Nested ones are replaced in place."""
    if not _TAKES_ALPHA or isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        return estimator
    params = estimator.get_params(deep=False)
    if type(estimator) is LogisticRegression:
        return _translated({k: v for k, v in params.items() if v != _DEFAULTS[k]})
    for name, part in params.items():
        if (translated := without_deprecated(part)) is not part:
            setattr(estimator, name, translated)
    return estimator


def _translated(given: dict[str, Any]) -> Any:
    """What has no exact equivalent is left for scikit-learn to warn of, or to refuse."""
    C = given.get("C", 1.0)
    if "alpha" in given or not isinstance(C, Real) or float(C) <= 0:
        return LogisticRegression(**given)
    if given.get("solver") == "liblinear" and given.keys() <= {"solver", "C", "random_state"}:
        return PenalisedInterceptLogistic(float(C))
    return logistic_regression(float(C), **{k: v for k, v in given.items() if k != "C"})
