"""The training cells that are most likely mislabelled."""

from typing import Any

import numpy as np

from bimlc.models.arrays import Array

COLUMNS = ["row", "label", "given", "probability"]
_FEWEST_LISTED, _SHARE_OF_ROWS = 100, 0.1


def find_suspects(
    rows: Array, Y: Array, probabilities: Array, labels: list[str]
) -> list[list[Any]]:
    """Those that the out-of-fold probabilities contradict, the surest first."""
    doubts = np.abs(Y - probabilities)
    places, columns = np.nonzero(doubts > 0.5)
    n_listed = max(_FEWEST_LISTED, round(_SHARE_OF_ROWS * len(rows)))
    surest = np.argsort(-doubts[places, columns], kind="stable")[:n_listed]
    return [
        [int(rows[i]), labels[j], int(Y[i, j]), float(probabilities[i, j])]
        for i, j in zip(places[surest], columns[surest], strict=True)
    ]
