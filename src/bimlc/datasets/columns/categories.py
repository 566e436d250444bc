"""A column's categories, and how the values of later files are matched to them."""

from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal, InvalidOperation
from unicodedata import normalize

import numpy as np

from bimlc.datasets.formats.raw_table import RawTable, caseless, some, tidy
from bimlc.datasets.formats.values import COMMA_OR_THOUSANDS, is_number

_GAPS = ("", "?")


def list_categories(table: RawTable, column: int) -> list[str]:
    """In lower case, but for declared values that differ in nothing else."""
    categories, merged = [], []
    for key, spellings in sorted(by_caseless(table.coded(column)[1]).items()):
        if len(spellings) > 1 and table.declared.get(column) == "nominal":
            categories += spellings
        elif key not in _GAPS:
            categories.append(key)
            if len(spellings) > 1:
                merged.append(spellings)
    subject = f"Column {table.names[column]!r}: values"
    if merged:
        table.notices.append(case_notice(subject, merged))
    if column not in table.declared:
        table.notices += _lookalike_notices(subject, categories)
    return categories


def tag_names(
    table: RawTable, column: int, tags: Iterable[str]
) -> tuple[list[str], dict[str, int]]:
    """The names, each as it is first spelled, and each spelling's place among them."""
    subject = f"Column {table.names[column]!r}: tags"
    groups = by_caseless(tags)
    spellings = [groups[key] for key in sorted(groups)]
    if table.declared.get(column) == "nominal":
        spellings = [[name] for group in spellings for name in group]
    elif merged := [group for group in spellings if len(group) > 1]:
        table.notices.append(case_notice(subject, merged))
    names = [group[0] for group in spellings]
    table.notices += _lookalike_notices(subject, names)
    return names, {name: position for position, group in enumerate(spellings) for name in group}


def one_hot(table: RawTable, column: int, categories: list[str]) -> np.ndarray:
    """A value that is none of the categories sets no column, and the table gets a notice."""
    codes, texts = table.coded(column)
    positions = _positions(texts, categories)
    unseen = {caseless(texts[code]) for code in np.unique(codes) if positions[code] < 0}
    if unseen := unseen.difference(_GAPS):
        table.notices.append(
            f"Column {table.names[column]!r}: {some(sorted(unseen))} did not occur in training, "
            "and counts as a gap."
        )
    return (positions[codes, None] == np.arange(len(categories))).astype(float)


def by_caseless(texts: Iterable[str]) -> dict[str, list[str]]:
    """The spellings of each text, in the order in which they appear."""
    groups: dict[str, list[str]] = {}
    for text in dict.fromkeys(map(tidy, texts)):
        groups.setdefault(text.casefold(), []).append(text)
    return groups


def case_notice(subject: str, merged: list[list[str]]) -> str:
    return (
        f"{subject} that differ only in letter case count as one: {_examples(merged)}. "
        "Rename those that mean different things."
    )


def _lookalike_notices(subject: str, names: list[str]) -> list[str]:
    """For names that differ only in brackets, a last "." or ".0", or the width of letters."""
    groups: dict[str, list[str]] = {}
    for name in names:
        bare = normalize("NFKC", name).casefold().strip("()<>").removesuffix(".0").rstrip(".")
        groups.setdefault(bare, []).append(name)
    alike = [group for group in groups.values() if len(by_caseless(group)) > 1]
    return [f"{subject} that look alike are kept apart: {_examples(alike)}."] if alike else []


def _examples(groups: list[list[str]], most: int = 5) -> str:
    listed = "; ".join(" and ".join(map(repr, group)) for group in groups[:most])
    return f"{listed}; and {len(groups) - most:,} more" if len(groups) > most else listed


def _positions(texts: list[str], categories: list[str]) -> np.ndarray:
    """Each text's category, or -1. A looser likeness counts only where it leaves no choice."""
    positions = np.full(len(texts), -1)
    likenesses: tuple[Callable[[str], Hashable], ...] = (tidy, caseless, _as_number)
    for key in likenesses:
        alike: dict[Hashable, list[int]] = {}
        for position, category in enumerate(categories):
            alike.setdefault(key(category), []).append(position)
        for index in np.flatnonzero(positions < 0):
            if len(matches := alike.get(key(texts[index]), [])) == 1:
                positions[index] = matches[0]
    return positions


def _as_number(text: str) -> Decimal | str:
    """The same for 1, 1.0 and 01. A float would also merge long codes that differ."""
    text = caseless(text)
    if not is_number(text) or COMMA_OR_THOUSANDS.fullmatch(text):
        return text
    try:
        return Decimal(text.replace(",", "."))
    except InvalidOperation:
        return text
