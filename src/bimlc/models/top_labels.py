"""Each row's best labels, which stand for its scores where the labels are too many for all."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bimlc.models.arrays import Array, Matrix

N_LISTED = 100


@dataclass(frozen=True)
class TopLabels:
    """`labels` and `scores` have the shape (n_rows, min(N_LISTED, n_labels)), the best first.

    A row lists no label twice, and one that it does not list ranks below all that it does.
    """

    labels: Array
    scores: Array

    @classmethod
    def of(cls, scores: Array) -> "TopLabels":
        """From the scores of all labels."""
        n_listed = min(N_LISTED, scores.shape[1])
        labels = np.sort(np.argpartition(-scores, n_listed - 1, axis=1)[:, :n_listed], axis=1)
        return cls.best_of(labels, np.take_along_axis(scores, labels, axis=1))

    @classmethod
    def best_of(cls, labels: Array, scores: Array) -> "TopLabels":
        """From some labels of each row, in any order. Of a tie, the earlier one comes first."""
        order = np.argsort(-scores, axis=1, kind="stable")[:, :N_LISTED]
        labels, scores = (np.take_along_axis(part, order, axis=1) for part in (labels, scores))
        return cls(labels.astype(np.int32), scores)

    @classmethod
    def stacked(cls, parts: list["TopLabels"]) -> "TopLabels":
        return cls(np.vstack([p.labels for p in parts]), np.vstack([p.scores for p in parts]))

    def spread(self, n_labels: int, unlisted: float = -0.5) -> Array:
        """The scores of all labels. By default, an unlisted one has the probability 0."""
        scores = np.full((len(self.labels), n_labels), unlisted, self.scores.dtype)
        np.put_along_axis(scores, self.labels, self.scores, axis=1)
        return scores


def listed_cells(matrix: Matrix, labels: Array) -> Array:
    """Each row's cells at its `labels`, of a dense or a sparse matrix like Y."""
    if not sparse.issparse(matrix):
        return np.take_along_axis(matrix, labels, axis=1)
    if not labels.size:
        return np.zeros(labels.shape, matrix.dtype)
    rows = np.repeat(np.arange(len(labels)), labels.shape[1])
    return matrix.tocsr()[rows, labels.ravel()].reshape(labels.shape)
