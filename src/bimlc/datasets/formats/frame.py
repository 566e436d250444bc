"""A pandas DataFrame."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bimlc.datasets.formats.parquet import CATEGORICAL, MARK, NESTED_AS_JSON
from bimlc.datasets.formats.raw_table import RawTable
from bimlc.datasets.formats.reading import Reading
from bimlc.datasets.formats.typed_table import NESTED, Column, spell, typed_table
from bimlc.errors import DatasetError
from bimlc.files import replacing

if TYPE_CHECKING:
    from pandas import DataFrame, Series


def read_frame(frame: "DataFrame", reading: Reading) -> RawTable:
    columns = []
    for name, series in _named_columns(frame):
        column = Column(name, reading.keeps_spelling(name))
        column.is_categorical = series.dtype.name == "category"
        if series.dtype.kind in "biuf" and column.levels is None:
            column.add_numbers(series.to_numpy(float, na_value=np.nan))
        else:
            column.add(_values(series))
        columns.append(column)
    table = typed_table("DataFrame", columns, np.arange(1, len(frame) + 1))
    table.unit = "row"
    return table


def save_frame(frame: "DataFrame", folder: Path) -> Path:
    """As a Parquet file that reads as the frame does, and is named after its content."""
    import pyarrow as pa
    from pyarrow.parquet import write_table

    fields, arrays = [], []
    for name, series in _named_columns(frame):
        mark, values = b"", _values(series)
        if series.dtype.name == "category" and series.cat.categories.dtype.kind in "biuf":
            mark = CATEGORICAL
        elif series.dtype.kind not in "biuf":  # Parquet cannot hold values of mixed types
            mark = NESTED_AS_JSON if any(isinstance(value, NESTED) for value in values) else b""
            values = list(map(spell, values))
        arrays.append(pa.array(values, pa.uint64() if series.dtype.kind == "u" else None))
        fields.append(pa.field(name, arrays[-1].type, metadata={MARK: mark}))
    write_table(pa.table(arrays, schema=pa.schema(fields)), stream := pa.BufferOutputStream())
    content = stream.getvalue()
    path = folder / f"DataFrame-{hashlib.sha256(content).hexdigest()[:16]}.parquet"
    with replacing(path) as temporary:
        temporary.write_bytes(content)
    return path


def _named_columns(frame: "DataFrame") -> list[tuple[str, "Series"]]:
    """An index counts as a column if it has a name of its own."""
    from pandas import DataFrame

    if not isinstance(frame, DataFrame):
        raise DatasetError(f"A {type(frame).__name__} is not read. Give a path or a DataFrame.")
    index = [
        (name, frame.index.get_level_values(level).to_series())
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    return [
        (" ".join(map(str, name)) if isinstance(name, tuple) else str(name), series)
        for name, series in [*index, *frame.items()]
    ]


def _values(series: "Series") -> list[object]:
    """With None for each of pandas' kinds of gap."""
    pairs = zip(series.tolist(), series.isna().tolist(), strict=True)
    return [None if is_gap else value for value, is_gap in pairs]
