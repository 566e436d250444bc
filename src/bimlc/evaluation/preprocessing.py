"""Imputation, scaling and TF-IDF, fitted on training rows alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from bimlc.models.arrays import Array, Matrix, dense

_MOST_TERMS = 5000


@dataclass
class Preprocessing:
    """Plain arrays, so that a saved model does not depend on scikit-learn's internals."""

    medians: Array | None
    means: Array | None
    scales: Array | None
    terms: dict[str, tuple[list[str], Array]]  # each text column's vocabulary and IDF

    def apply(self, X: Matrix, texts: dict[str, list[str]]) -> Matrix:
        if self.medians is not None:
            X = _fill(X, self.medians)
        if self.means is not None:
            X = dense(X) - self.means
        if self.scales is not None:
            X = X @ sparse.diags_array(1 / self.scales)
        if not self.terms:
            return X
        blocks = [_tf_idf(texts[name], *terms) for name, terms in self.terms.items()]
        return sparse.hstack([sparse.csr_array(block) for block in (X, *blocks)], format="csr")


def fit_preprocessing(
    X: Matrix, texts: dict[str, list[str]], scale: bool, impute: bool
) -> Preprocessing:
    """Sparse features are scaled but not centred."""
    medians = means = scales = None
    if impute and X.shape[1]:
        medians = SimpleImputer(strategy="median", keep_empty_features=True).fit(X).statistics_
        X = _fill(X, medians)
    if scale and X.shape[1]:
        scaler = StandardScaler(with_mean=False).fit(X)
        means, scales = None if sparse.issparse(X) else scaler.mean_, scaler.scale_
    terms = {}
    for name, column in texts.items():
        vectorizer = _vectorizer(max_features=_MOST_TERMS)
        if any(map(vectorizer.build_analyzer(), column)):
            vectorizer.fit(column)
            terms[name] = vectorizer.get_feature_names_out().tolist(), vectorizer.idf_
    return Preprocessing(medians, means, scales, terms)


def _fill(X: Matrix, medians: Array) -> Matrix:
    if not sparse.issparse(X):
        return np.where(np.isnan(X), medians, X)
    values = np.where(np.isnan(X.data), medians[X.indices], X.data)
    return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape)


def _vectorizer(**options: Any) -> TfidfVectorizer:
    return TfidfVectorizer(sublinear_tf=True, **options)


def _tf_idf(column: list[str], vocabulary: list[str], idf: Array) -> Matrix:
    vectorizer = _vectorizer(vocabulary=vocabulary)
    vectorizer.idf_ = idf
    return vectorizer.transform(column)
