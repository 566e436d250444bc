"""The tables of any study: its data, a ranking, and each metric against one method."""

import numpy as np

from bimlc.evaluation.metrics import direction
from bimlc.evaluation.statistics import LEVEL, Difference, holm, paired_difference, ranks
from bimlc.reporting.cells import best_of, method_notes, protocol_notes, score_cells, splits_phrase
from bimlc.reporting.document import Cell, Row, Table
from bimlc.reporting.results import TUNED, Results
from bimlc.reporting.wording import (
    listed,
    mean_and_deviation,
    metric_name,
    metric_title,
    percent,
    sentence_case,
    setting_phrase,
)

_MOST_WIDE_COLUMNS = 8
_RANKING_METRICS = 3


def advantage(
    results: Results, dataset: str, metric: str, own: np.ndarray, rival: np.ndarray
) -> Difference | None:
    """How much better `own` is, on the splits that both have."""
    if not (n_splits := min(len(own), len(rival))):
        return None
    differences = direction(metric) * (own[:n_splits] - rival[:n_splits])
    return paired_difference(differences, results.about["datasets"][dataset]["test_share"])


def method_ranks(results: Results, metric: str, setting: str) -> np.ndarray:
    """Of shape (data sets with a result, `results.methods(setting)`)."""
    means = results.means(results.methods(setting), metric, setting)
    return ranks(direction(metric) * means[~np.isnan(means).all(axis=1)].round(9))


def ranking(results: Results, setting: str) -> list[tuple[str, float]]:
    """Methods and their mean ranks by the study's `rank_by`, the best first."""
    ranked = method_ranks(results, results.study["rank_by"], setting)
    if not len(ranked):
        return []
    pairs = zip(results.methods(setting), ranked.mean(axis=0), strict=True)
    return sorted(pairs, key=lambda pair: pair[1])


def overall_winner(results: Results) -> tuple[str, str] | None:
    """The method and setting with the best mean by the study's `rank_by`."""
    metric = results.study["rank_by"]
    merits = {
        (method, setting): direction(metric) * results.means([method], metric, setting).mean()
        for setting in results.main_settings
        for method in results.methods(setting)
    }
    complete = [entrant for entrant, merit in merits.items() if not np.isnan(merit)]
    return max(complete, key=merits.__getitem__, default=None)


def data_table(results: Results) -> Table:
    rows: list[Row] = []
    notes = []
    for name, data in results.about["datasets"].items():
        features = str(data["features"]) + (" + text" if data["text_columns"] else "")
        sizes = [str(data["rows"]), features, str(data["labels"]), f"{data['cardinality']:.2f}"]
        rows.append([name, data["credit"], *sizes])
        notes += [f"{name}: {notice}" for notice in data["notices"]]
    header = ["Data set", "Source", "Rows", "Features", "Labels", "Cardinality"]
    caption = "As the methods see them. Cardinality is the mean number of labels in a row."
    return Table("data", "Data", header, rows, caption, notes, text_columns=2)


def ranking_table(results: Results, setting: str) -> Table:
    order, metrics = ranking(results, setting), results.study["metrics"][:_RANKING_METRICS]
    methods = [method for method, _ in order]
    if len(results.datasets) == 1:
        dataset = results.datasets[0]
        columns = [score_cells(results, dataset, methods, m, setting, False) for m in metrics]
        caption = f"In %, as mean ± standard deviation over {splits_phrase(results)}."
    else:
        columns = [_overall_means(results, methods, metric, setting) for metric in metrics]
        caption = "In %, as the mean over the data sets."
    rows: list[Row] = [
        [results.label(method), f"{rank:.2f}", *cells]
        for (method, rank), *cells in zip(order, *columns, strict=True)
    ]
    return Table(
        _file_name("ranking", setting),
        f"Ranking by {metric_name(results.study['rank_by'])}{setting_phrase(setting)}",
        ["Method", "Mean rank", *(sentence_case(metric_name(metric)) for metric in metrics)],
        rows,
        f"{caption} A method without a result on a data set ranks last there.",
        protocol_notes(results),
    )


def ranking_finding(results: Results, setting: str) -> str:
    metric, (winner, _), *rivals = results.study["rank_by"], *ranking(results, setting)
    opening = (
        f"{results.label(winner)} ranks first by {metric_name(metric)}{setting_phrase(setting)}"
    )
    if len(results.datasets) > 1:
        return f"{opening}, over {len(results.datasets)} data sets."
    dataset = results.datasets[0]
    opening += f", at {percent(results.mean(dataset, winner, metric, setting), metric)} %."
    if results.study["protocol"]["splits"] == "predefined":
        return f"{opening} One split cannot show whether its lead is significant."
    marks = _marks(results, metric, setting, winner)
    level = [results.label(m) for m, _ in rivals if marks.get((dataset, m)) == ""]
    if level:
        return f"{opening} Its lead over {listed(level)} is not significant."
    return f"{opening} Its lead over every other method is significant." if marks else opening


def comparison_table(results: Results, metric: str, setting: str, departures: list[str]) -> Table:
    methods, base = results.methods(setting), results.study["compare_to"]
    marks = _marks(results, metric, setting, base)
    brief = len(methods) > _MOST_WIDE_COLUMNS
    rows: list[Row] = []
    for dataset in results.datasets:
        cells = score_cells(results, dataset, methods, metric, setting, brief)
        marked = (
            Cell(f"{cell.text} {marks.get((dataset, method), '')}".strip(), cell.style)
            for method, cell in zip(methods, cells, strict=True)
        )
        rows.append([dataset, *marked])

    mean_ranks = method_ranks(results, metric, setting).mean(axis=0)
    footer: list[Row] = [["Mean rank", *(f"{rank:.2f}" for rank in mean_ranks)]]
    caption = f"Mean{'' if brief else ' ± standard deviation'} over {splits_phrase(results)}, "
    caption += "with the best in bold."
    if marks:
        footer.insert(0, ["Win/tie/loss", *(_tally(marks, method) for method in methods)])
        caption += (
            f" ▲ and ▼ mark a method that is significantly better or worse than "
            f"{results.label(base)}, and win/tie/loss counts them: Nadeau and Bengio's corrected "
            "paired t-test at the 5 % level, with Holm's correction over the table."
        )
    return Table(
        _file_name(metric.replace("_", "-"), setting),
        metric_title(metric, setting),
        ["Data set", *map(results.label, methods)],
        rows,
        caption,
        protocol_notes(results) + departures + method_notes(results, methods),
        footer,
        folded=metric not in results.study["metrics"][:_RANKING_METRICS],
    )


def sweeps_table(results: Results) -> Table:
    metrics = results.study["metrics"]
    swept = results.scores[~results.scores["setting"].isin(["", *results.main_settings])]
    rows: list[Row] = []
    for dataset, method, setting in (
        swept[["dataset", "method", "setting"]].drop_duplicates().values
    ):
        values = {metric: results.values(dataset, method, metric, setting) for metric in metrics}
        cells = (mean_and_deviation(v, metric) if len(v) else "" for metric, v in values.items())
        rows.append([dataset, results.label(method), setting, *cells])
    header = ["Data set", "Method", "Setting", *map(metric_title, metrics)]
    caption = "Mean ± standard deviation over the splits."
    return Table("sweeps", "Swept settings", header, rows, caption, text_columns=3, folded=True)


def _marks(results: Results, metric: str, setting: str, base: str) -> dict[tuple[str, str], str]:
    tests = {}
    for dataset in results.datasets:
        rival = results.values(dataset, base, metric, setting)
        for method in results.methods(setting):
            own = results.values(dataset, method, metric, setting)
            difference = advantage(results, dataset, metric, own, rival)
            if method != base and difference and np.isfinite(difference.low):
                tests[dataset, method] = difference
    adjusted = holm([difference.p_value for difference in tests.values()])
    return {
        cell: "" if p_value >= LEVEL else "▲" if difference.mean > 0 else "▼"
        for (cell, difference), p_value in zip(tests.items(), adjusted, strict=True)
    }


def _tally(marks: dict[tuple[str, str], str], method: str) -> str:
    own = [mark for (_, name), mark in marks.items() if name == method]
    return "/".join(str(own.count(mark)) for mark in ("▲", "", "▼")) if own else ""


def _overall_means(results: Results, methods: list[str], metric: str, setting: str) -> list[Cell]:
    means = results.means(methods, metric, setting).mean(axis=0).tolist()
    return [
        Cell("incomplete", "muted")
        if np.isnan(mean)
        else Cell(percent(mean, metric), "best" * best)
        for mean, best in zip(means, best_of(means, metric), strict=True)
    ]


def _file_name(stem: str, setting: str) -> str:
    return f"{stem}-tuned" if setting == TUNED else stem
