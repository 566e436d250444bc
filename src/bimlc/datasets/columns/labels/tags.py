"""Read one column of tags as labels, and say what was assumed on the way."""

import re
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from bimlc.datasets.columns.categories import tag_names
from bimlc.datasets.columns.labels.answers import as_columns
from bimlc.datasets.columns.labels.doubts import combination_notices, fragment_notices
from bimlc.datasets.columns.labels.flags import Mark, mark_of, read_flags
from bimlc.datasets.columns.labels.matrix import SparseLabels
from bimlc.datasets.columns.labels.notations import USUAL_SEPARATORS, Tag, is_gap, split_tags
from bimlc.datasets.columns.labels.separators import SEPARATORS, find_separator
from bimlc.datasets.columns.labels.style import LabelStyle
from bimlc.datasets.columns.labels.tag_rules import RULES, TagColumn
from bimlc.datasets.columns.labels.unknown import NOT_AVAILABLE, NOTHING, untagged_tail
from bimlc.datasets.formats.raw_table import RawTable, caseless
from bimlc.datasets.formats.values import to_number

_CODES = re.compile(r"\d\s*[;|\n]\s*\w|\.\d+\s*,\s*\w|,\s*\w+\.\d|([A-Z]|^0)\d+\.\d")


def holds_tags(table: RawTable, column: int, unknown: str | None) -> bool:
    """As against one label's yes and no."""
    if table.declared.get(column) == "nested":
        return True
    codes, texts = table.coded(column)
    marks = np.array([mark_of(text, unknown) for text in texts])
    is_filled = np.array([not is_gap(text) for text in texts]) & (marks != Mark.UNKNOWN)
    if sorted(marks[is_filled]) in ([Mark.TICK], [Mark.CROSS], [Mark.YES, Mark.NO]):
        return False
    numbers = [to_number(text) if is_filled[code] else None for code, text in enumerate(texts)]
    if any(number % 1 > 0 for number in numbers if number is not None):
        # A measurement is to be reported as a wrong label. Codes come in lists, or look like 038.9.
        return any(map(_CODES.search, texts))
    bits = (-1, 1) if -1 in numbers and 0 not in numbers else (0, 1)
    is_bit = np.array([number in bits for number in numbers])
    # A 0/1 column with a few typing errors is not a list of tags.
    return is_bit[codes].sum() < 0.8 * is_filled[codes].sum()


def read_tags(table: RawTable, column: int, style: LabelStyle) -> SparseLabels:
    """The labels are in the order of their names."""
    codes, texts = table.coded(column)
    is_marked = np.array([marks_unknown(text, style) for text in texts])
    is_marked[-1] |= table.gaps_are_unknown and not texts[-1]
    found = split_cells(table, column, style, _separator(table, column, style))
    if columns := as_columns(table, column, found, is_marked, style):
        return read_flags(columns, style)
    tags = TagColumn(table, column, style, texts, found)
    for rule in RULES:
        rule(tags)

    subject = f"Column {table.names[column]!r}"
    name_lists = [[tag.name for tag in own] for own in tags.lists]
    names, positions = tag_names(table, column, chain(*name_lists))
    patterns = [sorted({positions[name] for name in listed}) for listed in name_lists]
    if style.tag_separator is None and style.separator_seen is None:
        table.notices += combination_notices(subject, names, max(map(len, patterns)) > 1)
    table.notices += fragment_notices(subject, names)
    labels = SparseLabels(_matrix(patterns, len(names))[codes], names)

    def sort_keys() -> list[np.ndarray]:
        cells = np.unique([caseless(text) for text in texts], return_inverse=True)[1]
        firsts = [positions[listed[0]] if listed else -1 for listed in name_lists]
        return [np.array(key)[codes] for key in (cells, firsts, list(map(len, patterns)))]

    if n_unknown := is_marked[codes].sum():
        table.notices.append(f"{subject}: the tags of {n_unknown:,} row(s) count as unknown.")
        labels.hide(is_marked[codes, None])
    if not style.empty_labels:
        is_empty = np.array(list(map(_is_empty, texts))) & ~is_marked
        labels.hide(untagged_tail(table, is_empty[codes], sort_keys)[:, None])
    return labels


def split_cells(table: RawTable, column: int, style: LabelStyle, between: str) -> list[list[Tag]]:
    """The tags of each of the column's texts."""
    codes, texts = table.coded(column)
    lists: list[list[Tag]] = []
    for code, text in enumerate(texts):
        try:
            is_unknown = marks_unknown(text, style)
            lists.append([] if is_unknown else split_tags(text, style.tag_separator, between))
        except ValueError as error:
            raise table.cell_error(codes == code, column, str(error)) from None
    return lists


def _separator(table: RawTable, column: int, style: LabelStyle) -> str:
    """As a pattern."""
    is_open = style.tag_separator is None and style.separator_seen is None
    if is_open and (name := find_separator(table.counts(column))):
        style.separator_seen = name
        table.notices.append(
            f"Column {table.names[column]!r}: only {name} separate tags, so other marks are "
            "part of them. --tag-separator overrules that."
        )
    return SEPARATORS[style.separator_seen].pattern if style.separator_seen else USUAL_SEPARATORS


def _is_empty(text: str) -> bool:
    """As against "[]" or "none", which someone has written."""
    return is_gap(text) and caseless(text) in NOTHING | NOT_AVAILABLE


def marks_unknown(text: str, style: LabelStyle) -> bool:
    if style.unknown is not None and caseless(text) == caseless(style.unknown):
        return True
    return text.strip() == "?" or (style.empty_labels == "unknown" and _is_empty(text))


def _matrix(patterns: list[list[int]], width: int) -> Any:
    indices = np.array([position for pattern in patterns for position in pattern], np.int32)
    starts = np.cumsum([0, *map(len, patterns)])
    return sparse.csr_array((np.ones_like(indices), indices, starts), (len(patterns), width))
