"""Write identifiers, tags, 0/1 labels, scores and probabilities for each row of a file."""

from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from bimlc.datasets.new_rows import NewRows
from bimlc.files import replacing
from bimlc.fitted.applying import answer_batches
from bimlc.fitted.decisions import Decision, required_probabilities
from bimlc.fitted.model_file import SavedModel
from bimlc.plain_text import csv_text


def write_labels(
    model: SavedModel, new: NewRows, decision: Decision, path: Path, with_probabilities: bool
) -> None:
    header = _header(list(new.identifiers), model.label_names, with_probabilities)
    rows = _rows(model, new, decision, with_probabilities)
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_text([header]))
        for *leading, row in zip(*new.identifiers.values(), rows, strict=True):
            file.write(csv_text([[*leading, *row]]))


def _rows(
    model: SavedModel, new: NewRows, decision: Decision, with_probabilities: bool
) -> Iterator[list[Any]]:
    for answers in answer_batches(model, new.as_dataset(), decision):
        numbers = answers.scores - (0 if model.thresholds is None else model.thresholds)
        if with_probabilities:
            numbers = np.hstack([numbers, required_probabilities(answers)])
        for labels, values in zip(answers.predicted.tolist(), numbers.tolist(), strict=True):
            tags = ";".join(compress(model.label_names, labels))
            yield [tags, *labels, *(f"{value:.6g}" for value in values)]


def _header(identifiers: list[str], labels: list[str], with_probabilities: bool) -> list[str]:
    """The labels keep their names; another column gives way, should one be named `tags`."""
    taken = set(labels)

    def free(name: str) -> str:
        while name in taken:
            name += "_"
        taken.add(name)
        return name

    leading = [free(name) for name in (*identifiers, "tags")]
    kinds = ("score", "probability") if with_probabilities else ("score",)
    return [*leading, *labels, *(free(f"{kind}:{name}") for kind in kinds for name in labels)]
