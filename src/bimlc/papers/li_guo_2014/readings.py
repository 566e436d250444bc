"""Whether the printed Hamming losses are some other measure of our models' errors."""

import json
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from bimlc.papers.li_guo_2014.printed import li_guo
from bimlc.reporting.document import Part, Row, Table
from bimlc.reporting.wording import listed
from bimlc.studies.results.results import Results

_WITHIN = 0.25
_FEWEST_FIGURES = 10  # with fewer, some reading fits by chance


class Shares(NamedTuple):
    """Of all entries in a fold's label matrix, for each fold."""

    hits: np.ndarray
    false_alarms: np.ndarray
    misses: np.ndarray

    @property
    def errors(self) -> np.ndarray:
        return self.false_alarms + self.misses

    @property
    def positives(self) -> np.ndarray:
        return self.hits + self.misses


_READINGS: dict[str, Callable[[Shares], np.ndarray]] = {
    "errors over all entries (the usual)": lambda s: s.errors,
    "half of that": lambda s: s.errors / 2,
    "its square": lambda s: s.errors**2,
    "false positives over all entries": lambda s: s.false_alarms,
    "false negatives over all entries": lambda s: s.misses,
    "false positives over the negatives": lambda s: s.false_alarms / (1 - s.positives),
    "false negatives over the positives": lambda s: s.misses / s.positives,
    "the mean of those two": lambda s: (
        (s.false_alarms / (1 - s.positives) + s.misses / s.positives) / 2
    ),
    "errors over the positives": lambda s: s.errors / s.positives,
    "errors over the negatives": lambda s: s.errors / (1 - s.positives),
    "errors over the true or predicted positives": lambda s: s.errors / (s.errors + s.hits),
}


def other_readings(results: Results) -> Part:
    paper = li_guo()
    measured = {
        (dataset, method): shares_of(results, dataset, method)
        for dataset, method in product(paper.datasets, paper.printed["scores"]["hamming_loss"])
        if len(results.values(dataset, method, "hamming_loss"))
    }
    if len(measured) < _FEWEST_FIGURES:
        return Part()
    datasets = np.array([dataset for dataset, _ in measured])
    printed = np.array([paper.printed_mean(*place, "hamming_loss") for place in measured])
    near = {
        name: np.abs([reading(s).mean() for s in measured.values()] / printed - 1) <= _WITHIN
        for name, reading in _READINGS.items()
    }
    columns = list(dict.fromkeys(datasets))
    rows: list[Row] = [
        [name, *(str(hit[datasets == d].sum()) for d in columns), f"{hit.sum()} of {len(hit)}"]
        for name, hit in near.items()
    ]
    table = Table(
        "readings",
        "Other readings of the printed Hamming losses",
        ["Reading", *columns, "All"],
        rows,
        f"How many of the figures in Tables 2 and 5 lie within {100 * _WITHIN:.0f} % of that "
        "measure of our models, as Hamming loss selected them. A reading fits if all do.",
    )
    best = max(near, key=lambda name: near[name].sum())
    if fitting := [name for name, hit in near.items() if hit.all()]:
        finding = f"The printed Hamming losses fit our models if read as {listed(fitting)}."
    else:
        finding = (
            f"None of {len(near)} readings of Hamming loss fits the printed figures. The nearest, "
            f"{best}, brings {near[best].sum()} of {len(printed)} within {100 * _WITHIN:.0f} %."
        )
    return Part([finding], tables=[table])


def shares_of(results: Results, dataset: str, method: str) -> Shares:
    """From the errors, the true positives and the predicted ones, which the results all record."""
    data, fits = results.about.datasets[dataset], results.fits
    place = [dataset, method, "", results.shown_selector(dataset, method, "hamming_loss")]
    own = fits[(fits[["dataset", "method", "setting", "selected_by"]] == place).all(axis=1)]
    facts = map(json.loads, own.sort_values("fold")["diagnostics"])
    predicted = np.array([fact["predicted_labels"] for fact in facts]) / data.labels
    errors = results.values(dataset, method, "hamming_loss")
    true = np.array(data.positive_shares[: len(errors)])
    hits = (true + predicted - errors) / 2
    return Shares(hits, predicted - hits, true - hits)
