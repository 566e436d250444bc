"""The cells and notes that all tables of scores share."""

import numpy as np

from bimlc.evaluation.metrics import direction
from bimlc.reporting.document import Cell
from bimlc.reporting.results import Results
from bimlc.reporting.wording import mean_and_deviation, percent

_BORROWED = "‡"


def score_cells(
    results: Results, dataset: str, methods: list[str], metric: str, setting: str, brief: bool
) -> list[Cell]:
    """Mean ± standard deviation for each method or, if `brief`, the mean alone."""
    means = [results.mean(dataset, method, metric, setting) for method in methods]
    cells = []
    for method, mean, is_best in zip(methods, means, best_of(means, metric), strict=True):
        if np.isnan(mean):
            hole = results.hole(dataset, method)
            cells.append(Cell(hole["kind"] if hole else "not run", "muted"))
            continue
        values = results.values(dataset, method, metric, setting)
        text = percent(mean, metric) if brief else mean_and_deviation(values, metric)
        mark = _BORROWED if [dataset, method] in results.about["borrowed"] else ""
        cells.append(Cell(text + mark, "best" if is_best else ""))
    return cells


def best_of(means: list[float], metric: str) -> list[bool]:
    merits = direction(metric) * np.array(means)
    return np.isclose(merits, np.nanmax([-np.inf, *merits]), rtol=0, atol=1e-9).tolist()


def method_notes(results: Results, methods: list[str]) -> list[str]:
    about = results.about
    notes = [
        f"{results.label(m)}: {note}" for m in methods if (note := about["methods"][m]["note"])
    ]
    if any(method in methods for _, method in about["borrowed"]):
        notes.append(f"{_BORROWED} From bimlc's reference results, on the same data and splits.")
    return notes


def protocol_notes(results: Results) -> list[str]:
    protocol = results.study["protocol"]
    above = protocol["sample_above"]
    steps = {
        f"A data set of over {above} rows is sampled to {protocol['sample_rows']}.": above,
        "Labels that are absent from a fold are dropped.": protocol["drop_absent_labels"],
        "Gaps are filled with the training rows' medians.": protocol["impute"],
        "Features are standardised on the training rows.": protocol["scale"],
    }
    taken = " ".join(step for step, is_taken in steps.items() if is_taken)
    return [taken] if taken else []


def splits_phrase(results: Results) -> str:
    scores, kind = results.scores, results.study["protocol"]["splits"]
    count = scores.loc[scores["setting"].isin(results.main_settings), "fold"].nunique()
    return {
        "folds": f"{count} folds",
        "stratified": f"{count} stratified folds",
        "repeated": f"the {count} random splits that all these methods have",
        "predefined": "the predefined split",
    }[kind]
