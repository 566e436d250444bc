"""The thresholds that make held-out scores best by a metric. A label is 1 above its threshold."""

import numpy as np

from bimlc.models.arrays import Array

OBJECTIVES = ("hamming_loss", "macro_f1", "micro_f1")


def best_thresholds(scores: Array, Y: Array, objective: str) -> Array:
    """One threshold a label, of shape (n_labels,).

    Hamming loss and micro-F1 pool the cells, so the labels share a threshold. For macro-F1 each
    label gets its own, unless it has no held-out positive.
    """
    is_positive = Y == 1
    shared = _best_cut(scores.ravel(), is_positive.ravel(), objective != "hamming_loss")
    thresholds = np.full(Y.shape[1], shared)
    if objective == "macro_f1":
        for label in np.flatnonzero(is_positive.any(axis=0)):
            thresholds[label] = _best_cut(scores[:, label], is_positive[:, label], by_f1=True)
    return thresholds


def _best_cut(scores: Array, is_positive: Array, by_f1: bool) -> float:
    """A best cut lies just under some positive's score, or above every score."""
    ordered, positives = np.sort(scores), np.sort(scores[is_positive])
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
