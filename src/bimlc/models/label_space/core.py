"""Encode the labels, regress the codes on the features, decode: the core that all methods share."""

from abc import abstractmethod
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from scipy import linalg
from sklearn.base import clone
from sklearn.multioutput import MultiOutputRegressor

from bimlc.models.adapter import on_copies
from bimlc.models.arrays import Array, Matrix, append_ones, centred_gram, dense
from bimlc.models.base import MultiLabelClassifier, TrainingSet
from bimlc.models.parameters import COUNT_OR_SHARE, POSITIVE, Rule
from bimlc.models.ridge import ridge_solver


class LabelSpaceClassifier(MultiLabelClassifier):
    """Regress the codes (Y − offset)Vᵀ on X. A subclass chooses V and the offset.

    The default regression is ridge with a penalised intercept, as in Chen & Lin's code.
    """

    _rules: ClassVar[dict[str, Rule]] = {"n_components": COUNT_OR_SHARE, "alpha": POSITIVE}
    n_components: float
    alpha: float
    regressor: Any = None

    @abstractmethod
    def _encoding(self, data: TrainingSet, n_codes: int) -> tuple[Array, Array]:
        """V of shape (n_codes, n_labels), and the offset of shape (n_labels,)."""

    def _fit(self, data: TrainingSet) -> None:
        n_codes = count_codes(self.n_components, data.Y.shape[1])
        self.components_, self.offset_ = self._encoding(data, n_codes)
        self._fit_codes(data)

    def _fit_codes(self, data: TrainingSet) -> None:
        V, offset = self.components_, self.offset_
        if self.regressor is None:
            # Ridge is linear in its targets, so one regression of [Y, 1] serves every V.
            weights = data.once(
                (_ridge_weights, self.alpha), lambda: _ridge_weights(data, self.alpha)
            )
            self.code_weights_ = weights @ np.vstack([V.T, -V @ offset])
            self.regressor_ = None
        else:
            self.regressor_ = MultiOutputRegressor(on_copies(clone(self.regressor)))
            self.regressor_.fit(self._for_regressor(data.X), data.Y @ V.T - V @ offset)

    def _predict_codes(self, X: Matrix) -> Array:
        if self.regressor_ is None:
            return X @ self.code_weights_[:-1] + self.code_weights_[-1]
        return self.regressor_.predict(self._for_regressor(X))

    def _for_regressor(self, X: Matrix) -> Matrix:
        return X if self.regressor.__sklearn_tags__().input_tags.sparse else dense(X)


class ProjectionClassifier(LabelSpaceClassifier):
    """V has orthonormal rows, so its transpose decodes."""

    def _scores(self, X: Matrix) -> Array:
        return self._predict_codes(X) @ self.components_ + (self.offset_ - 0.5)

    def extra_metrics(self, X: Matrix, Y: Matrix) -> dict[str, float]:
        """The two errors for each cell of Y. The Hamming loss is at most 4 times their sum."""
        Z, V = dense(Y) - self.offset_, self.components_
        codes = Z @ V.T
        return {
            "prediction_error": np.sum((self._in_batches(self._predict_codes, X) - codes) ** 2)
            / Z.size,
            "encoding_error": np.sum((Z - codes @ V) ** 2) / Z.size,
        }


class PrincipalClassifier(ProjectionClassifier):
    """V holds the leading eigenvectors of a matrix G of the centred labels Z."""

    @abstractmethod
    def _criterion(self, data: TrainingSet) -> Array:
        """G, of shape (n_labels, n_labels)."""

    def _encoding(self, data: TrainingSet, n_codes: int) -> tuple[Array, Array]:
        settings = self.get_params(deep=False) | {"n_components": None, "regressor": None}
        vectors = data.once((type(self), *settings.values()), lambda: self._eigenvectors(data))
        return vectors[:, ::-1][:, :n_codes].T.copy(), data.Y.mean(axis=0)

    def _eigenvectors(self, data: TrainingSet) -> Array:
        """G's, as columns, by rising eigenvalue."""
        n_samples, n_labels = data.Y.shape
        if n_labels <= n_samples:
            # eigh, not an SVD: OCCA's G is negative semidefinite, and its largest values count.
            return linalg.eigh(self._criterion(data), driver="evd")[1]
        # G is zero outside the span of Y's rows, so only that part of it needs decomposing.
        basis, _ = linalg.qr(dense(data.Y).T)
        span = basis[:, :n_samples]
        within = self._criterion(TrainingSet(data.X, data.Y @ span))
        values, vectors = linalg.eigh(within, driver="evd")
        basis[:, :n_samples] = span @ vectors
        return basis[:, np.argsort(np.r_[values, np.zeros(n_labels - n_samples)], kind="stable")]


def count_codes(n_components: float, n_labels: int) -> int:
    """A share of the labels is rounded down; there is at least 1 code, and at most one a label."""
    if isinstance(n_components, Integral):
        return min(int(n_components), n_labels)
    return max(1, int(n_components * n_labels + 1e-9))


def label_scatter(data: TrainingSet) -> Array:
    """ZᵀZ."""
    return centred_gram(data.Y, data.Y.mean(axis=0))


def _ridge_weights(data: TrainingSet, alpha: float) -> Array:
    X = append_ones(data.X)
    return ridge_solver(X, alpha, np.zeros(X.shape[1]))(dense(X.T @ append_ones(data.Y)))
