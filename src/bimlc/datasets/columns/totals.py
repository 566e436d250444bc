"""Notice a last row that sums up the others, as spreadsheets and reports have."""

import re

import numpy as np
from scipy import sparse

from bimlc.datasets.columns.values import POINT_OR_THOUSANDS, is_number, to_number
from bimlc.datasets.formats.raw_table import RawTable, caseless

_SUMMARY_WORD = re.compile(
    r"((grand|sub|overall) ?)?"
    r"(totals?|totale|totaal|sum|summe|gesamt(summe|ergebnis)?|somme|suma|razem|итого|всего"
    r"|合计|总计|合計|average|mean):?"
)
_LEAST_TERMS = 3  # two numbers often add up to a third by chance


def notice_totals(table: RawTable) -> None:
    if sparse.issparse(table.cells) or table.label_columns is not None or len(table.lines) < 3:
        return
    columns = range(len(table.names))
    is_sum = [found for column in columns if (found := _is_sum(table, column)) is not None]
    if 2 * sum(is_sum) > len(is_sum) or any(_is_summary_word(table, j) for j in table.levels):
        table.notices.append(
            f"The last row, {table.unit} {table.lines[-1]}, looks like a total of the others, "
            "but it is read as data. If it is a total, remove it."
        )


def _last_text(table: RawTable, column: int) -> str:
    code = table.cells[-1, column]
    return "" if np.isnan(code) else table.levels[column][int(code)]


def _is_summary_word(table: RawTable, column: int) -> bool:
    values = table.column(column)
    is_word = _SUMMARY_WORD.fullmatch(caseless(_last_text(table, column)))
    return bool(is_word) and values[-1] not in values[:-1]


def _is_sum(table: RawTable, column: int) -> bool | None:
    """Whether the last number is the sum of those above, or None if the column cannot tell."""
    if column not in table.levels:
        return _ends_in_sum(table.column(column))
    if not is_number(_last_text(table, column)):
        return None
    codes, texts = table.coded(column)
    ungrouped = [
        text.replace(".", "") if POINT_OR_THOUSANDS.match(text) else text for text in texts
    ]
    readings = (
        np.array([to_number(text, decimal_comma=True) for text in spellings], float)[codes]
        for spellings in (texts, ungrouped)
    )
    first, second = map(_ends_in_sum, readings)
    return first or second


def _ends_in_sum(values: np.ndarray) -> bool | None:
    terms = values[:-1][np.isfinite(values[:-1]) & (values[:-1] != 0)]
    if len(terms) < _LEAST_TERMS or not np.isfinite(values[-1]) or values[-1] == 0:
        return None
    return bool(np.isclose(values[-1], terms.sum(), rtol=1e-3, atol=0))  # a sheet rounds its cells
