"""Turn a data set's columns into features, with what they learn from training rows alone.

Each has scikit-learn's `fit` and `transform`, on a `Dataset`. Its state is plain arrays, so that
a saved model does not depend on that library's internals.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from bimlc.datasets.dataset import Dataset
from bimlc.evaluation.recipe import Recipe
from bimlc.models.arrays import Array, Matrix, dense

_MOST_TERMS = 5000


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


@dataclass
class TfIdf:
    """Appends the words of each text column to the features."""

    terms: dict[str, tuple[list[str], Array]] = field(default_factory=dict)  # vocabulary and IDF

    def fit(self, data: Dataset) -> Self:
        self.terms = {}
        for name, column in data.texts.items():
            vectorizer = _vectorizer(max_features=_MOST_TERMS)
            if any(map(vectorizer.build_analyzer(), column)):
                vectorizer.fit(column)
                self.terms[name] = vectorizer.get_feature_names_out().tolist(), vectorizer.idf_
        return self

    def transform(self, data: Dataset) -> Dataset:
        if not self.terms:
            return data
        words = (_tf_idf(data.texts[name], *terms) for name, terms in self.terms.items())
        blocks = [sparse.csr_array(block) for block in (data.X, *words)]
        return replace(data, X=sparse.hstack(blocks, format="csr"))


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


def _vectorizer(**options: Any) -> TfidfVectorizer:
    return TfidfVectorizer(sublinear_tf=True, **options)


def _tf_idf(column: list[str], vocabulary: list[str], idf: Array) -> Matrix:
    vectorizer = _vectorizer(vocabulary=vocabulary)
    vectorizer.idf_ = idf
    return vectorizer.transform(column)
