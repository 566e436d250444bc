"""Notice a last row that sums up the others, as spreadsheets and reports have."""

import re

import numpy as np
from scipy import sparse

from bimlc.datasets.formats.raw_table import RawTable, caseless
from bimlc.datasets.formats.values import POINT_OR_THOUSANDS, is_number, to_number

_SUMMARY_WORD = re.compile(
    r"((grand|sub|overall) ?)?"
    r"(totals?|totale|totaal|sum|summe|gesamt(summe|ergebnis)?|somme|suma|razem|итого|всего"
    r"|合计|总计|合計|average|mean):?"
)
_LAST_ROWS = 3  # a mean or a footnote may follow the total


def notice_totals(table: RawTable) -> None:
    if sparse.issparse(table.cells) or table.label_columns is not None:
        return
    for row in range(max(2, len(table.lines) - _LAST_ROWS), len(table.lines)):
        if _has_sums(table, row) or any(_is_summary_word(table, row, j) for j in table.levels):
            table.notices.append(
                f"Near the end, {table.unit} {table.lines[row]} looks like a total of the rows "
                "above, but it is read as data. If it is a total, remove it."
            )
            return


def _text(table: RawTable, row: int, column: int) -> str:
    code = table.cells[row, column]
    return "" if np.isnan(code) else table.levels[column][int(code)]


def _is_summary_word(table: RawTable, row: int, column: int) -> bool:
    is_word = _SUMMARY_WORD.fullmatch(caseless(_text(table, row, column)))
    return bool(is_word) and table.cells[row, column] not in table.cells[:row, column]


def _has_sums(table: RawTable, row: int) -> bool:
    """Whether most of the row's numbers are the sums of those above."""
    # Two numbers often add up to a third by chance, so that counts only in a row with gaps.
    least_terms = 2 if np.isnan(table.cells[row]).any() else 3
    is_sum = []
    for column in np.flatnonzero(np.isfinite(table.cells[row])).tolist():
        verdicts = [
            _ends_in_sum(values[: row + 1], least_terms) for values in _readings(table, row, column)
        ]
        if any(verdict is not None for verdict in verdicts):
            is_sum.append(any(verdicts))
    return 2 * sum(is_sum) > len(is_sum)


def _readings(table: RawTable, row: int, column: int) -> list[np.ndarray]:
    """The column's numbers, with 1.200 read both ways, if the row has a number there."""
    if column not in table.levels:
        return [table.column(column)]
    if not is_number(_text(table, row, column).replace(".", "")):
        return []
    codes, texts = table.coded(column)
    whole = [text.replace(".", "") if POINT_OR_THOUSANDS.match(text) else text for text in texts]
    return [
        np.array([to_number(text, decimal_comma=True) for text in spellings], float)[codes]
        for spellings in (texts, whole)
    ]


def _ends_in_sum(values: np.ndarray, least_terms: int) -> bool | None:
    """None if the numbers cannot tell."""
    above, last = values[:-1], float(values[-1])
    terms = above[np.isfinite(above) & (above != 0)]
    if len(terms) < least_terms or last == 0:
        return None
    return abs(last - float(terms.sum())) <= 1e-3 * abs(last) < np.inf  # a sheet rounds its cells
