"""Find a table's label columns, and read them as a sparse 0/1 matrix."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from bimlc.datasets.formats.arff.mulan_xml import read_label_names
from bimlc.datasets.formats.limits import check_label_cells
from bimlc.datasets.formats.locations import format_suffix
from bimlc.datasets.formats.raw_table import NUMBERED, RawTable, some
from bimlc.datasets.formats.values import to_number
from bimlc.datasets.options import ReadOptions
from bimlc.errors import DatasetError

_HOW = "Give the labels as column names, a count of trailing columns, or a MULAN XML file."
_HOW_FOR_NPZ = "Give the labels' own .npz file, or name the pair like X_train.npz and Y_train.npz."


def find_label_columns(table: RawTable, options: ReadOptions, file: Path | None) -> list[int]:
    """In the table's order. `file` is the file of labels, if there is one."""
    width, count = len(table.names), options.label_count
    is_npz = isinstance(table.origin, Path) and format_suffix(table.origin) == ".npz"
    how = _HOW_FOR_NPZ if is_npz else _HOW
    if count is not None:
        if not 0 < count < width:
            message = f"{table.origin}: {count} of its {width} columns cannot be the labels. {how}"
            raise DatasetError(message)
        if count > 1 and options.header is False:
            table.notices.append(
                f"The labels are the last {count} columns. "
                f"For one column of tags, give its name, such as '{NUMBERED}{count}'."
            )
        return list(range(width - count, width))
    if file and format_suffix(file) != ".npz":
        names, remedy = read_label_names(file), f"Correct that name in {file}."
    elif file and not is_npz:
        raise DatasetError(
            f"{table.origin}: labels in {file} go only with features in a .npz file."
        )
    elif options.labels is not None and not file:
        names, remedy = options.label_names, how
    elif table.label_columns:
        if table.label_notice:
            table.notices.append(table.label_notice)
        return list(table.label_columns)
    else:
        names = []
    if not names:
        raise DatasetError(f"{table.origin}: which of {some(table.names)} are the labels? {how}")
    return sorted({table.require(name, remedy) for name in names})


def read_label_columns(table: RawTable) -> Any:
    """From a table of the label columns alone, which hold 0 and 1, or else 1 and -1."""
    if sparse.issparse(table.cells) and not table.levels and (table.cells.data == 1).all():
        return table.cells.tocsc().astype(np.int32)
    check_label_cells(len(table.lines), len(table.names), table.origin)
    ones = []
    has_zero, first_minus = False, None
    for column in range(len(table.names)):
        values = _values(table, column)
        if (is_bad := (values != 0) & (np.abs(values) != 1)).any():
            problem = "A label must be 0 or 1. Correct the cell, or check which columns are labels."
            raise table.cell_error(is_bad, column, problem)
        has_zero = has_zero or bool((values == 0).any())
        if first_minus is None and (values == -1).any():
            first_minus = column
        ones.append(np.flatnonzero(values == 1).astype(np.int32))
    if has_zero and first_minus is not None:
        problem = (
            "Other labels are 0, so either of the two may mean unknown. "
            "Write all the labels as 0 and 1, or all as 1 and -1."
        )
        raise table.cell_error(_values(table, first_minus) == -1, first_minus, problem)
    rows, starts = np.concatenate(ones), np.cumsum([0, *map(len, ones)], dtype=np.int32)
    return sparse.csc_array((np.ones_like(rows), rows, starts), table.cells.shape)


def _values(table: RawTable, column: int) -> np.ndarray:
    if column not in table.levels:
        return table.column(column)
    codes, texts = table.coded(column)
    return np.array([to_number(text, decimal_comma=True) for text in texts], float)[codes]
