"""Compare methods: over the splits of one data set, and over data sets."""

from typing import NamedTuple

import numpy as np
from scipy import special  # scipy.stats would double the time that a small report takes

LEVEL = 0.05

_ROUNDING = 3e-7  # of the stored scores


class Difference(NamedTuple):
    mean: float
    low: float  # of the 95 % interval
    high: float
    p_value: float


def paired_difference(own: np.ndarray, rival: np.ndarray, test_share: float) -> Difference:
    """Nadeau & Bengio's t-test, which allows for the overlap of the training sets.

    The variance of the mean of k differences is s²(1/k + test rows/training rows). With a
    `test_share` of 0, it is the plain paired t-test.
    """
    differences = own - rival
    k, mean = len(differences), float(differences.mean())
    if k > 1 and not differences.any():
        return Difference(0, 0, 0, 1)
    noise = differences
    if np.ptp(differences) < _ROUNDING:
        # Equal differences say nothing of their noise. The scores' own spread may, from 3 folds.
        if k < 3 or np.ptp(own) < _ROUNDING:
            return Difference(mean, -np.inf, np.inf, min(2 * 0.5**k, 1))  # the sign test
        noise = own
    margin = float(interval_margin(noise, test_share))
    p_value = 2 * float(special.stdtr(k - 1, -abs(mean) / _standard_error(noise, test_share)))
    return Difference(mean, mean - margin, mean + margin, p_value)


def signed_rank_p_value(differences: np.ndarray) -> float:
    """Wilcoxon's test, two-sided. A difference of 0 is left out."""
    from scipy.stats import wilcoxon

    rounded = differences.round(9)
    return float(wilcoxon(rounded[rounded != 0]).pvalue) if np.count_nonzero(rounded) > 1 else 1.0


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


def bonferroni(p_values: list[float]) -> list[float]:
    return [min(p_value * len(p_values), 1) for p_value in p_values]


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


def nemenyi_difference(n_datasets: int, n_methods: int) -> float:
    """The gap in mean rank from which any two methods differ (Demšar 2006)."""
    from scipy.stats import studentized_range

    quantile = studentized_range.isf(LEVEL, n_methods, np.inf) / np.sqrt(2)
    return float(quantile) * _rank_error(n_datasets, n_methods)


def bonferroni_dunn_difference(n_datasets: int, n_methods: int) -> float:
    """The gap in mean rank from which a method differs from the one that all are held against."""
    return -float(special.ndtri(LEVEL / 2 / (n_methods - 1))) * _rank_error(n_datasets, n_methods)


def _rank_error(n_datasets: int, n_methods: int) -> float:
    return float(np.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets)))
