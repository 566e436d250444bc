"""How the extended study's model stands against its targets, and what tuned thresholds add."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from bimlc.evaluation.metrics.table import METRICS, USUAL_METRICS
from bimlc.papers.li_guo_2014.printed import data_departures, li_guo
from bimlc.reporting.document import Part, Row, Table
from bimlc.reporting.ranks import method_ranks
from bimlc.reporting.wording import listed
from bimlc.studies.results.about import TUNED
from bimlc.studies.results.results import Results

_PLUS, _TREES = "bidirectional-plus", "extra-trees"
# This study has corel5k with MULAN's features.
_IN_THE_PAPER = {"corel5k": "corel5k-gist"} | {name: name for name in li_guo().datasets[1:]}


def report(results: Results) -> Part:
    part = Part(tables=[_threshold_gains(results)], departures=data_departures(results.datasets))
    datasets = [dataset for dataset in _IN_THE_PAPER if dataset in results.datasets]
    if not datasets or not {_PLUS, _TREES} <= set(results.methods(TUNED)):
        return part
    ratios = [
        results.seconds(d, _TREES, TUNED) / results.seconds(d, _PLUS, TUNED) for d in datasets
    ]
    findings = [
        f"On Li & Guo's data sets, the F1 of {results.label(_PLUS)} is at or above the printed one "
        f"of their model in {_cells_won(results, datasets, 'printed', USUAL_METRICS[1:])}. Its "
        "thresholds are tuned, and theirs were not.",
        "It is at or above tuned extra trees in "
        f"{_cells_won(results, datasets, _TREES, USUAL_METRICS)}. "
        f"The trees' grid takes {min(ratios):.1f} to {max(ratios):.1f} times as long.",
        _best_ranks(results, datasets),
    ]
    return Part(findings, tables=[_against_rivals(results, datasets)]) + part


def _cells_won(results: Results, datasets: list[str], rival: str, metrics: Sequence[str]) -> str:
    cells = list(product(datasets, metrics))
    leads = [
        results.metrics[m].sign * (_mean(results, d, _PLUS, m) - _mean(results, d, rival, m))
        for d, m in cells
    ]
    lost = [
        f"{d} {results.metrics[m].label}"
        for (d, m), lead in zip(cells, leads, strict=True)
        if not lead >= 0
    ]
    return f"{len(cells) - len(lost)} of {len(cells)} cells" + (
        f" (not {listed(lost)})" if lost else ""
    )


def _mean(results: Results, dataset: str, method: str, metric: str) -> float:
    if method == "printed":
        return li_guo().printed_mean(_IN_THE_PAPER[dataset], "bidirectional", metric)
    return round(results.mean(dataset, method, metric, TUNED), 9)


def _best_ranks(results: Results, datasets: list[str]) -> str:
    on_five = results.with_study(datasets=datasets)
    ranks = np.vstack([method_ranks(on_five, metric, TUNED) for metric in USUAL_METRICS]).mean(
        axis=0
    )
    methods = results.methods(TUNED)
    best = (f"{results.label(methods[j])} {ranks[j]:.2f}" for j in np.argsort(ranks)[:3])
    return (
        f"The best mean ranks over those {len(USUAL_METRICS) * len(datasets)} cells, among "
        f"{len(methods)} methods with tuned thresholds: {', '.join(best)}."
    )


def _against_rivals(results: Results, datasets: list[str]) -> Table:
    methods = [
        m for m in (_PLUS, "kernel-ridge", _TREES, "bidirectional") if m in results.methods(TUNED)
    ]
    rows: list[Row] = []
    for method in [*methods, "printed"]:
        label = "Li & Guo, as printed" if method == "printed" else results.label(method)
        cells = (
            " / ".join(METRICS[m].text(_mean(results, d, method, m)) for m in USUAL_METRICS)
            for d in datasets
        )
        rows.append([label, *cells])
    caption = (
        "Hamming loss / macro-F1 / micro-F1 in %. Thresholds are tuned for each metric, but in the "
        "printed row. corel5k and mirflickr have other features than in the paper, and the "
        "replication's audit questions the printed Hamming losses."
    )
    return Table(
        "targets", "On Li & Guo's data sets", ["Method", *datasets], rows, caption, headline=True
    )


def _threshold_gains(results: Results) -> Table:
    rows: list[Row] = []
    for method in results.methods(TUNED):
        cells = []
        for metric in USUAL_METRICS:
            pairs = np.hstack([results.means([method], metric, setting) for setting in ("", TUNED)])
            pairs = pairs[~np.isnan(pairs).any(axis=1)]
            cells.append(
                " → ".join(results.metrics[metric].text(v) for v in pairs.mean(axis=0))
                if len(pairs)
                else ""
            )
        rows.append([results.label(method), str(len(pairs)), *cells])
    return Table(
        "threshold-gains",
        "What tuned thresholds add",
        ["Method", "Data sets", *(METRICS[metric].label for metric in USUAL_METRICS)],
        rows,
        "Means in % over the data sets that a method finished: as it predicts → with thresholds "
        "and parameters chosen for that metric.",
    )
