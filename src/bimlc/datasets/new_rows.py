"""Read the rows that a fitted model is to predict, as its training rows were read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from bimlc.datasets.columns.features import read_features, read_texts, require_same_width
from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.columns.totals import notice_totals
from bimlc.datasets.formats.known import PathOrFrame, read_table
from bimlc.datasets.formats.raw_table import RawTable, caseless
from bimlc.datasets.formats.reading import Reading, is_named_like_an_identifier
from bimlc.datasets.options import ReadOptions


@dataclass(frozen=True)
class NewRows:
    X: Any
    texts: dict[str, list[str]]
    identifiers: dict[str, list[str]]  # the columns that identify the rows, or else "row"
    notices: list[str]


def read_new_rows(
    source: PathOrFrame,
    schema: Schema,
    options: ReadOptions,
    allow_missing: bool,
    keep: Sequence[str] = (),
) -> NewRows:
    """`keep` names further columns that are to count as identifiers."""
    spelled = [*schema.categories, *schema.texts, *schema.identifiers, *keep]
    numbers = [name for name in schema.features if name not in schema.categories]
    table = read_table(source, Reading(options, spelled, numbers, keeps_empty_rows=True))
    with table.explaining_errors():
        require_same_width(table, schema)
        notice_totals(table)
        row_numbers = np.arange(1, len(table.lines) + 1)
        if numbers and not allow_missing and (is_empty := _empty_rows(table)).any():
            table.notices.append(
                f"Skipped {is_empty.sum():,} empty row(s), from {table.unit} "
                f"{table.lines[is_empty][0]} on. The other rows keep their numbers."
            )
            table = replace(table, cells=table.cells[~is_empty], lines=table.lines[~is_empty])
            row_numbers = row_numbers[~is_empty]
        identifiers = _identifiers(table, schema, keep) or {"row": list(map(str, row_numbers))}
        X, texts = read_features(table, schema, allow_missing), read_texts(table, schema)
    return NewRows(X, texts, identifiers, table.notices)


def _empty_rows(table: RawTable) -> np.ndarray:
    """A sheet's rows without any value, unless all are: then the gaps are to be reported."""
    none = np.zeros(len(table.lines), bool)
    if sparse.issparse(table.cells) or table.unit != "line":
        return none
    is_empty = np.isnan(table.cells).all(axis=1)
    return none if is_empty.all() else is_empty


def _identifiers(table: RawTable, schema: Schema, keep: Sequence[str]) -> dict[str, list[str]]:
    known = set(map(caseless, schema.identifiers))
    asked = {table.require(name, "Correct --keep.") for name in keep}
    return {
        name: table.texts(column)
        for column, name in enumerate(table.names)
        if column in asked or caseless(name) in known or is_named_like_an_identifier(name)
    }
