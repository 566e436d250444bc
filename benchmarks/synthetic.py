"""Learnable data of any size, made without holding much more than the result."""

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

_TOPICS = 20


def dense_problem(n_rows, n_features, n_labels):
    """Rows of norm about 1. A tenth of the label cells are 1."""
    rng = np.random.default_rng(0)
    X = rng.normal(scale=n_features**-0.5, size=(n_rows, n_features))
    return X, _labels(X, n_labels, 0.1, rng)


def sparse_problem(n_rows, n_features, n_labels, entries_a_row, labels_a_row):
    rng = np.random.default_rng(0)
    columns = rng.integers(n_features, size=n_rows * entries_a_row, dtype=np.int32)
    starts = np.arange(n_rows + 1, dtype=np.int32) * entries_a_row
    X = sparse.csr_array((rng.random(len(columns)), columns, starts), (n_rows, n_features))
    X.sum_duplicates()
    return X, _labels(X, n_labels, labels_a_row / n_labels, rng)


def _labels(X, n_labels, share, rng):
    topics = X @ rng.normal(size=(X.shape[1], _TOPICS))
    topics = (topics - topics.mean(axis=0)) / topics.std(axis=0)
    topics += 0.5 * rng.normal(size=topics.shape)
    loadings = rng.normal(size=(_TOPICS, n_labels))
    cuts = np.quantile(topics[:5000] @ loadings, 1 - share, axis=0)
    blocks = (topics[rows] @ loadings > cuts for rows in gen_batches(len(topics), 5000))
    return sparse.vstack([sparse.csr_array(block, dtype=np.int8) for block in blocks])
