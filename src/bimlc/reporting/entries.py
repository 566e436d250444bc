"""The entries and notes that all tables of scores share."""

import numpy as np

from bimlc.evaluation.metrics.metric import Metric
from bimlc.reporting.document import Entry
from bimlc.reporting.wording import mean_and_deviation
from bimlc.studies.results.results import Results

_BORROWED = "‡"
COLLAPSED = "!"


def score_entries(
    results: Results, dataset: str, methods: list[str], metric: str, setting: str, brief: bool
) -> list[Entry]:
    """Mean ± standard deviation for each method or, if `brief`, the mean alone."""
    means = [results.mean(dataset, method, metric, setting) for method in methods]
    entries = []
    for method, mean, is_best in zip(
        methods, means, best_of(means, results.metrics[metric]), strict=True
    ):
        if np.isnan(mean):
            entries.append(Entry(_why_absent(results, dataset, method, setting), "muted"))
            continue
        values = results.values(dataset, method, metric, setting)
        text = (
            results.metrics[metric].text(mean)
            if brief
            else mean_and_deviation(values, results.metrics[metric])
        )
        mark = _BORROWED if (dataset, method) in results.about.borrowed else ""
        selector = results.shown_selector(dataset, method, metric, setting)
        if (dataset, method, setting, selector) in results.collapsed:
            mark += COLLAPSED
        entries.append(Entry(text + mark, "best" if is_best else ""))
    return entries


def _why_absent(results: Results, dataset: str, method: str, setting: str) -> str:
    if hole := results.about.hole(dataset, method):
        return hole.kind
    return "not run" if np.isnan(results.seconds(dataset, method, setting)) else "undefined"


def best_of(means: list[float], metric: Metric) -> list[bool]:
    merits = metric.sign * np.array(means)
    return np.isclose(merits, np.nanmax([-np.inf, *merits]), rtol=0, atol=1e-9).tolist()


def method_notes(results: Results, methods: list[str]) -> list[str]:
    about = results.about
    notes = [f"{results.label(m)}: {note}" for m in methods if (note := about.methods[m].note)]
    if any(method in methods for _, method in about.borrowed):
        notes.append(f"{_BORROWED} From bimlc's reference results, on the same data and splits.")
    if any(method in methods for _, method, *_ in results.collapsed):
        notes.append(
            f"{COLLAPSED} In some fold, the refitted model predicts under half as many labels as "
            "it did in validation."
        )
    return notes


def protocol_notes(results: Results) -> list[str]:
    protocol = results.study.protocol
    above = protocol.sample_above
    steps = {
        f"A data set of over {above} rows is sampled to {protocol.sample_rows}.": above,
        "Labels that are absent from a fold are dropped.": protocol.drop_absent_labels,
        "Gaps are filled with the training rows' medians.": protocol.impute,
        "Features are standardised on the training rows.": protocol.scale,
    }
    taken = " ".join(step for step, is_taken in steps.items() if is_taken)
    return [taken] if taken else []


def splits_phrase(results: Results) -> str:
    scores, kind = results.scores, results.study.protocol.splits
    count = scores.loc[scores["setting"].isin(results.main_settings), "fold"].nunique()
    return {
        "folds": f"{count} folds",
        "stratified": f"{count} stratified folds",
        "repeated": f"the {count} random splits that all these methods have",
        "predefined": "the predefined split",
    }[kind]
