"""Decide what each feature column is: a number, a category, free text or an identifier."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from bimlc.datasets.columns.categories import list_categories
from bimlc.datasets.formats.raw_table import RawTable, caseless
from bimlc.datasets.formats.reading import is_named_like_an_identifier
from bimlc.datasets.formats.values import DATE, DECORATED_NUMBER, MISSING, is_prose, to_number
from bimlc.names import ColumnRole

_MOST_CATEGORIES = 1000


@dataclass
class Schema:
    """How a table's columns become features. A saved model keeps it, to read new rows alike."""

    features: list[str] = field(default_factory=list)  # numbers and categories, in order
    categories: dict[str, list[str]] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    identifiers: list[str] = field(default_factory=list)
    tag_column: str | None = None  # where the labels were tags
    tag_separator: str | None = None
    leaks: list[str] = field(default_factory=list)  # the columns that were left out as such
    n_rows: int = 0  # of training; 0 where the gaps were not counted, as in older models
    gaps: dict[str, int] = field(default_factory=dict)  # the empty rows of each column that has any


def infer_schema(
    table: RawTable, columns: Iterable[int], roles: Mapping[str, ColumnRole]
) -> Schema:
    """`roles` overrules the guesses. The table gets a notice for each column that is left out."""
    given = {table.require(str(name), "Correct that name."): role for name, role in roles.items()}
    schema = Schema()
    for column in columns:
        name = table.names[column]
        role, reason = (given[column], "as asked") if column in given else _guess(table, column)
        if role in ("number", "category"):
            schema.features.append(name)
        if role == "category":
            schema.categories[name] = list_categories(table, column)
        elif role == "text":
            schema.texts.append(name)
        elif role == "id":
            schema.identifiers.append(name)
        if role in ("id", "ignore"):
            table.notices.append(f"Column {name!r} is not a feature: {reason}.")
    return schema


def _guess(table: RawTable, column: int) -> tuple[ColumnRole, str]:
    """A role, and the reason for it if the column is left out."""
    name, declared = table.names[column], table.declared.get(column)
    if column in table.roles:
        return table.roles[column], "it identifies the rows"
    if declared == "nested":
        return "ignore", "it holds lists or records; give each value a column to use them"
    is_numeric = column not in table.levels or table.levels[column] == ["0", "1"]
    if is_numeric and not is_named_like_an_identifier(name):
        return "number", ""
    codes, texts = table.coded(column)
    counts = np.bincount(codes, minlength=len(texts))
    seen: dict[str, int] = {}
    for text, count in zip(map(caseless, texts), counts, strict=True):
        if count and text not in MISSING:
            seen[text] = seen.get(text, 0) + count
    n_filled = sum(seen.values())

    def share(matching: Iterable[object]) -> float:
        return np.dot(list(map(bool, matching)), list(seen.values())) / n_filled

    if not seen:
        return "number", ""
    all_differ = len(seen) == n_filled
    if all_differ and is_named_like_an_identifier(name):
        return "id", "it identifies the rows"
    if declared == "date" or share(map(DATE.fullmatch, seen)) > 0.5:
        return "ignore", "it holds dates; turn them into numbers to use them"
    if declared == "nominal":
        levels = table.levels[column]
        differ_in_case = len(set(map(caseless, levels))) < len(levels)
        if set(map(to_number, levels)) <= {0, 1} and not differ_in_case:
            return "number", ""
    elif all(to_number(text) is not None for text in seen) or (
        share(map(DECORATED_NUMBER.fullmatch, seen)) > 0.5
    ):
        return "number", ""
    elif len(seen) > n_filled / 4 and share(map(is_prose, seen)) >= 0.5:
        return "text", ""
    if all_differ and (declared == "string" or n_filled >= 10):
        return "id", "it identifies the rows"
    if declared != "nominal" and len(seen) > min(_MOST_CATEGORIES, max(50, n_filled / 2)):
        return "ignore", f"it has {len(seen):,} different values"
    return "category", ""
