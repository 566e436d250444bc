"""Compare methods: over the splits of one data set, and over data sets."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import special  # scipy.stats would double the time that a small report takes

LEVEL = 0.05


class Difference(NamedTuple):
    mean: float
    low: float  # of the 95 % interval
    high: float
    p_value: float


def paired_difference(differences: np.ndarray, test_share: float) -> Difference:
    """Nadeau & Bengio's t-test, which allows for the overlap of the training sets.

    The variance of the mean of k differences is s²(1/k + test rows/training rows).
    """
    k, mean = len(differences), float(differences.mean())
    if k < 2:
        return Difference(mean, -np.inf, np.inf, 1.0)
    error = float(_standard_error(differences, test_share))
    if error == 0:
        return Difference(mean, mean, mean, float(mean == 0))
    margin = float(interval_margin(differences, test_share))
    p_value = 2 * float(special.stdtr(k - 1, -abs(mean) / error))
    return Difference(mean, mean - margin, mean + margin, p_value)


def interval_margin(differences: np.ndarray, test_share: float) -> np.ndarray:
    """Half the width of that test's interval, for the differences along the last axis."""
    quantile = special.stdtrit(differences.shape[-1] - 1, 1 - LEVEL / 2)
    return quantile * _standard_error(differences, test_share)


def _standard_error(differences: np.ndarray, test_share: float) -> np.ndarray:
    k = differences.shape[-1]
    return differences.std(axis=-1, ddof=1) * np.sqrt(1 / k + test_share / (1 - test_share))


def holm(p_values: list[float]) -> list[float]:
    """Holm's adjusted p-values, in the given order."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted.tolist()


def ranks(merits: np.ndarray) -> np.ndarray:
    """Each row's ranks, 1 for the highest merit. Ties share a rank, and NaN comes last."""
    merits = np.where(np.isnan(merits), -np.inf, merits)
    own, others = merits[:, :, None], merits[:, None, :]
    return (others > own).sum(axis=2) + ((others == own).sum(axis=2) + 1) / 2


def friedman_p_value(ranked: np.ndarray) -> float:
    """Whether three methods or more (columns) differ at all over the data sets (rows)."""
    centred, freedom = ranked - ranked.mean(), ranked.shape[1] - 1
    if not centred.any():
        return 1.0
    statistic = freedom * np.sum(centred.sum(axis=0) ** 2) / np.sum(centred**2)  # allows for ties
    return float(special.chdtrc(freedom, statistic))


def rank_pair_p_values(ranked: np.ndarray) -> dict[tuple[int, int], float]:
    """Holm-adjusted tests of each pair's mean ranks, with z as in Demšar (2006)."""
    mean, pairs = ranked.mean(axis=0), list(combinations(range(ranked.shape[1]), 2))
    z = np.array([abs(mean[a] - mean[b]) for a, b in pairs]) / _rank_error(ranked)
    return dict(zip(pairs, holm((2 * special.ndtr(-z)).tolist()), strict=True))


def critical_difference(ranked: np.ndarray) -> float:
    """The gap in mean rank from which the first step of Holm's procedure finds a difference."""
    n_pairs = ranked.shape[1] * (ranked.shape[1] - 1) / 2
    return -float(special.ndtri(LEVEL / n_pairs / 2)) * _rank_error(ranked)


def _rank_error(ranked: np.ndarray) -> float:
    n_datasets, n_methods = ranked.shape
    return float(np.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets)))
