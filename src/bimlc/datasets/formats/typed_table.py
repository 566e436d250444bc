"""A table from columns of Python values, for the formats whose cells have types."""

import json
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bimlc.datasets.formats.raw_table import RawTable, tidy
from bimlc.datasets.formats.rows import Levels
from bimlc.datasets.formats.values import POINT_OR_THOUSANDS

NESTED = (list, tuple, set, frozenset, dict, np.ndarray)
_NUMBERS = {int, float, bool, type(None)}


class Column:
    """Collects numbers until another value comes, and from then on the codes of texts."""

    def __init__(self, name: str, keeps_spelling: bool = False) -> None:
        self.name = tidy(name)
        self.cells = array("d")
        self.levels = Levels() if keeps_spelling else None
        self.is_nested = False
        self.is_categorical = False  # as pandas' type of that name says

    def add_numbers(self, numbers: np.ndarray) -> None:
        self.cells.frombytes(numbers.astype(float, copy=False).tobytes())

    def add(self, values: Sequence[Any]) -> None:
        kinds = set(map(type, values))
        if self.levels is None:
            if kinds <= _NUMBERS:
                self.add_numbers(np.array(values, float))
                return
            values = [*self.cells, *values]
            self.cells, self.levels = array("d"), Levels()
        self.is_nested |= any(issubclass(kind, NESTED) for kind in kinds)
        self.cells.extend(self.levels[text] if text else np.nan for text in map(spell, values))


def typed_table(origin: Path | str, columns: list[Column], lines: np.ndarray) -> RawTable:
    """It empties the columns, for memory."""
    names = [column.name for column in columns]
    table = RawTable(origin, names, np.empty((len(lines), len(columns))), lines)
    for index, column in enumerate(columns):
        table.cells[:, index], column.cells = column.cells, array("d")
        if column.levels is not None:
            table.levels[index] = list(column.levels)
        elif column.is_categorical and not np.isin(table.column(index), (0, 1)).all():
            table.roles[index] = "category"
        if column.is_nested:
            table.declared[index] = "nested"
    return table


def spell(value: Any) -> str:
    """A value as text that reads back the same. A gap is empty."""
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        if value.is_integer() and abs(float(value)) < 2**53:
            return str(int(value))
        text = "" if np.isnan(value) else str(value)
        return f"{text}0" if POINT_OR_THOUSANDS.fullmatch(text) else text
    if isinstance(value, NESTED):
        return json.dumps(value, ensure_ascii=False, skipkeys=True, default=_as_json)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return sorted(value, key=str) if isinstance(value, set | frozenset) else spell(value)
