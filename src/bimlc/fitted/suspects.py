"""The training cells that are most likely mislabelled."""

from typing import Any

import numpy as np

from bimlc.evaluation.predictions import Predictions
from bimlc.models.arrays import Array

COLUMNS = ["row", "label", "given", "probability"]
_FEWEST_LISTED, _SHARE_OF_ROWS = 100, 0.1


def find_suspects(held_out: Predictions, P: Array, names: list[str]) -> list[list[Any]]:
    """Those that the out-of-fold probabilities P contradict, the least plausible first."""
    Y, scores = held_out.Y, held_out.scores_or_labels
    places, labels = np.nonzero((P > 0.5) != Y)
    given, p = Y[places, labels], P[places, labels]
    # A calibration is flat among the lowest scores, where their rank still tells them apart.
    ranks = np.searchsorted(np.sort(scores, axis=None), scores[places, labels], "right") / Y.size
    # The model's word counts for less on a label that it seldom finds.
    skill = ((P * Y).sum(axis=0) + 0.5) / (Y.sum(axis=0) + 1)
    plausibility = np.where(given, p * ranks, 1 - p) / skill[labels] ** 2
    n_listed = max(_FEWEST_LISTED, round(_SHARE_OF_ROWS * len(Y)))
    return [
        [int(held_out.rows[places[k]]), names[labels[k]], int(given[k]), float(p[k])]
        for k in np.argsort(plausibility, kind="stable")[:n_listed]
    ]
