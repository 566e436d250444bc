"""The figures of any study, and the tests over its data sets."""

import numpy as np

from bimlc.evaluation.statistics import (
    LEVEL,
    critical_difference,
    friedman_p_value,
    rank_pair_p_values,
)
from bimlc.reporting.comparison import method_ranks, ranking
from bimlc.reporting.document import Entry, Part, Plot, Row, Table
from bimlc.reporting.plots import looks, panels, plain_log_axis
from bimlc.reporting.wording import metric_title, setting_phrase
from bimlc.studies.results.results import Results

_FEWEST_DATASETS = 6  # for a test over data sets


def score_against_time(results: Results, setting: str) -> Plot:
    metric = results.study.rank_by
    methods = [method for method, _ in ranking(results, setting)]
    means = results.means(methods, metric, setting)
    complete = np.flatnonzero(~np.isnan(means[:, ~np.isnan(means).all(axis=0)]).any(axis=1))
    datasets = [results.datasets[i] for i in complete]
    figure, ((axes,),) = panels(1, 1, 7, max(3.2, 0.24 * len(methods)))
    for (method, look), scores in zip(looks(methods).items(), means[complete].T, strict=True):
        if len(scores) and not np.isnan(scores).any():
            seconds = np.mean([results.seconds(d, method, setting) for d in datasets])
            point = max(seconds, 0.01), results.metrics[metric].scale * scores.mean()
            axes.plot(*point, linestyle="", markersize=7, label=f" {results.label(method)}", **look)
    axes.set(
        xscale="log", xlabel="Seconds for one split", ylabel=metric_title(results.metrics[metric])
    )
    plain_log_axis(axes.xaxis)
    if axes.lines:
        figure.legend(loc="outside right upper")
    side = "Higher" if results.metrics[metric].sign > 0 else "Lower"
    caption = (
        f"{side} is better. The time is that of one core for the whole grid, the refits and the "
        f"tests. Means over the data sets that every method finished: {', '.join(datasets)}."
    )
    return Plot("score-and-time", f"Score against time{setting_phrase(setting)}", caption, figure)


def over_datasets(results: Results, setting: str) -> Part:
    """Mean ranks by every metric with Friedman's test, and the pairs by the main metric."""
    methods, main = results.methods(setting), results.study.rank_by
    ranked = {metric: method_ranks(results, metric, setting) for metric in results.study.metrics}
    ranked = {metric: ranks for metric, ranks in ranked.items() if len(ranks) >= _FEWEST_DATASETS}
    if main not in ranked or len(methods) < 3:
        return Part()
    pairs = rank_pair_p_values(ranked[main])
    return Part(
        tables=[_rank_table(results, setting, ranked), _pair_table(results, setting, pairs)],
        plots=[_critical_difference_plot(results, setting, ranked[main], pairs)],
    )


def _rank_table(results: Results, setting: str, ranked: dict[str, np.ndarray]) -> Table:
    methods, means = results.methods(setting), [ranks.mean(axis=0) for ranks in ranked.values()]
    rows: list[Row] = []
    for method, _ in ranking(results, setting):
        j = methods.index(method)
        entries = (
            Entry(f"{mean[j]:.1f}", "best" if mean[j] == mean.min() else "") for mean in means
        )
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


def _pair_table(results: Results, setting: str, pairs: dict[tuple[int, int], float]) -> Table:
    labels = [results.label(method) for method in results.methods(setting)]
    ordered = sorted(pairs.items(), key=lambda pair: pair[1])
    return Table(
        "rank-pairs",
        f"Pairs of mean ranks by {results.ranked_by.label}{setting_phrase(setting)}",
        ["Method", "Method", "Adjusted p"],
        [
            [labels[a], labels[b], Entry(f"{p:.2g}", "best" if p < LEVEL else "")]
            for (a, b), p in ordered
        ],
        "Tests of the difference in mean rank, with Holm's correction over all pairs.",
        text_columns=2,
        folded=True,
    )


def _critical_difference_plot(
    results: Results, setting: str, ranked: np.ndarray, pairs: dict[tuple[int, int], float]
) -> Plot:
    methods, mean = results.methods(setting), ranked.mean(axis=0)
    order, n = np.argsort(mean, kind="stable"), len(methods)
    groups = _level_groups(order.tolist(), pairs)
    half, top = (n + 1) // 2, 0.6 + 0.35 * len(groups)
    figure, ((axes,),) = panels(1, 1, 7.5, 1.2 + 0.22 * (half + top))
    for position, j in enumerate(order):
        is_left = position < half
        end, depth = (0.8, position) if is_left else (n + 0.2, n - 1 - position)
        axes.plot([mean[j], mean[j], end], [0, top + depth, top + depth], color="0.4", lw=0.8)
        text = f" {results.label(methods[j])} ({mean[j]:.1f}) "
        axes.text(end, top + depth, text, ha="right" if is_left else "left", va="center")
    for level, (first, last) in enumerate(groups):
        span = mean[order[first]] - 0.05, mean[order[last]] + 0.05
        axes.plot(span, [0.4 + 0.35 * level] * 2, color="#0072B2", lw=3)
    axes.set(xlim=(0.8, n + 0.2), ylim=(top + half, 0), yticks=[], xticks=range(1, n + 1))
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    metric = results.ranked_by.label
    caption = (
        f"Mean ranks by {metric} over {len(ranked)} data sets. A bar joins methods that do not "
        "differ significantly after Holm's correction; its first step needs a difference of "
        f"{critical_difference(ranked):.1f} ranks."
    )
    title = f"Critical differences{setting_phrase(setting)}"
    return Plot("critical-difference", title, caption, figure)


def _level_groups(order: list[int], pairs: dict[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The longest runs of positions in `order` whose ends do not differ."""
    groups: list[tuple[int, int]] = []
    for first, a in enumerate(order):
        level = [
            k for k, b in enumerate(order) if k > first and pairs[min(a, b), max(a, b)] >= LEVEL
        ]
        if level and (not groups or level[-1] > groups[-1][1]):
            groups.append((first, level[-1]))
    return groups
