"""Write identifiers, tags, 0/1 labels and scores for each row of a file."""

from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from bimlc.datasets.columns.features import is_positional, read_features, read_texts
from bimlc.datasets.columns.schema import is_named_like_an_identifier
from bimlc.datasets.dataset import Dataset, take_rows
from bimlc.datasets.formats.raw_table import RawTable, caseless, some
from bimlc.datasets.read import read_table
from bimlc.errors import DatasetError
from bimlc.evaluation.encoders import MedianImputer, encode
from bimlc.evaluation.training import labels_and_scores
from bimlc.files import replacing
from bimlc.fitted.model_file import SavedModel
from bimlc.plain_text import csv_text

_BATCH_ROWS = 5000


def label_file_rows(
    model: SavedModel, path: Path, kept: list[str], output: Path
) -> tuple[int, list[str]]:
    """Write a CSV file. Gives the number of rows, and notices for the user."""
    as_text = [*model.schema.categories, *model.schema.texts, *model.schema.identifiers, *kept]
    table = read_table(path, as_text)
    _require_same_width(table, model)
    identifiers = _identifiers(table, model, kept)
    with replacing(output) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_text([_header(list(identifiers), model.label_names)]))
        for *leading, row in zip(*identifiers.values(), _rows(model, table), strict=True):
            file.write(csv_text([[*leading, *row]]))
    return len(table.lines), [*table.notices, *_unseen_categories(table, model)]


def _rows(model: SavedModel, table: RawTable) -> Iterator[list[Any]]:
    fills_gaps = any(isinstance(encoder, MedianImputer) for encoder in model.encoders)
    X = read_features(table, model.schema, allow_missing=fills_gaps)
    data = Dataset(X, np.empty((X.shape[0], 0)), [], [], read_texts(table, model.schema))
    for rows in gen_batches(X.shape[0], _BATCH_ROWS):
        features = encode(model.encoders, take_rows(data, np.arange(rows.start, rows.stop)))
        predicted, scores = labels_and_scores(model.estimator, features, len(model.label_names))
        if model.thresholds is not None:
            scores = scores - model.thresholds
            predicted = (scores > 0).astype(np.int8)
        for labels, values in zip(predicted.tolist(), scores.tolist(), strict=True):
            tags = ";".join(compress(model.label_names, labels))
            yield [tags, *labels, *(f"{value:.6g}" for value in values)]


def _require_same_width(table: RawTable, model: SavedModel) -> None:
    """Columns without names can be matched only if there are as many."""
    features, found = model.schema.features, sum(map(is_positional, table.names))
    is_nameless = features and all(map(is_positional, features)) and table.label_columns is not None
    if is_nameless and not table.omits_zero_columns and found > len(features):
        raise DatasetError(
            f"{table.path}: it has {found} features, but the model was trained on {len(features)}."
        )


def _identifiers(table: RawTable, model: SavedModel, kept: list[str]) -> dict[str, list[str]]:
    """The columns that identify the rows or, failing those, the rows' numbers."""
    known = set(map(caseless, model.schema.identifiers))
    asked = {table.require(name, "Correct --keep.") for name in kept}
    columns = {
        name: table.texts(j)
        for j, name in enumerate(table.names)
        if j in asked or caseless(name) in known or is_named_like_an_identifier(name)
    }
    return columns or {"row": [str(number + 1) for number in range(len(table.lines))]}


def _unseen_categories(table: RawTable, model: SavedModel) -> Iterator[str]:
    for name, categories in model.schema.categories.items():
        values = set(map(caseless, table.texts(table.require(name, ""))))
        if unseen := sorted(values - {*categories, "", "?"}):
            yield f"Column {name!r}: {some(unseen)} did not occur in training, and counts as a gap."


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
