"""The thresholds that make held-out scores best by a metric. A label is 1 above its threshold."""

from collections.abc import Iterable

import numpy as np

from bimlc.models.arrays import Array

OBJECTIVES = ("hamming_loss", "macro_f1", "micro_f1")


def best_thresholds(scores: Array, Y: Array, objectives: Iterable[str]) -> dict[str, Array]:
    """For each objective one threshold a label, of shape (n_labels,).

    Hamming loss and micro-F1 pool the cells, so the labels share a threshold. For macro-F1 each
    label gets its own, unless it has no held-out positive.
    """
    is_positive, best = Y == 1, {}
    pooled = np.sort(scores, axis=None), np.sort(scores[is_positive])
    for objective in objectives:
        best[objective] = np.full(Y.shape[1], _best_cut(*pooled, objective != "hamming_loss"))
        if objective == "macro_f1":
            for label in np.flatnonzero(is_positive.any(axis=0)):
                own = np.sort(scores[:, label]), np.sort(scores[is_positive[:, label], label])
                best[objective][label] = _best_cut(*own, by_f1=True)
    return best


def _best_cut(ordered: Array, positives: Array, by_f1: bool) -> float:
    """From all scores and the positives', sorted. It lies just under a positive, or above all."""
    n_below = np.append(np.searchsorted(ordered, positives), len(ordered))
    hits = np.append(len(positives) - np.searchsorted(positives, positives), 0)
    n_predicted = len(ordered) - n_below
    merit = hits / np.maximum(n_predicted + len(positives), 1) if by_f1 else 2 * hits - n_predicted
    cut = n_below[::-1][merit[::-1].argmax()]  # of equals, the one that predicts least
    if cut == len(ordered):
        return max(float(ordered[-1]), 0.0)
    above = float(ordered[cut])
    below = float(ordered[cut - 1]) if cut else above - 1
    return min((below + above) / 2, float(np.nextafter(above, -np.inf)))
