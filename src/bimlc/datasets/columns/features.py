"""Turn a table's columns into the feature matrix that a schema describes."""

from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from scipy import sparse

from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.columns.values import COMMA_NUMBER, MAYBE_THOUSANDS, to_number
from bimlc.datasets.formats.raw_table import RawTable, caseless

_REMEDY = "Add that column: the model was trained with it."


def feature_names(schema: Schema) -> list[str]:
    names = []
    for name in schema.features:
        categories = schema.categories.get(name)
        names += [name] if categories is None else [f"{name}={value}" for value in categories]
    return names


def is_positional(name: str) -> bool:
    """Whether it is a name that the readers give to the columns of a file without names."""
    return name.startswith("f") and name[1:].isdecimal()


def read_texts(table: RawTable, schema: Schema) -> dict[str, list[str]]:
    return {name: table.texts(table.require(name, _REMEDY)) for name in schema.texts}


def read_features(table: RawTable, schema: Schema, allow_missing: bool) -> Any:
    """Columns are matched by name. A category that the schema lacks sets no column."""
    is_sparse, n_rows = sparse.issparse(table.cells), len(table.lines)
    has_decimal_commas = cache(lambda: _shows_decimal_commas(table, schema))

    def treatment(name: str) -> str:
        if table.omits_zero_columns and is_positional(name) and table.find(name) is None:
            return "zero"
        levels = table.levels.get(table.require(name, _REMEDY), ["0", "1"])
        return "copy" if levels == ["0", "1"] and name not in schema.categories else "convert"

    def convert(name: str) -> Any:
        column = table.require(name, _REMEDY)
        if name in schema.categories:
            block = _one_hot(table, column, schema.categories[name])
        else:
            block = _parse_numbers(table, column, has_decimal_commas())[:, None]
            _check_finite(block, table, [column], allow_missing)
        return sparse.csr_array(block) if is_sparse else block

    blocks = []
    for how, group in groupby(schema.features, treatment):
        names = list(group)
        if how == "zero":
            blocks.append(sparse.csr_array((n_rows, len(names))))
        elif how == "copy":
            columns = [table.require(name, _REMEDY) for name in names]
            blocks.append(table.take(columns))
            _check_finite(blocks[-1], table, columns, allow_missing)
        else:
            blocks += map(convert, names)
    if len(blocks) == 1:
        return blocks[0]
    if is_sparse and blocks:
        return sparse.hstack(blocks, format="csr")
    return np.hstack([np.empty((n_rows, 0)), *blocks])


def _one_hot(table: RawTable, column: int, categories: list[str]) -> np.ndarray:
    codes, texts = table.coded(column)
    positions = {category: position for position, category in enumerate(categories)}
    position_of_text = np.array([positions.get(caseless(text), -1) for text in texts])
    return (position_of_text[codes, None] == np.arange(len(categories))).astype(float)


def _parse_numbers(table: RawTable, column: int, decimal_comma: bool) -> np.ndarray:
    codes, texts = table.coded(column)
    numbers = [to_number(text, decimal_comma) for text in texts]
    if (is_bad := np.array([number is None for number in numbers])[codes]).any():
        if MAYBE_THOUSANDS.fullmatch(texts[codes[is_bad.argmax()]].strip()):
            problem = "Its comma may mark decimals or thousands. Use a decimal point, or no mark."
        else:
            problem = "Write a plain number, or give the column another role, such as category."
        raise table.cell_error(is_bad, column, problem)
    return np.array(numbers, float)[codes]


def _shows_decimal_commas(table: RawTable, schema: Schema) -> bool:
    """Whether some number has a comma that cannot be a mark of thousands."""
    columns = (table.find(name) for name in schema.features if name not in schema.categories)
    texts = (caseless(text) for j in columns if j is not None for text in table.levels.get(j, []))
    return any(
        COMMA_NUMBER.fullmatch(text) and not MAYBE_THOUSANDS.fullmatch(text) for text in texts
    )


def _check_finite(block: Any, table: RawTable, columns: list[int], allow_missing: bool) -> None:
    def is_bad(values: np.ndarray) -> np.ndarray:
        return np.isinf(values) if allow_missing else ~np.isfinite(values)

    if sparse.issparse(block):
        bad_columns = block.indices[is_bad(block.data)]
    else:
        bad_columns = np.flatnonzero(is_bad(block).any(axis=0))
    if len(bad_columns):
        values = block[:, [bad_columns[0]]]
        values = (values.toarray() if sparse.issparse(values) else values).ravel()
        problem = "Write a finite number"
        problem += "." if np.isinf(values).any() else ", or run and fit with --impute."
        raise table.cell_error(is_bad(values), columns[bad_columns[0]], problem)
