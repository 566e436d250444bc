"""What a fitted model says about some rows. Fitting ends here, and every metric starts here."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from bimlc.evaluation.metrics.counts import Counts
from bimlc.evaluation.metrics.ranking import Ranking, inverse_propensities

_BY_ROW = ("rows", "Y", "predicted", "scores")


@dataclass(frozen=True, eq=False)
class Predictions:
    """One model's predictions for the test rows of one fold.

    Attributes
    ----------
    rows : their positions in the data set, counting from 0.
    Y, predicted : the true and the predicted labels, 0/1 of shape (n_rows, n_labels).
    scores : of the same shape, and higher for a likelier label. None if the method has none.
    """

    rows: np.ndarray
    Y: np.ndarray
    predicted: np.ndarray
    scores: Any
    training_counts: np.ndarray = field(repr=False)  # of each label
    n_training_rows: int = field(repr=False)
    reported: dict[str, float] = field(default_factory=dict, repr=False)  # by the model itself

    def cut_at(self, thresholds: np.ndarray | float) -> "Predictions":
        if self.scores is None:
            return self
        return replace(self, predicted=(self.scores > thresholds).astype(np.int8))

    def only(self, rows: np.ndarray) -> "Predictions":
        """Those of these rows of the data set."""
        return self._where(np.isin(self.rows, rows))

    def without(self, rows: np.ndarray) -> "Predictions":
        return self._where(~np.isin(self.rows, rows))

    def _where(self, is_kept: np.ndarray) -> "Predictions":
        parts = {name: getattr(self, name) for name in _BY_ROW}
        return replace(self, **{n: part[is_kept] for n, part in parts.items() if part is not None})

    @property
    def scores_or_labels(self) -> np.ndarray:
        """A method without scores gets −½ for its 0, and ½ for its 1."""
        return self.predicted - 0.5 if self.scores is None else self.scores

    @property
    def labels_a_row(self) -> float:
        return float(self.counts_by_label.predicted.sum() / len(self.Y))

    def third_of_labels(self, third: int) -> np.ndarray:
        """0 is the third that is most frequent in the training rows, and 2 the rarest."""
        return np.array_split(np.argsort(-self.training_counts, kind="stable"), 3)[third]

    @cached_property
    def counts_by_label(self) -> Counts:
        return Counts.along(0, self.Y, self.predicted)

    @cached_property
    def counts_by_row(self) -> Counts:
        return Counts.along(1, self.Y, self.predicted)

    @cached_property
    def ranking_by_row(self) -> Ranking:
        worth = inverse_propensities(self.training_counts, self.n_training_rows)
        return Ranking(self.Y * worth, self.scores)

    @cached_property
    def ranking_by_label(self) -> Ranking:
        return Ranking(self.Y.T, self.scores.T)

    @cached_property
    def ranking_of_all(self) -> Ranking:
        return Ranking(self.Y.reshape(1, -1), self.scores.reshape(1, -1))


def pooled(parts: list[Predictions]) -> Predictions:
    """Their rows, one after another."""
    first = parts[0]
    names = (name for name in _BY_ROW if getattr(first, name) is not None)
    joined: Any = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    reported = {name: fmean(part.reported[name] for part in parts) for name in first.reported}
    return replace(first, **joined, reported=reported)
