"""Spread cells that say yes or no to each label into a column for each, as `read_flags` takes."""

from dataclasses import replace

import numpy as np

from bimlc.datasets.columns.categories import tag_names
from bimlc.datasets.columns.labels.flags import Mark, mark_of
from bimlc.datasets.columns.labels.notations import Tag, is_gap
from bimlc.datasets.columns.labels.style import LabelStyle
from bimlc.datasets.formats.limits import check_label_cells
from bimlc.datasets.formats.raw_table import RawTable, caseless
from bimlc.datasets.formats.values import to_number

_GAP_MARKS = Mark.UNKNOWN, Mark.EMPTY
_ANSWERS = ["0", "1", "", "?"]


def as_columns(
    table: RawTable,
    column: int,
    cells: list[list[Tag]],
    is_marked: np.ndarray,
    style: LabelStyle,
) -> RawTable | None:
    """None if the cells are lists of tags. There is a cell for each of the column's texts."""
    codes = table.coded(column)[0]
    filled = [tags for tags in cells if len(tags) > 1 or (tags and not is_gap(tags[0].name))]
    if _are_vectors(filled, style):
        names = [str(place) for place in range(len(filled[0]))]
        levels, answers = _by_place(cells, len(names), is_marked)
    elif _are_records_with_gaps(filled, len(filled) < len(np.unique(codes)), style):
        names, places = tag_names(table, column, (tag.name for tags in filled for tag in tags))
        check_label_cells(len(codes), len(names), table.origin)
        levels, answers = _ANSWERS, _by_name(cells, places, is_marked)
    else:
        return None
    return replace(
        table.select([]),
        names=names,
        cells=answers.astype(np.float32)[codes],
        levels=dict.fromkeys(range(len(names)), levels),
    )


def _are_vectors(cells: list[list[Tag]], style: LabelStyle) -> bool:
    """Like [0, 1, 1], with a place for each label."""
    if len(lengths := set(map(len, cells))) != 1 or lengths.pop() < 2:
        return False
    if any(tag.weight is not None for tag in cells[0]):
        return False
    names = {tag.name for tags in cells for tag in tags}
    if any(len(name) == 1 and name.isalpha() for name in names):  # y and n may be tags
        return False
    filled = [name for name in names if mark_of(name, style.unknown) not in _GAP_MARKS]
    return bool(filled) and set(map(to_number, filled)) <= {-1, 0, 1}


def _by_place(
    vectors: list[list[Tag]], width: int, is_marked: np.ndarray
) -> tuple[list[str], np.ndarray]:
    spelled = [
        [tag.name for tag in tags] if len(tags) == width else ["?" if marked else ""] * width
        for tags, marked in zip(vectors, is_marked, strict=True)
    ]
    levels, answers = np.unique(spelled, return_inverse=True)
    return levels.tolist(), answers


def _are_records_with_gaps(
    cells: list[list[Tag]], has_empty_cells: bool, style: LabelStyle
) -> bool:
    """Like {"red": 1, "big": 0}, where some leave a label out, or list it without an answer."""
    answers = {tag.weight for tags in cells for tag in tags}
    if not answers <= {0, 1, None} or answers <= {None}:
        return False
    listed = {frozenset(caseless(tag.name) for tag in tags) for tags in cells}
    if None in answers:  # unless every row has all options, to be listed is a yes
        return 1 in answers and len(listed) == 1 and len(cells[0]) > 1
    can_say_no = 0 in answers or style.empty_labels_seen == "unknown"
    return can_say_no and style.empty_labels != "absent" and (len(listed) > 1 or has_empty_cells)


def _by_name(records: list[list[Tag]], places: dict[str, int], is_marked: np.ndarray) -> np.ndarray:
    answers = np.full((len(records), max(places.values()) + 1), _ANSWERS.index(""), np.int8)
    for row, tags in zip(answers, records, strict=True):
        for tag in tags:
            if tag.weight is not None:
                row[places[tag.name]] = tag.weight
    answers[is_marked] = _ANSWERS.index("?")
    return answers
