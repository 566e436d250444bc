"""What lies behind the scores: the selected parameters, convergence, time and provenance."""

import json
from collections import Counter

import numpy as np
import pandas as pd

from bimlc.evaluation.sparse_labels import not_available
from bimlc.reporting.document import Entry, Part, Row, Table
from bimlc.reporting.entries import COLLAPSED, pick_notes
from bimlc.reporting.wording import counted, listed
from bimlc.studies.results.results import Results

_NEARLY_ALL = 0.9


def diagnostic_tables(results: Results) -> list[Table]:
    tables = [
        _parameters(results),
        _convergence(results),
        _untried(results),
        _time(results),
        _provenance(results),
    ]
    return [table for table in tables if table.rows]


def holes_table(results: Results) -> Table:
    rows: list[Row] = [
        [
            hole.dataset,
            f"{results.label(hole.method)} {hole.setting or ''}".strip(),
            hole.kind,
            hole.reason,
        ]
        for hole in results.about.holes
    ]
    header = ["Data set", "Method", "State", "Reason"]
    caption = "A mean is shown only where every fold has finished."
    return Table("missing", "Missing results", header, rows, caption, text_columns=4, headline=True)


def collapse_part(results: Results) -> Part:
    rows: list[Row] = [
        [
            *(dataset, results.label(method), f"{results.metrics[metric].label} {setting}".strip()),
            *(str(fold), f"{held_out:.3g}", f"{refitted:.3g}"),
        ]
        for (dataset, method, setting, metric), collapses in results.collapsed.items()
        for fold, held_out, refitted in collapses
    ]
    if not rows:
        return Part()
    table = Table(
        "collapses",
        "Refits that predict far fewer labels",
        ["Data set", "Method", "Selected by", "Fold", "In validation", "Refitted"],
        rows,
        "Labels predicted for a row, on average. The selected parameters may not suit the larger "
        "training set, and then the score understates the method. Where many methods drop in one "
        "fold, its test rows are more likely the cause, as when it holds a large group of twins.",
        text_columns=3,
    )
    places = dict.fromkeys(f"{results.label(m)} on {d}" for d, m, *_ in results.collapsed)
    finding = (
        "Refitted to all training rows, some models predict under half as many labels as they did "
        f"in validation: {listed(places)}. The tables mark them with {COLLAPSED}"
    )
    return Part([finding + " where they show them."], diagnostics=[table])


def origins_part(results: Results) -> Part:
    """What a reader should know of the columns that were borrowed, picked or made elsewhere."""
    by_reason: dict[str, list[str]] = {}
    for method, reason in results.about.not_borrowed.items():
        by_reason.setdefault(reason, []).append(results.label(method))
    findings = [
        f"Fitted here, at least in part: {listed(m)}, since {r}." for r, m in by_reason.items()
    ]
    findings += pick_notes(results, list(results.about.methods))
    for method, fits in results.fits.groupby("method", sort=False):
        if results.about.methods[method].predictions:
            counts = [json.loads(facts)["predicted_labels"] for facts in fits["diagnostics"]]
            n_labels = [results.about.datasets[name].labels for name in fits["dataset"]]
            if np.mean(np.divide(counts, n_labels)) > _NEARLY_ALL:
                findings.append(
                    f"{results.label(method)} predicts nearly every label. If its scores are "
                    "probabilities, give it `threshold: 0.5`."
                )
    return Part(findings)


def availability_part(results: Results) -> Part:
    datasets = [name for name, data in results.about.datasets.items() if data.has_sparse_labels]
    reason = not_available(results.metrics[name] for name in results.study.metrics)
    return Part([f"On {listed(datasets)}, {reason}"] if datasets and reason else [])


def _parameters(results: Results) -> Table:
    fits = results.fits[results.fits["setting"].isin(results.main_settings)]
    rows: list[Row] = []
    grouping = ["dataset", "method", "setting", "selected_by"]
    for (dataset, method, setting, metric), group in fits.groupby(grouping, sort=False):
        chosen = pd.DataFrame(map(json.loads, group["params"]), dtype=object)
        edges = Counter(name for names in group["at_edge"] for name in names.split())
        if not chosen.empty:
            values = "; ".join(f"{name} = {_frequencies(chosen[name])}" for name in chosen)
            flags = ", ".join(f"{name} ({count}×)" for name, count in edges.items())
            selector = f"{results.metrics[metric].label if metric else metric} {setting}".strip()
            rows.append([dataset, results.label(method), selector, values, Entry(flags, "flag")])
    return Table(
        "parameters",
        "Selected parameters",
        ["Data set", "Method", "Selected by", "Values (folds)", "At the grid's edge"],
        rows,
        "A value is flagged if it is the least or the greatest of three or more on its grid: a "
        "wider grid might do better.",
        text_columns=5,
        folded=True,
    )


def _frequencies(values: pd.Series) -> str:
    counts = Counter(map(str, values)).most_common()
    return ", ".join(f"{value} ({count})" for value, count in counts)


def _convergence(results: Results) -> Table:
    rows: list[Row] = []
    for (dataset, method), group in results.fits.groupby(["dataset", "method"], sort=False):
        refits = group.drop_duplicates(["fold", "params", "diagnostics"])
        unconverged = sum(
            json.loads(text).get("converged") is False for text in refits["diagnostics"]
        )
        failed = group.drop_duplicates(["setting", "fold"])["failed_points"].max()
        if unconverged or failed:
            rows.append(
                [dataset, results.label(method), f"{unconverged} of {len(refits)}", str(failed)]
            )
    return Table(
        "convergence",
        "Unconverged fits and failed grid points",
        ["Data set", "Method", "Tested models that did not converge", "Failed points in a fold"],
        rows,
        "An unconverged fit stopped at its limit of iterations. For the bi-directional model, "
        "that limit is part of the protocol. fits.csv has each fit's diagnostics.",
        text_columns=2,
        folded=True,
    )


def _untried(results: Results) -> Table:
    rows: list[Row] = [
        [dataset, results.label(method), str(most)]
        for (dataset, method), most in results.untried_points.items()
    ]
    header = ["Data set", "Method", "Untried points in a fold"]
    caption = "The best of the grid points that were tried is used."
    title = "Grids that ran out of time"
    return Table("untried", title, header, rows, caption, text_columns=2, folded=True)


def _time(results: Results) -> Table:
    setting = results.main_settings[0]
    rows: list[Row] = []
    for method in results.methods(setting):
        seconds = [results.seconds(dataset, method, setting) for dataset in results.datasets]
        rows.append([results.label(method), *("" if np.isnan(s) else f"{s:.1f}" for s in seconds)])
    caption = "Seconds on one core for one split: the whole grid, the refits and the tests."
    return Table("time", "Time", ["Method", *results.datasets], rows, caption)


def _provenance(results: Results) -> Table:
    rows: list[Row] = [["Seed", str(results.study.protocol.seed)]]
    for name, values in results.about.provenance.items():
        rows.append([name, ", ".join(values)])
    for name, data in results.about.datasets.items():
        origin = (
            f", from {data.origin.path} (SHA-256 {data.origin.sha256[:16]}…)" if data.origin else ""
        )
        rows.append([name, f"content {data.content}, splits {data.splits}{origin}"])
    for name, method in results.about.methods.items():
        if method.files:
            rows.append([f"Digest of {results.label(name)}", method.digest])
            files = ", ".join(f"{file} ({found})" for file, found in method.files.items())
            rows.append([f"Files of {results.label(name)}", files])
    if borrowed := results.about.borrowed:
        rows.append(["From the reference results", counted(len(borrowed), "result")])
    caption = "The code and libraries that fitted the models, and digests of the data."
    return Table("provenance", "Provenance", ["Item", "Value"], rows, caption, text_columns=2)
