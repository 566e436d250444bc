"""LIBSVM's multi-label format, with or without the extreme-classification header."""

import re
from array import array
from pathlib import Path

import numpy as np

from bimlc.datasets.formats.limits import MAX_COLUMNS, check_columns
from bimlc.datasets.formats.opening import open_text
from bimlc.datasets.formats.raw_table import RawTable
from bimlc.datasets.formats.rows import SparseRows
from bimlc.errors import DatasetError

_HEADER = re.compile(r"\s*(\d+)\s+(\d+)\s+(\d+)\s*")
_FIRST_LABEL = MAX_COLUMNS + 1  # its column, until the number of features is known


def read_libsvm(path: Path) -> RawTable:
    rows, lines = SparseRows(), array("q")
    header: list[int] = []
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
            content, place = line.partition("#")[0], f"{path}, line {number}"
            if not lines and not header and (sizes := _HEADER.fullmatch(content)):
                header = [int(size) for size in sizes.groups()]
                check_columns(header[1] + header[2], place)
            # A lone space is how a row without labels and features is written.
            elif content.strip() or line.rstrip("\r\n") == " ":
                _add_row(content, rows, header, place)
                lines.append(number)
    if header and header[0] != len(lines):
        raise DatasetError(
            f"{path}, line 1: the header promises {header[0]:,} rows, but {len(lines):,} follow. "
            "Correct it, or fetch the file again."
        )

    columns = rows.indices
    is_label = columns >= _FIRST_LABEL
    feature_ids = range(header[1]) if header else _span(columns[~is_label])
    label_ids = range(header[2]) if header else _span(columns[is_label] - _FIRST_LABEL)
    columns -= feature_ids.start
    columns[is_label] += feature_ids.stop - label_ids.start - _FIRST_LABEL
    names = [f"f{index}" for index in feature_ids] + [str(index) for index in label_ids]
    return RawTable(
        path,
        names,
        rows.matrix(len(names)),
        np.array(lines),
        label_columns=range(len(feature_ids), len(names)),
        omits_zero_columns=True,
    )


def _add_row(line: str, rows: SparseRows, header: list[int], place: str) -> None:
    tokens = line.replace(", ", ",").split()
    tags = tokens.pop(0).split(",") if tokens and ":" not in tokens[0] else []
    try:
        pairs = [token.split(":") for token in tokens]
        indices, label_ids = [int(index) for index, _ in pairs], sorted({int(tag) for tag in tags})
        last_feature, last_label = max(indices, default=-1), max(label_ids, default=-1)
        check_columns(max(last_feature, last_label), place)
        if header and (last_feature >= header[1] or last_label >= header[2]):
            raise ValueError("an index is beyond the sizes in the header")
        if label_ids and label_ids[0] < 0:
            raise ValueError("a label is negative")
        values = [float(value) for _, value in pairs] + [1.0] * len(label_ids)
        rows.add(indices + [_FIRST_LABEL + label for label in label_ids], values)
    except DatasetError:
        raise
    except ValueError as error:
        raise DatasetError(
            f"{place}: this row is damaged ({error}). Write it as: label,label index:value …"
        ) from None


def _span(indices: np.ndarray) -> range:
    """Numbering starts at 1 unless a 0 occurs."""
    return range(min(indices.min(), 1), indices.max() + 1) if len(indices) else range(0)
