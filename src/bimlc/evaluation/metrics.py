"""Metrics of predictions and of rankings. An F1 with no true and no predicted positive is 0.

scikit-learn's functions are slower, and take a single label for a two-class problem.
"""

import numpy as np
from scipy.stats import rankdata


def score_predictions(Y: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """The three metrics that can select parameters."""
    hits, errors = _count(Y, predicted, axis=0)
    return {
        "hamming_loss": float(errors.sum() / Y.size),
        "macro_f1": float(np.mean(_f1(hits, errors))),
        "micro_f1": float(_f1(hits.sum(), errors.sum())),
    }


def score_rows(Y: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    hits, errors = _count(Y, predicted, axis=1)
    return {
        "subset_accuracy": float(np.mean(errors == 0)),
        "example_f1": float(np.mean(_f1(hits, errors))),
    }


def score_rankings(Y: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """A tie counts against the method. A row with no label or all of them is ranked perfectly."""
    is_true, n_labels = Y == 1, Y.shape[1]
    n_true = is_true.sum(axis=1)
    # For each true label: how many labels score at least as high, and how many true ones do.
    rank = rankdata(-scores, "max", axis=1)
    true_rank = rankdata(np.where(is_true, -scores, np.inf), "max", axis=1)
    wrong_pairs = np.sum(rank - true_rank, axis=1, where=is_true)
    precision = np.sum(true_rank / rank, axis=1, where=is_true) / np.maximum(n_true, 1)
    best_first = np.take_along_axis(is_true, np.lexsort((is_true, -scores), axis=1), axis=1)
    return {
        "ranking_loss": float(np.mean(wrong_pairs / np.maximum(n_true * (n_labels - n_true), 1))),
        "ranking_average_precision": float(np.mean(np.where(n_true > 0, precision, 1))),
        **{f"precision_at_{k}": float(best_first[:, :k].sum() / (k * len(Y))) for k in (1, 3, 5)},
    }


def direction(metric: str) -> int:
    """+1 if more is better, else −1."""
    return -1 if metric.endswith(("_loss", "_error")) else 1


def _count(Y: np.ndarray, predicted: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    hits = np.count_nonzero((Y == 1) & (predicted == 1), axis=axis)
    return hits, np.count_nonzero(predicted != Y, axis=axis)


def _f1(hits: np.ndarray, errors: np.ndarray) -> np.ndarray:
    return 2 * hits / np.maximum(2 * hits + errors, 1)
