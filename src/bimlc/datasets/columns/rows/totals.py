"""Find a first or last row that sums up the others, as spreadsheets and reports have."""

import re

import numpy as np

from bimlc.datasets.formats.raw_table import RawTable, caseless
from bimlc.datasets.formats.values import POINT_OR_THOUSANDS, is_number, to_number

_CAPTION = re.compile(
    r"((grand|sub|overall) ?)?"
    r"(totals?|totale|totaal|sum|summe|gesamt(summe|ergebnis)?|somme|suma|razem|итого|всего"
    r"|合计|总计|合計|(?P<also_a_value>average|mean))( ?\(.*\)|: .*|:)?"
)
_LAST_ROWS = 3  # a mean or a footnote may follow the total


def total_rows(table: RawTable) -> list[int]:
    """With the footnotes below them. A row that shows only one sign of a total stays."""
    n_rows, doubtful = len(table.lines), []
    for totals in _places(table):
        others = slice(int(totals[0] == 0), totals[-1] or n_rows)
        signs = min(_count_signs(table, row, others) for row in totals)
        below = range(others.stop + 1, n_rows)
        if signs >= 2 and all(_is_footnote(table, one) for one in below):
            lines = " and ".join(f"{table.unit} {line}" for line in table.lines[[*totals, *below]])
            table.notices.append(f"Left out {lines}, as a total of the other rows.")
            return [*totals, *below]
        doubtful += [table.lines[totals[0]]] if signs else []
    if doubtful:
        table.notices.append(
            f"{table.unit.capitalize()} {doubtful[0]} may be a total of the other rows, but it is "
            "read as data. If it is a total, remove it."
        )
    return []


def _places(table: RawTable) -> list[list[int]]:
    """Where totals may stand: at both ends, at the bottom, or at the top."""
    n_rows = len(table.lines)
    lasts = range(max(2, n_rows - _LAST_ROWS), n_rows)
    both = [
        [0, last]
        for last in lasts
        if last > 2 and any(sign(table, 0, slice(1, last)) for sign in (_caption, _is_bare))
    ]
    return both + [[last] for last in lasts] + [[0]] * (n_rows > 2)


def _count_signs(table: RawTable, row: int, others: slice) -> int:
    """A caption such as "Total", numbers that add up and, beside either, gaps."""
    caption = _caption(table, row, others)
    sums = _weight_of_sums(table, row, others, has_caption=bool(caption))
    signs = sums + bool(caption and (sums or not caption["also_a_value"]))
    return signs + _is_bare(table, row, others) if signs else 0


def _is_footnote(table: RawTable, row: int) -> bool:
    is_one_text = np.isfinite(table.cells[row]).sum() == len(_texts(table, row)) == 1
    return is_one_text or bool(_caption(table, row, slice(row)))


def _texts(table: RawTable, row: int) -> list[int]:
    """The columns in which the row has something other than a number or a gap."""
    return [
        j for j in table.levels if to_number(table.text_at(row, j).replace(".", ""), True) is None
    ]


def _caption(table: RawTable, row: int, others: slice) -> re.Match[str] | None:
    """In the row's first filled cell, and in no other row."""
    column = int(np.isfinite(table.cells[row]).argmax())
    caption = _CAPTION.fullmatch(caseless(table.text_at(row, column)))
    return (
        caption if caption and table.cells[row, column] not in table.cells[others, column] else None
    )


def _is_bare(table: RawTable, row: int, others: slice) -> bool:
    """Whether it has at most one text, and lacks a cell that most other rows have."""
    gaps = np.isnan(table.cells[row])
    is_usual = np.isnan(table.cells[others, gaps]).mean(axis=0) < 0.5
    return len(_texts(table, row)) <= 1 and bool(is_usual.any())


def _weight_of_sums(table: RawTable, row: int, others: slice, has_caption: bool) -> int:
    """1 if most of the row's numbers sum up the other rows, and 2 if beyond doubt."""
    weights = []
    for column in np.flatnonzero(np.isfinite(table.cells[row])).tolist():
        found = [
            _weight(values[others], values[row], has_caption)
            for values in _readings(table, row, column)
        ]
        if known := [weight for weight in found if weight is not None]:
            weights.append(max(known))
    return min(sum(weights), 2) if 2 * np.count_nonzero(weights) > len(weights) else 0


def _readings(table: RawTable, row: int, column: int) -> list[np.ndarray]:
    """The column's numbers, with 1.200 read both ways, if the row has a number there."""
    if column not in table.levels:
        return [table.column(column)]
    if not is_number(table.text_at(row, column).replace(".", "")):
        return []
    codes, texts = table.coded(column)
    whole = [text.replace(".", "") if POINT_OR_THOUSANDS.match(text) else text for text in texts]
    return [
        np.array([to_number(text, decimal_comma=True) for text in spellings], float)[codes]
        for spellings in ([texts] if whole == texts else [texts, whole])
    ]


def _weight(terms: np.ndarray, total: float, has_caption: bool) -> int | None:
    """For one column. None if its numbers cannot tell."""
    terms = terms[np.isfinite(terms)]
    n_terms = np.count_nonzero(terms)
    # Two numbers often add up to a third by chance.
    if n_terms < (2 if has_caption else 3) or total == 0 or not np.isfinite(total):
        return None
    # Numbers of both signs, such as labels of 1 and -1, often add up to one like them.
    excess = abs(total) / float(np.abs(terms).max())
    is_sum = abs(total - float(terms.sum())) <= 1e-3 * abs(total)  # a sheet rounds its cells
    if is_sum and excess > 1.01:
        return 2 if n_terms >= 5 and excess > 2.5 else 1
    is_mean = abs(total - float(terms.mean())) <= 0.01 * abs(total)
    return int(has_caption and abs(total) != 1 and (is_sum or is_mean))
