"""Turn a data set's columns into features, with what they learn from training rows alone.

Each has scikit-learn's `fit` and `transform`, on a `Dataset`. Its state is plain arrays, so that
a saved model does not depend on that library's internals.
"""

from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

import numpy as np
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from bimlc.datasets.dataset import Dataset
from bimlc.evaluation.recipe import Recipe
from bimlc.evaluation.tf_idf import TfIdf
from bimlc.models.arrays import Array, Matrix, dense


class Encoder(Protocol):
    def fit(self, data: Dataset) -> Self: ...

    def transform(self, data: Dataset) -> Dataset: ...


@dataclass
class MedianImputer:
    medians: Any = None

    def fit(self, data: Dataset) -> Self:
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        self.medians = imputer.fit(data.X).statistics_
        return self

    def transform(self, data: Dataset) -> Dataset:
        X = data.X
        if not sparse.issparse(X):
            return replace(data, X=np.where(np.isnan(X), self.medians, X))
        values = np.where(np.isnan(X.data), self.medians[X.indices], X.data)
        return replace(data, X=sparse.csr_array((values, X.indices, X.indptr), shape=X.shape))


@dataclass
class Standardiser:
    """Sparse features are scaled but not centred."""

    means: Array | None = None
    scales: Any = None

    def fit(self, data: Dataset) -> Self:
        scaler = StandardScaler(with_mean=False).fit(data.X)
        self.means, self.scales = None if sparse.issparse(data.X) else scaler.mean_, scaler.scale_
        return self

    def transform(self, data: Dataset) -> Dataset:
        X = data.X if self.means is None else dense(data.X) - self.means
        return replace(data, X=X @ sparse.diags_array(1 / self.scales))


def fit_encoders(recipe: Recipe, data: Dataset) -> tuple[list[Encoder], Matrix]:
    """The recipe's encoders, each fitted to what the one before gives, and the features."""
    encoders: list[Encoder] = []
    if recipe.impute and data.X.shape[1]:
        encoders.append(MedianImputer())
    if recipe.scale and data.X.shape[1]:
        encoders.append(Standardiser())
    if data.texts:
        encoders.append(TfIdf())
    for encoder in encoders:
        data = encoder.fit(data).transform(data)
    return encoders, data.X


def encode(encoders: list[Encoder], data: Dataset) -> Matrix:
    for encoder in encoders:
        data = encoder.transform(data)
    return data.X
