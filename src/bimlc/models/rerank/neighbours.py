"""The training rows that are most like a new one by their cosine, and what their labels say."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler
from sklearn.utils.extmath import row_norms

from bimlc.models.arrays import Array, Matrix, best_storage, dense
from bimlc.models.base import Block, TopLabelsClassifier, TrainingSet
from bimlc.models.compiling import compiled
from bimlc.models.parameters import COUNT, NON_NEGATIVE, Rule
from bimlc.models.rerank.search import (
    Rows,
    arrays_of,
    bounds_of,
    commonest_labels,
    compact,
    divided_rows,
    filled_lists,
    index_of,
    largest,
    sparse_rows,
    split,
    to_the,
    top_products,
    with_values,
)
from bimlc.models.top_labels import N_LISTED, TopLabels

_PENALTY = 0.25
_JUDGED_ROWS = 1000


def unit_rows(X: Matrix) -> Matrix:
    return divided_rows(X, row_norms(X))


@dataclass
class Weighting:
    """Rows of length 1, of features that are made comparable first.

    Dense ones are standardised, and sparse counts get TF-IDF's weights. Other sparse ones have
    theirs already.
    """

    centres: Array | None
    weights: Array

    @classmethod
    def of(cls, X: Matrix) -> "Weighting":
        if not sparse.issparse(X):
            scaler = StandardScaler().fit(X)
            return cls(scaler.mean_.astype(np.float32), (1 / scaler.scale_).astype(np.float32))
        weights = np.ones(X.shape[1], np.float32)
        if _are_counts(X[:: X.shape[0] // _JUDGED_ROWS + 1]):
            in_rows = np.bincount(X.indices, minlength=X.shape[1])
            weights *= np.log((X.shape[0] + 1) / np.maximum(in_rows, 1))
        return cls(None, weights)

    def apply(self, X: Matrix) -> Matrix:
        if self.centres is not None:
            return unit_rows((dense(X) - self.centres) * self.weights)
        X = sparse_rows(X)
        return unit_rows(with_values(X, X.data * self.weights[X.indices]))


def _are_counts(X: Matrix) -> bool:
    """Even if each row has been scaled: its values are multiples of its least."""
    starts = X.indptr[:-1][(lengths := np.diff(X.indptr)) > 0]
    sizes = abs(X.data) + np.finfo(np.float32).tiny
    multiples = sizes / np.repeat(np.minimum.reduceat(sizes, starts), lengths[lengths > 0])
    return np.isclose(multiples, multiples.round()).sum() >= 0.9 * X.nnz


@dataclass
class Neighbours:
    rows: Matrix  # of length 1
    index: Matrix

    @classmethod
    def among(cls, rows: Matrix) -> "Neighbours":
        return cls(rows, index_of(rows))

    def nearest(self, queries: Matrix, n: int) -> Matrix:
        """Sparse, with the cosines of each query's n nearest rows, as far as the index tells."""
        return top_products(queries, self.index, n)

    def ridge_weights(self, queries: Matrix, nearest: Matrix) -> Matrix:
        """Kernel ridge regression on each query's nearest rows alone: w = (K + λI)⁻¹k.

        Unlike a vote, it counts similar neighbours once, and subtracts what is beside the point.
        """
        if self.rows.shape != (nearest.shape[1], queries.shape[1]):
            raise ValueError("The rows do not fit their index.")
        weights = nearest.copy()
        last_entries = np.zeros(queries.shape[1], np.uint32)
        for row in np.flatnonzero(np.diff(nearest.indptr)):
            own = slice(*nearest.indptr[row : row + 2])
            if sparse.issparse(queries):
                given = arrays_of(queries), row, arrays_of(self.rows), nearest.indices[own]
                cosines = _sparse_cosines(*given, last_entries)
            else:
                together = np.vstack([queries[row], self.rows[nearest.indices[own]]])
                cosines = together @ together.T
            kernel = (cosines + 2 * cosines**2) / 3
            np.fill_diagonal(kernel, 1 + _PENALTY)
            weights.data[own] = np.linalg.solve(kernel[1:, 1:], kernel[0, 1:])
        return weights


@compiled(nogil=True)
def _sparse_cosines(queries: Rows, query: int, rows: Rows, chosen: Array, last: Array) -> Array:
    """Among one query and the chosen rows, but for the diagonal.

    Each entry links to the one before it in its column, so only entries that meet are multiplied.
    `last` is 0 for every column, before and after.
    """
    parts = [_entries(queries, query)] + [_entries(rows, row) for row in chosen]
    size = 1 + sum([len(values) for values, _ in parts])
    before, owners = np.empty(size, np.uint32), np.empty(size, np.uint32)
    stored, products = np.empty(size, np.float32), np.zeros((len(parts), len(parts)), np.float32)
    entry = np.uint32(0)
    for owner, (values, columns) in enumerate(parts):
        sums = products[owner]
        for at in range(len(values)):
            value, other, entry = values[at], last[columns[at]], np.uint32(entry + 1)
            before[entry], owners[entry], stored[entry] = other, owner, value
            last[columns[at]] = entry
            while other:
                sums[owners[other]] += value * stored[other]
                other = before[other]
    for _, columns in parts:
        last[columns] = 0
    return products + products.T


@compiled(nogil=True)
def _entries(matrix: Rows, row: int) -> tuple[Array, Array]:
    values, columns, bounds = matrix
    return values[bounds[row] : bounds[row + 1]], columns[bounds[row] : bounds[row + 1]]


def votes(nearest: Matrix, Y: Matrix, power: float, n: int) -> Matrix:
    """The n best labels, each with its share of the neighbours' cosines to that power."""
    weights = to_the(power, nearest)
    return top_products(divided_rows(weights, weights.sum(axis=1)), Y, n)


def _indexed(X: Matrix, bounds: list[int]) -> tuple[list[Weighting], list[Matrix]]:
    """For each block."""
    Xs = list(map(best_storage, split(X, bounds)))
    weightings = list(map(Weighting.of, Xs))
    return weightings, list(map(index_of, map(Weighting.apply, weightings, Xs)))


class NeighboursClassifier(TopLabelsClassifier):
    """A label's score is its share of the nearest rows' votes, less ½.

    Each block of the features has its own nearest rows, and the shares are averaged. In one
    cosine, a few columns of numbers would drown a text.

    Parameters
    ----------
    n_neighbors : how many rows vote.
    power : each vote weighs its cosine to this power.
    """

    _rules: ClassVar[dict[str, Rule]] = {"n_neighbors": COUNT, "power": NON_NEGATIVE}
    takes_blocks = True

    def __init__(self, n_neighbors: int = 40, *, power: float = 3) -> None:
        self.n_neighbors = n_neighbors
        self.power = power

    def _fit(self, data: TrainingSet) -> None:
        self.bounds_ = bounds_of(data.blocks or [Block(data.X.shape[1])])
        self.weightings_, self.indices_ = data.once(
            _indexed, lambda: _indexed(data.X, self.bounds_)
        )
        self.labels_ = sparse_rows(data.Y)
        self.n_labels_, self.commonest_ = data.Y.shape[1], commonest_labels(data.Y)

    def _top_labels(self, X: Matrix) -> TopLabels:
        Xs = split(X, self.bounds_)
        first, *others = map(self._shares, Xs, self.weightings_, self.indices_)
        shares = largest(compact(sum(others, first) / len(Xs)), N_LISTED) if others else first
        labels, scores = filled_lists(shares, self.commonest_)
        return TopLabels(labels, scores.clip(max=1) - 0.5)

    def _shares(self, X: Matrix, weighting: Weighting, index: Matrix) -> Matrix:
        nearest = top_products(weighting.apply(X), index, self.n_neighbors)
        return votes(nearest, self.labels_, self.power, N_LISTED)
