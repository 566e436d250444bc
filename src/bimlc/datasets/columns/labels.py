"""Find a table's label columns, and read them as a 0/1 matrix."""

import re
from collections.abc import Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path

import numpy as np

from bimlc.datasets.columns.values import MISSING, to_number
from bimlc.datasets.formats.arff import read_label_names
from bimlc.datasets.formats.limits import check_label_cells
from bimlc.datasets.formats.raw_table import RawTable, caseless, some, tidy
from bimlc.errors import DatasetError

Labels = str | PathLike[str] | Sequence[str] | int | None

_TAG_SEPARATOR = re.compile(r"[,;|\n]")
_HOW = "Give the labels as column names, a count of trailing columns, or a MULAN XML file."


def find_label_columns(table: RawTable, labels: Labels, xml: Path | None) -> list[int]:
    """In the file's order."""
    width = len(table.names)
    if isinstance(labels, Integral | int):
        if not 0 < int(labels) < width:
            message = f"{table.path}: {labels} of its {width} columns cannot be the labels. {_HOW}"
            raise DatasetError(message)
        return list(range(width - int(labels), width))
    if xml:
        names, remedy = read_label_names(xml), f"Correct that name in {xml}."
    elif labels is not None:
        names, remedy = [str(name) for name in as_names(labels)], _HOW
    elif table.label_columns:
        return list(table.label_columns)
    else:
        names = []
    if not names:
        raise DatasetError(f"{table.path}: which of {some(table.names)} are the labels? {_HOW}")
    return sorted({table.require(name, remedy) for name in names})


def as_names(labels: Labels) -> list[str]:
    if labels is None or isinstance(labels, Integral | int | PathLike):
        return []
    return [labels] if isinstance(labels, str) else list(labels)


def read_labels(table: RawTable) -> tuple[np.ndarray, list[str]]:
    """From a table of the label columns alone."""
    if len(table.names) == 1 and _holds_tags(table, 0):
        return _read_tags(table, 0)
    check_label_cells(table.cells.shape[0], len(table.names), table.path)
    Y = np.empty(table.cells.shape, np.int32, order="F")
    for column in range(Y.shape[1]):
        values = table.column(column)
        if column in table.levels:
            codes, texts = table.coded(column)
            values = np.array([to_number(text, decimal_comma=True) for text in texts], float)[codes]
        if (is_bad := (values != 0) & (values != 1)).any():
            problem = "A label must be 0 or 1. Correct the cell, or check which columns are labels."
            raise table.cell_error(is_bad, column, problem)
        Y[:, column] = values
    return Y, table.names


def _holds_tags(table: RawTable, column: int) -> bool:
    codes, texts = table.coded(column)
    numbers = [to_number(text) for text in texts]
    if any(number % 1 > 0 for number in numbers if number is not None):
        return False  # a measurement, to be reported as a wrong label
    is_bit = np.array([number in (0, 1) for number in numbers])[codes]
    is_gap = np.array([caseless(text) in MISSING for text in texts])[codes]
    # A 0/1 column with a few typing errors is not a list of tags.
    return is_bit.sum() < 0.8 * (~is_gap).sum()


def _read_tags(table: RawTable, column: int) -> tuple[np.ndarray, list[str]]:
    codes, texts = table.coded(column)
    if "?" in texts or table.declared.get(column):
        is_unknown = np.isnan(table.column(column)) & (column in table.declared)
        is_unknown |= np.array([text == "?" for text in texts])[codes]
        if is_unknown.any():
            problem = "Unknown labels are not the same as none. Fill them in, or remove the row."
            raise table.cell_error(is_unknown, column, problem)
    tag_lists = [_split_tags(text) for text in texts]
    spellings = {caseless(tag): tag for tags in reversed(tag_lists) for tag in tags}
    positions = {key: position for position, key in enumerate(sorted(spellings))}
    check_label_cells(len(codes), len(positions), table.path)
    patterns = np.zeros((len(texts), len(positions)), np.int32)
    for pattern, tags in zip(patterns, tag_lists, strict=True):
        pattern[[positions[caseless(tag)] for tag in tags]] = 1
    return patterns[codes], [spellings[key] for key in positions]


def _split_tags(text: str) -> list[str]:
    if text.startswith("[") and text.endswith("]"):  # a Python or JSON list
        return [tag.strip("'\"") for tag in _split_tags(text[1:-1])]
    return [tag for part in _TAG_SEPARATOR.split(text) if (tag := tidy(part))]
