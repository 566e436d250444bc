"""The tests over a study's data sets, as tables and diagrams."""

from itertools import combinations

import numpy as np

from bimlc.evaluation.statistics import (
    LEVEL,
    are_tied,
    friedman_p_value,
    holm,
    ranks,
    signed_rank_p_value,
)
from bimlc.reporting.document import Entry, Part, Row, Table
from bimlc.reporting.figures.diagrams import diagrams
from bimlc.reporting.ranks import method_ranks, ranking
from bimlc.reporting.significance import BETTER, WORSE
from bimlc.reporting.wording import setting_phrase
from bimlc.studies.results.results import Results

MethodPair = tuple[str, str]

_FEWEST_DATASETS = 3


def over_datasets(results: Results, setting: str) -> Part:
    """Mean ranks by every metric with Friedman's test, and the pairs by the main metric."""
    ranked = {metric: method_ranks(results, metric, setting) for metric in results.study.metrics}
    ranked = {metric: rows for metric, rows in ranked.items() if len(rows) >= _FEWEST_DATASETS}
    if results.study.rank_by not in ranked or len(results.methods(setting)) < 2:
        return Part()
    pairs = pair_p_values(results, setting)
    different = {frozenset(pair) for pair, p_value in pairs.items() if p_value < LEVEL}
    return Part(
        tables=[_rank_table(results, setting, ranked), _pair_table(results, setting, pairs)],
        plots=diagrams(results, setting, different),
    )


def leads(results: Results, pair: MethodPair, setting: str) -> dict[str, float]:
    """How far the first method's mean is ahead by `rank_by`, on each data set that both have."""
    means = results.ranked_by.sign * results.means(list(pair), results.study.rank_by, setting)
    own, rival = means.T
    gaps = zip(
        results.datasets, np.where(are_tied(own, rival), 0, own - rival).tolist(), strict=True
    )
    return {dataset: gap for dataset, gap in gaps if not np.isnan(gap)}


def pair_p_values(
    results: Results, setting: str, methods: list[str] | None = None
) -> dict[MethodPair, float]:
    """Wilcoxon's test with Holm's correction: against `compare_to`, or else of all pairs."""
    methods, own = methods or results.methods(setting), results.study.compare_to
    pairs = list(combinations(methods, 2))
    if own in methods:
        pairs = [(own, method) for method in methods if method != own]
    found = (np.array([*leads(results, pair, setting).values()]) for pair in pairs)
    return dict(zip(pairs, holm(list(map(signed_rank_p_value, found))), strict=True))


def marks_over_datasets(results: Results, setting: str, methods: list[str]) -> dict[str, str]:
    """For those methods that differ from `compare_to`, whether they are better or worse."""
    marks = {}
    for pair, p_value in pair_p_values(results, setting, methods).items():
        if p_value < LEVEL:
            gaps = np.array([gap for gap in leads(results, pair, setting).values() if gap])
            (by_size,) = ranks(-np.abs([gaps]))
            marks[pair[1]] = WORSE if np.sign(gaps) @ by_size > 0 else BETTER
    return marks


def least_p_value(results: Results, n_pairs: int) -> float:
    """The adjusted p of a method that wins on every data set."""
    return min(n_pairs * 2 * 0.5 ** len(results.datasets), 1)


def _rank_table(results: Results, setting: str, ranked: dict[str, np.ndarray]) -> Table:
    methods, means = results.methods(setting), [one.mean(axis=0) for one in ranked.values()]
    rows: list[Row] = []
    for method, _ in ranking(results, setting):
        j = methods.index(method)
        entries = (Entry(f"{m[j]:.1f}", "best" if m[j] == m.min() else "") for m in means)
        rows.append([results.label(method), *entries])
    return Table(
        "mean-ranks",
        f"Mean ranks{setting_phrase(setting)}",
        ["Method", *(results.metrics[metric].label for metric in ranked)],
        rows,
        "1 is best, and a method without a result on a data set ranks last there. A small p says "
        "that the methods do not all rank alike.",
        footer=[["Friedman's p", *(f"{friedman_p_value(r):.0e}" for r in ranked.values())]],
    )


def _pair_table(results: Results, setting: str, pairs: dict[MethodPair, float]) -> Table:
    rows: list[Row] = []
    for pair, p_value in sorted(pairs.items(), key=lambda entry: entry[1]):
        signs = np.sign([*leads(results, pair, setting).values()]).tolist()
        counts = "/".join(str(signs.count(sign)) for sign in (1, 0, -1))
        verdict = Entry(f"{p_value:.2g}", "best" if p_value < LEVEL else "")
        rows.append([*map(results.label, pair), counts, verdict])
    least = least_p_value(results, len(pairs))
    hopeless = f"With so few data sets for so many pairs, no p can be under {least:.2g}."
    return Table(
        "rank-pairs",
        f"Pairs over the data sets, by {results.ranked_by.label}{setting_phrase(setting)}",
        ["Method", "Against", "Ahead/level/behind", "Adjusted p"],
        rows,
        "Wilcoxon's signed-rank test on the means of the data sets that both methods finished, "
        "with Holm's correction over these pairs. The counts are the data sets on which the first "
        "method is ahead of the second, level with it and behind it.",
        [hopeless] if least >= LEVEL else [],
        text_columns=2,
        folded=results.study.compare_to not in results.methods(setting),
    )
