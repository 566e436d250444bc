"""Write identifiers, tags, 0/1 labels and scores for each row of a file."""

from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from bimlc.datasets.dataset import Dataset, take_rows
from bimlc.datasets.new_rows import NewRows, read_new_rows
from bimlc.datasets.options import ReadOptions
from bimlc.evaluation.encoders import MedianImputer, encode
from bimlc.evaluation.training import labels_and_scores
from bimlc.files import replacing
from bimlc.fitted.model_file import SavedModel
from bimlc.plain_text import csv_text

_BATCH_ROWS = 5000


def label_file_rows(
    model: SavedModel, path: Path, options: ReadOptions, kept: list[str], output: Path
) -> tuple[int, list[str]]:
    """Write a CSV file. Gives the number of rows, and notices for the user."""
    fills_gaps = any(isinstance(encoder, MedianImputer) for encoder in model.encoders)
    new = read_new_rows(path, model.schema, options, fills_gaps, kept)
    with replacing(output) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_text([_header(list(new.identifiers), model.label_names)]))
        for *leading, row in zip(*new.identifiers.values(), _rows(model, new), strict=True):
            file.write(csv_text([[*leading, *row]]))
    return new.X.shape[0], new.notices


def _rows(model: SavedModel, new: NewRows) -> Iterator[list[Any]]:
    n_rows = new.X.shape[0]
    data = Dataset(new.X, np.empty((n_rows, 0)), [], [], new.texts)
    for rows in gen_batches(n_rows, _BATCH_ROWS):
        features = encode(model.encoders, take_rows(data, np.arange(rows.start, rows.stop)))
        predicted, scores = labels_and_scores(model.estimator, features, len(model.label_names))
        if model.thresholds is not None:
            scores = scores - model.thresholds
            predicted = (scores > 0).astype(np.int8)
        for labels, values in zip(predicted.tolist(), scores.tolist(), strict=True):
            tags = ";".join(compress(model.label_names, labels))
            yield [tags, *labels, *(f"{value:.6g}" for value in values)]


def _header(identifiers: list[str], labels: list[str]) -> list[str]:
    """The labels keep their names; another column gives way, should one be named `tags`."""
    taken = set(labels)

    def free(name: str) -> str:
        while name in taken:
            name += "_"
        taken.add(name)
        return name

    leading = [free(name) for name in (*identifiers, "tags")]
    return [*leading, *labels, *(free(f"score:{name}") for name in labels)]
