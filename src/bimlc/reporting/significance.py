"""Whether one method differs from another on a data set, by the test that the study names."""

from collections.abc import Callable

import numpy as np

from bimlc.evaluation.statistics import (
    LEVEL,
    Difference,
    bonferroni,
    holm,
    paired_difference,
    signed_rank_p_value,
)
from bimlc.studies.results.results import Results

BETTER, WORSE = "▲", "▼"

_TESTS = {
    "corrected-t": "Nadeau and Bengio's corrected t-test",
    "t": "paired t-test",
    "wilcoxon": "Wilcoxon's signed-rank test",
}
_CORRECTIONS: dict[str, tuple[str, Callable[[list[float]], list[float]]]] = {
    "holm": ("Holm's correction over the data sets", holm),
    "bonferroni": ("Bonferroni's correction over the data sets", bonferroni),
    "none": ("no correction", list),
}


def advantage(
    results: Results, dataset: str, metric: str, own: np.ndarray, rival: np.ndarray
) -> Difference | None:
    """How much better `own` is on the splits that both have, by the corrected t-test."""
    if not (n_splits := min(len(own), len(rival))):
        return None
    sign, test_share = results.metrics[metric].sign, results.about.datasets[dataset].test_share
    return paired_difference(sign * own[:n_splits], sign * rival[:n_splits], test_share)


def column_marks(
    results: Results,
    method: str,
    base: str,
    metric: str,
    setting: str,
    base_setting: str | None = None,
) -> dict[str, str]:
    """For each data set with two folds or more, how `method` stands to `base`.

    The correction runs over the data sets alone, so no other method changes a mark.
    """
    sign, test = results.metrics[metric].sign, results.study.tests.test
    base_setting = setting if base_setting is None else base_setting
    leads, p_values = {}, []
    for dataset in results.datasets:
        own = sign * results.values(dataset, method, metric, setting)
        rival = sign * results.values(dataset, base, metric, base_setting)
        if (n_splits := min(len(own), len(rival))) > 1:
            own, rival = own[:n_splits], rival[:n_splits]
            leads[dataset] = np.mean(own - rival)
            p_values.append(_p_value(test, own, rival, results.about.datasets[dataset].test_share))
    _, correct = _CORRECTIONS[results.study.tests.correction]
    return {
        dataset: "" if p_value >= LEVEL else BETTER if lead > 0 else WORSE
        for (dataset, lead), p_value in zip(leads.items(), correct(p_values), strict=True)
    }


def tally(marks: dict[str, str]) -> str:
    found = list(marks.values())
    return "/".join(str(found.count(mark)) for mark in (BETTER, "", WORSE)) if found else ""


def named_test(results: Results) -> str:
    tests = results.study.tests
    return f"{_TESTS[tests.test]} at the 5 % level, with {_CORRECTIONS[tests.correction][0]}"


def _p_value(test: str, own: np.ndarray, rival: np.ndarray, test_share: float) -> float:
    if test == "wilcoxon":
        return signed_rank_p_value(own - rival)
    return paired_difference(own, rival, test_share if test == "corrected-t" else 0).p_value
