"""Read the scores that another program wrote for one fold."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from bimlc.datasets.columns.features import read_features
from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.formats.known import read_table
from bimlc.datasets.formats.matlab import read_variables
from bimlc.datasets.formats.raw_table import some
from bimlc.datasets.formats.reading import Reading
from bimlc.datasets.options import ReadOptions
from bimlc.errors import DatasetError
from bimlc.plain_text import guard

Scores = tuple[np.ndarray, np.ndarray]  # the rows' numbers, and their scores in the labels' order

_ROW_NAMES = ("row", "rows", "test_rows")
_SHAPE = "It needs `row`, and `scores` with a column for each label."


def _read_csv(path: Path, labels: list[str]) -> Scores:
    if "row" in labels:
        raise DatasetError(f"{path}: a label is named 'row', as the rows' column is. Use .npz.")
    table = read_table(path, Reading(ReadOptions(header=True), number_columns=["row", *labels]))
    # `bimlc splits` guards a name that looks like a formula.
    names = ["row", *(name if table.find(name) is not None else guard(name) for name in labels)]
    for name in names:
        table.require(name, "It needs `row`, and a column of scores for each label.")
    values = read_features(table, Schema(features=names), allow_missing=True)
    return values[:, 0], values[:, 1:]


def _read_npz(path: Path, labels: list[str]) -> Scores:
    try:
        with np.load(path, allow_pickle=False) as archive:
            variables = dict(archive)
    except Exception as error:  # NumPy passes on whatever a damaged file raises
        raise DatasetError(
            f"{path} cannot be read ({error}). Write it with numpy.savez."
        ) from error
    return _from_variables(path, variables, labels)


def _read_mat(path: Path, labels: list[str]) -> Scores:
    return _from_variables(
        path, read_variables(path, [*_ROW_NAMES, "scores", *labels], "label_names"), labels
    )


def _from_variables(path: Path, variables: dict[str, Any], labels: list[str]) -> Scores:
    """The scores are one matrix, or else one vector for each label."""
    rows = next((np.ravel(variables[name]) for name in _ROW_NAMES if name in variables), None)
    if "scores" not in variables and set(labels) <= set(variables):
        vectors = [np.ravel(variables[name]) for name in labels]
        if len(set(map(len, vectors))) == 1:
            variables = {"scores": np.column_stack(vectors)}
    if rows is None or "scores" not in variables:
        raise DatasetError(f"{path} holds {some(variables) or 'nothing of use'}. {_SHAPE}")
    given = [str(name) for name in np.ravel(variables.get("label_names", labels))]
    if lacking := [name for name in labels if name not in given]:
        raise DatasetError(f"{path}: its label_names lack {some(lacking)}.")

    scores, shape = variables["scores"], (len(rows), len(given))
    scores = scores.toarray() if sparse.issparse(scores) else scores
    scores = scores[:, None] if scores.ndim == 1 else scores
    if scores.shape != shape and scores.T.shape == shape:  # MATLAB's custom is labels × rows
        scores = scores.T
    if scores.shape != shape or {scores.dtype.kind, rows.dtype.kind} - set("biuf"):
        raise DatasetError(
            f"{path}: `scores` is {scores.dtype} of shape {scores.shape}, but needs numbers for "
            f"{shape[0]} rows and {shape[1]} labels."
        )
    return rows, scores[:, [given.index(name) for name in labels]].astype(np.float64)


READERS: dict[str, Callable[[Path, list[str]], Scores]] = {
    "csv": _read_csv,
    "npz": _read_npz,
    "mat": _read_mat,
}
