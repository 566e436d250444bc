"""Metrics of 0/1 predictions. A label with no true and no predicted positive has F1 = 0."""

import numpy as np

HIGHER_IS_BETTER = frozenset({"macro_f1", "micro_f1"})


def score_predictions(Y: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """scikit-learn's functions are slower, and take a single label for a two-class problem."""
    hits = 2 * np.count_nonzero((Y == 1) & (predicted == 1), axis=0)
    errors = np.count_nonzero(predicted != Y, axis=0)
    return {
        "hamming_loss": float(errors.sum() / Y.size),
        "macro_f1": float(np.mean(hits / np.maximum(hits + errors, 1))),
        "micro_f1": float(hits.sum() / max(hits.sum() + errors.sum(), 1)),
    }


def direction(metric: str) -> int:
    """+1 if more is better, else −1."""
    return 1 if metric in HIGHER_IS_BETTER else -1
