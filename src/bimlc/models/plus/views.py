"""The features as a kernel should see them: without skew, and weighted by their relevance."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from bimlc.models.arrays import Array, Matrix, centred_sum_of_squares, dense

_N_QUANTILES = 200


@dataclass
class Flattener:
    """Dense features become ranks. Sparse ones keep their zeros: ±log(1 + |x|/typical |x|)."""

    quantiles: Array | None  # (n_features, n_quantiles), for dense features
    typical: Array | None

    def apply(self, X: Matrix) -> Matrix:
        if self.typical is not None:
            X = sparse.csr_array(X)
            values = np.sign(X.data) * np.log1p(np.abs(X.data) / self.typical[X.indices])
            return sparse.csr_array((values, X.indices, X.indptr), X.shape)
        ranks = [
            np.searchsorted(quantiles, column, "left") + np.searchsorted(quantiles, column, "right")
            for quantiles, column in zip(np.asarray(self.quantiles), dense(X).T, strict=True)
        ]
        return np.column_stack(ranks) / (2 * _N_QUANTILES)


def fit_flattener(X: Matrix) -> Flattener:
    if not sparse.issparse(X):
        levels = (np.arange(_N_QUANTILES) + 0.5) / _N_QUANTILES
        return Flattener(np.quantile(X, levels, axis=0, method="nearest").T.copy(), None)
    counts = np.bincount(X.indices, minlength=X.shape[1])
    logs = np.bincount(X.indices, np.log(np.abs(X.data)), minlength=X.shape[1])
    return Flattener(None, np.exp(logs / np.maximum(counts, 1)))  # the geometric mean


def weighted(flat: Matrix, weights: Array) -> Matrix:
    """Sparse rows are also scaled to length 1, as suits counts of words."""
    return sparse.csr_array(normalize(flat * weights)) if sparse.issparse(flat) else flat * weights


def importance_weights(flat: Matrix, importances: Array) -> Array:
    """Each feature's variance becomes its importance to a forest."""
    return np.sqrt(importances / _variances(flat))


def correlation_weights(flat: Matrix, Y: Matrix) -> Array:
    """By how far each feature's squared correlation with the labels exceeds that of noise."""
    cross = dense(flat.T @ Y) - np.outer(flat.sum(axis=0), Y.mean(axis=0))
    by_chance = _variances(flat) * max(centred_sum_of_squares(Y), 1e-9)
    return np.sqrt(np.maximum((cross**2).sum(axis=1) / by_chance - 1, 0))


def sketch(Y: Matrix, width: int, rng: np.random.Generator) -> Array:
    """At most `width` random mixes of the labels, which about keep the distances between rows.

    Principal components would carry each row's labels into the targets of all the others.
    """
    return dense(Y) if Y.shape[1] <= width else Y @ rng.normal(size=(Y.shape[1], width))


def _variances(flat: Matrix) -> Array:
    return np.maximum((flat * flat).mean(axis=0) - flat.mean(axis=0) ** 2, 1e-9)
