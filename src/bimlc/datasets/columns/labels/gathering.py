"""Gather an example's tags into one cell, where they are spread over columns or over rows."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from bimlc.datasets.columns.labels.flags import Mark, mark_of
from bimlc.datasets.columns.labels.long_table import find_examples
from bimlc.datasets.columns.labels.matrix import SparseLabels
from bimlc.datasets.columns.labels.notations import USUAL_SEPARATORS, Tag, is_gap
from bimlc.datasets.columns.labels.separators import are_whole
from bimlc.datasets.columns.labels.style import LabelStyle
from bimlc.datasets.columns.labels.tags import holds_tags, marks_unknown, read_tags, split_cells
from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.formats.raw_table import RawTable, caseless, some
from bimlc.names import ColumnRole

Roles = Mapping[str, ColumnRole]
Cell = list[Tag] | None  # None where its tags are unknown


def are_tag_columns(table: RawTable, columns: list[int], style: LabelStyle) -> bool:
    """As against a column for each label. Several count if each has a place for one tag."""
    if len(columns) == 1:
        return style.tag_separator is not None or holds_tags(table, columns[0], style.unknown)
    if table.label_columns is not None or table.gaps_are_unknown or columns[0] not in table.levels:
        return False
    if not holds_tags(table, columns[0], style.unknown):
        return False
    texts = [_texts(table, column) for column in columns]
    counts = Counter(text for own in texts for text in own if text)
    n_marks = sum(n for text, n in counts.items() if mark_of(text, style.unknown) != Mark.WRONG)
    are_ticks = all(caseless(table.names[j]) in own for j, own in zip(columns, texts, strict=True))
    if are_ticks or n_marks >= counts.total() / 2:
        return False
    is_an_option_each = all(len(set(own) - {""}) <= 1 for own in texts)
    return _differ_in_each_row(texts) and (is_an_option_each or _are_filled_in_turn(texts))


def with_repeats(
    table: RawTable, columns: list[int], style: LabelStyle, others: Iterable[str]
) -> list[int]:
    """And the further columns of tags: Labels.1 after Labels, tag2 after tag1, and training's."""
    taken = {table.find(str(name)) for name in others} | set(columns)
    name, found = re.escape(table.names[columns[0]]), list(columns)
    stem = re.escape(_stem(table, columns[0]))
    for column, other in enumerate(table.names):
        if column in taken:
            continue
        # pandas and R number the repeats with points. But Q3.1 or tags_2 may be another matter.
        if other in style.more_tag_columns or re.fullmatch(rf"{name}((?<!\d)\.|\.\.\.)\d+", other):
            found.append(column)
        elif re.fullmatch(rf"{stem}[_. ]*\(?\d+\)?", other):
            texts = [_texts(table, j) for j in (*found, column)]
            if _differ_in_each_row(texts) and _are_filled_in_turn(texts):
                found.append(column)
    return found


def gather_tags(table: RawTable, columns: list[int], style: LabelStyle, roles: Roles) -> RawTable:
    """Into the first of the columns."""
    style.tag_column, *style.more_tag_columns = names = [table.names[j] for j in columns]
    if len(columns) > 1:
        table.notices.append(f"The columns {some(names)} together hold each row's tags.")
        parts = [_cells(table, column, style, least_rows=1) for column in columns]
        return _with_tags(table, columns[0], zip(*parts, strict=True))
    examples = find_examples(table, columns[0], style, roles)
    if examples is None:
        return table
    cells = _cells(table, columns[0], style, least_rows=2)
    if any(len(tags or ()) > 1 for tags in cells):
        return table
    table = examples.merge(table, style)
    return _with_tags(table, columns[0], ([cells[row] for row in rows] for rows in examples.rows))


def read_later_tags(
    table: RawTable, columns: list[int], schema: Schema
) -> tuple[RawTable, SparseLabels]:
    """The examples and the labels of a file that follows the training file."""
    used = {table.find(name) for name in schema.inputs}
    unused = [name for j, name in enumerate(table.names) if j not in used]
    # What the model does not use may differ among the rows of an example.
    roles: Roles = dict.fromkeys(unused, "ignore") if schema.example_column else {}
    columns = with_repeats(table, columns, schema, schema.inputs)
    table = gather_tags(table, columns, schema, roles)
    return table, read_tags(table, columns[0], schema)


def _stem(table: RawTable, column: int) -> str:
    """The tag of tag1. But where Q1 holds whole lists, Q2 is another question."""
    name = table.names[column]
    first = re.fullmatch(r"(.*?\D)[_. ]*\(?0*[01]\)?", name)
    if not first:
        return name
    counts = table.counts(column)
    n_lists = sum(n for text, n in counts.items() if re.search(rf"^\[|{USUAL_SEPARATORS}", text))
    return first[1] if n_lists < counts.total() / 10 else name


def _texts(table: RawTable, column: int) -> np.ndarray:
    codes, texts = table.coded(column)
    return np.array(["" if is_gap(text) else caseless(text) for text in texts], object)[codes]


def _differ_in_each_row(texts: list[np.ndarray]) -> bool:
    rows = ([text for text in row if text] for row in zip(*texts, strict=True))
    return sum(len(set(row)) < len(row) for row in rows) < len(texts[0]) / 20


def _are_filled_in_turn(texts: list[np.ndarray]) -> bool:
    """From the left, and from one stock of tags."""
    is_filled = np.array(texts) != ""
    later = set().union(*texts[1:]) - {""}
    return (is_filled[:-1] >= is_filled[1:]).all() and not (later and later.isdisjoint(texts[0]))


def _cells(table: RawTable, column: int, style: LabelStyle, least_rows: int) -> list[Cell]:
    """For each row. A comma may be part of a tag, if such cells have on average `least_rows`."""
    codes, texts = table.coded(column)
    counts = table.counts(column)
    with_comma = [count for text, count in counts.items() if "," in text]
    recur = sum(with_comma) >= least_rows * len(with_comma)
    is_whole = recur and are_whole(counts, counts_first_piece=False)
    between = r"[;|\n]" if is_whole else USUAL_SEPARATORS
    cells = [
        None if marks_unknown(text, style) and not is_gap(text) else tags
        for text, tags in zip(texts, split_cells(table, column, style, between), strict=True)
    ]
    if table.gaps_are_unknown and not texts[-1]:
        cells[-1] = None
    return [cells[code] for code in codes]


def _with_tags(table: RawTable, column: int, examples: Iterable[Iterable[Cell]]) -> RawTable:
    def text(cells: list[Cell]) -> str:
        if None in cells:
            return "?"
        tags = [tag for tags in cells for tag in tags or () if tag.weight != 0]
        names = [tag.name for tag in tags if tag.is_quoted or not is_gap(tag.name)]
        return json.dumps(names, ensure_ascii=False) if names else ""

    lists: dict[str, int] = {}
    codes = [lists.setdefault(text(list(cells)), len(lists)) for cells in examples]
    return table.with_lists(column, list(lists), np.array(codes))
