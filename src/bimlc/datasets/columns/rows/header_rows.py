"""Find further rows of header under the names: a survey's questions, or units, or types."""

import re
from itertools import pairwise, starmap, takewhile

import numpy as np

from bimlc.datasets.formats.raw_table import RawTable, caseless
from bimlc.datasets.formats.reading import is_named_like_an_identifier
from bimlc.datasets.formats.values import (
    DATE,
    DECORATED_NUMBER,
    MISSING,
    is_prose,
    to_days,
    to_number,
    words,
)

_MOST_ROWS = 3
_LEAST_ROWS_BELOW = 2
_IMPORT_ID = re.compile(r"""\{\s*["']importid["']\s*:.*""")  # Qualtrics' last row of header
_TYPE = re.compile(
    r"(str(ing)?|text|u?int(eger)?|float|double|real|number|numeric|bool(ean)?|object|list|date"
    r"|(var)?char|category|nominal|continuous|discrete|class|meta)[\d() ]*|--+"
)
_QUESTION = re.compile(r"[?:]$|\? [-(]| - selected choice$")
_UNNAMED = re.compile(r"(\.+\d+|Unnamed: \d+)?")  # as we, R and pandas call such a column
_ANY_ANSWER = {"response", "open-ended response"}  # under a question with only one column
_SAMPLE = 1000


def header_rows(table: RawTable) -> list[int]:
    most = min(_MOST_ROWS, len(table.lines) - _LEAST_ROWS_BELOW)
    first_rows = [list(_cells(table, row).values()) for row in range(most)]
    if first_rows and _lists_options(table):
        n_rows, table.names = 1, list(table.names)
        for question in _questions(table.names):
            _spread(table, question)
    elif not (n_rows := _count_up_to_import_ids(first_rows)):
        # They hold no value, and the last of them shows that it is a header.
        n_rows = len(list(takewhile(lambda texts: not any(map(_is_value, texts)), first_rows)))
        while n_rows and not _is_header(table, n_rows - 1):
            n_rows -= 1
    if n_rows:
        places = " and ".join(f"{table.unit} {line}" for line in table.lines[:n_rows])
        table.notices.append(f"Skipped {places}, as more of the header.")
    return list(range(n_rows))


def _lists_options(table: RawTable) -> bool:
    """SurveyMonkey names only a question's first column, and writes its options underneath."""
    unnamed = [j for j, name in enumerate(table.names) if j and _UNNAMED.fullmatch(name)]
    has_options = bool(unnamed) and not np.isnan(table.cells[0, unnamed]).any()
    if not has_options and _ANY_ANSWER.isdisjoint(_cells(table, 0).values()):
        return False
    has_ids = is_named_like_an_identifier(name := table.names[0]) and not _UNNAMED.fullmatch(name)
    return has_ids and np.flatnonzero(np.isnan(table.column(0))).tolist() == [0]


def _questions(names: list[str]) -> list[range]:
    """The columns of each, of which only the first has a name."""
    firsts = [j for j, name in enumerate(names) if not j or not _UNNAMED.fullmatch(name)]
    return list(starmap(range, pairwise([*firsts, len(names)])))


def _spread(table: RawTable, question: range) -> None:
    """Name its further columns as R names the repeats of its first, and spell out its options.

    An export of numbers has an option's place in the list, where the other kind has its name.
    """
    for column in question[1:]:
        table.names[column] = f"{table.names[question[0]]}...{column + 1}"
    marks = (set(table.texts(column)[1:]) - {""} for column in question)
    if len(question) > 1 and all(own <= {str(place)} for place, own in enumerate(marks, 1)):
        cells = table.cells[:, question.start : question.stop]
        cells[:] = np.where(np.isnan(cells), np.nan, cells[0])


def _count_up_to_import_ids(rows: list[list[str]]) -> int:
    found = (count for count, texts in enumerate(rows, 1) if any(map(_IMPORT_ID.fullmatch, texts)))
    return next(found, 0)


def _cells(table: RawTable, row: int) -> dict[int, str]:
    """The filled ones, in lower case."""
    filled = np.flatnonzero(~np.isnan(table.cells[row])).tolist()
    texts = {column: caseless(table.text_at(row, column)) for column in filled}
    return {column: text for column, text in texts.items() if text not in MISSING}


def _is_value(text: str) -> bool:
    return (
        to_number(text) is not None
        or to_days(text) is not None
        or bool(DECORATED_NUMBER.fullmatch(text) or DATE.fullmatch(text))
    )


def _is_header(table: RawTable, row: int) -> bool:
    cells, start = _cells(table, row), row + 1
    if not cells or any(table.cells[row, j] in table.cells[start:, j] for j in cells):
        return False
    if len(cells) > 1 and all(
        _TYPE.fullmatch(text) or text == caseless(table.names[j]) for j, text in cells.items()
    ):
        return True
    below = {j: _texts_below(table, j, start) for j in cells}
    over_values = [j for j in cells if below[j] and all(map(_is_value, below[j]))]
    over_choices = [j for j in cells if j not in over_values and _is_foreign(cells[j], below[j])]
    # One word among numbers may be a slip, which is to be reported.
    if over_values and (len(over_values + over_choices) > 1 or len(cells) == 1):
        return len(cells) > 1 or not cells[over_values[0]][0].isalnum()  # as [kg] is written
    is_full = len(cells) == len(table.names) and len(table.lines) - start > _MOST_ROWS
    asks = any(_QUESTION.search(cells[j]) for j in over_values + over_choices)
    return (asks and is_full) or any(is_prose(cells[j]) for j in over_values)


def _texts_below(table: RawTable, column: int, start: int) -> list[str]:
    rows = range(start, min(start + _SAMPLE, len(table.lines)))
    texts = (caseless(table.text_at(row, column)) for row in rows)
    return [text for text in texts if text not in MISSING]


def _is_foreign(text: str, below: list[str]) -> bool:
    """Whether a few words fill the column, as tags and categories do, and it has others."""
    used = [word for value in below for word in words(value)]
    is_repetitive = 0 < len(set(used)) <= len(used) / 2
    own = set(words(text))
    return (
        is_repetitive and len(own.intersection(used)) < len(own) / 2 and "?" not in "".join(below)
    )
