"""ARFF, dense or sparse, with MEKA's label count and MULAN's XML list of labels.

liac-arff rejects valid headers and holds each cell as an object; SciPy reads no sparse rows.
"""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from bimlc.datasets.formats.opening import open_bytes, open_text
from bimlc.datasets.formats.raw_table import RawTable, some
from bimlc.datasets.formats.rows import Levels, NotANumber, Row, SparseRows, dense_cells
from bimlc.errors import DatasetError

Lines = Iterator[tuple[int, str]]

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_FIELD = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)\s*(?:,|$)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=\S)%)*")
_MEKA_COUNT = re.compile(r"-C\s+(-?\d+)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass
class _Header:
    relation: str = ""
    names: list[str] = field(default_factory=list)
    levels: dict[int, Levels] = field(default_factory=dict)
    declared: dict[int, str] = field(default_factory=dict)


def read_arff(path: Path) -> RawTable:
    with open_text(path) as file:
        lines = _content(enumerate(file, start=1))
        header = _read_header(lines, path)
        n_declared = {
            j: len(header.levels[j]) for j, k in header.declared.items() if k == "nominal"
        }
        if (first := next(lines, None)) is None:
            raise DatasetError(f"{path}: there are no rows after @data. Is the file cut off?")
        read_rows = _sparse_rows if first[1].startswith("{") else _dense_rows
        cells, numbers = read_rows(chain([first], lines), header, path)

    levels = {column: list(texts) for column, texts in header.levels.items()}
    table = RawTable(path, header.names, cells, numbers, levels, header.declared)
    for column, count in n_declared.items():
        if len(levels[column]) > count:
            problem = f"Its @attribute line allows only {some(levels[column][:count])}."
            raise table.cell_error(table.column(column) >= count, column, problem)
    if meka := _MEKA_COUNT.search(header.relation):
        count, columns = int(meka[1]), range(len(header.names))
        table.label_columns = columns[:count] if count >= 0 else columns[count:]
    return table


def read_label_names(path: Path) -> list[str]:
    """Every label of a MULAN XML file, at any depth."""
    try:
        with open_bytes(path) as file:
            root = ElementTree.parse(file).getroot()
    except DefusedXmlException as error:
        raise DatasetError(f"{path}: XML entities are not allowed. Write the names out.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise DatasetError(f"{path}: this is not valid XML ({error}). Mend that place.") from error
    names = [node.get("name") for node in root.iter() if node.tag.rpartition("}")[2] == "label"]
    if not names or None in names:
        raise DatasetError(f'{path}: it should list each label as <label name="…"/>.')
    return names


def _content(lines: Lines) -> Lines:
    for number, line in lines:
        if "%" in line and (kept := _BEFORE_COMMENT.match(line)):
            line = kept[0]
        if line := line.strip():
            yield number, line


def _read_header(lines: Lines, path: Path) -> _Header:
    header = _Header()
    for number, line in lines:
        if line.lower().startswith("@relation"):
            header.relation = line
        elif line.lower() == "@data" and header.names:
            return header
        elif attribute := _ATTRIBUTE.fullmatch(line):
            _add_attribute(header, _unquote(attribute[1]), attribute[2], f"{path}, line {number}")
        else:
            raise DatasetError(
                f"{path}, line {number}: expected @relation, @attribute or @data, not "
                f"{line[:60]!r}. If this is not an ARFF file, fetch or export it again."
            )
    raise DatasetError(f"{path}: there is no @data line. Is the file empty or cut off?")


def _add_attribute(header: _Header, name: str, declaration: str, place: str) -> None:
    column, kind = len(header.names), declaration.split()[0].lower()
    header.names.append(name)
    if declaration.startswith("{") and declaration.endswith("}"):
        values = dict.fromkeys(map(_unquote, _split(declaration[1:-1])))
        header.levels[column] = Levels({value: code for code, value in enumerate(values)})
        header.declared[column] = "nominal"
    elif kind in ("string", "date"):
        header.levels[column], header.declared[column] = Levels(), kind
    elif kind not in ("numeric", "real", "integer"):
        raise DatasetError(
            f"{place}: {name!r} has the type {declaration[:60]!r}. "
            "Declare it as numeric, string, date or a list of values in braces."
        )


def _dense_rows(lines: Lines, header: _Header, path: Path) -> tuple[Any, np.ndarray]:
    width = len(header.names)

    def rows() -> Iterator[Row]:
        for number, line in lines:
            if len(fields := _split(line)) != width:
                raise DatasetError(
                    f"{path}, line {number}: the row has {len(fields)} values, but {width} "
                    "attributes are declared. Complete or remove it; the file may be cut off."
                )
            yield number, [_unquote(text) for text in fields] if _has_quotes(line) else fields

    try:
        return dense_cells(rows(), width, header.levels, missing="?")
    except NotANumber as error:
        raise DatasetError(
            f"{path}, line {error.line}: column {header.names[error.column]!r} holds "
            f"{error.text[:60]!r}. Write a number, or ? for a missing value."
        ) from None


def _sparse_rows(lines: Lines, header: _Header, path: Path) -> tuple[Any, np.ndarray]:
    width, rows, numbers = len(header.names), SparseRows(), array("q")
    for column, kind in header.declared.items():
        if kind != "nominal":
            header.levels[column][""] = 0  # what an omitted cell stands for

    def value(column: int, text: str) -> float:
        if text == "?":
            return np.nan
        return header.levels[column][_unquote(text)] if column in header.levels else float(text)

    for number, line in lines:
        try:
            if not (line.startswith("{") and line.endswith("}")):
                raise ValueError("a brace is missing")
            entries = [entry.split(None, 1) for entry in _split(line[1:-1]) if entry]
            columns = [int(index) for index, _ in entries]
            if max(columns, default=0) >= width:
                raise ValueError(f"only {width} attributes are declared")
            rows.add(
                columns, [value(j, text) for j, (_, text) in zip(columns, entries, strict=True)]
            )
        except ValueError as error:
            raise DatasetError(
                f"{path}, line {number}: this sparse row is damaged ({error}). "
                "Write it as {index value, index value}, counting from 0."
            ) from None
        numbers.append(number)
    return rows.matrix(width), np.frombuffer(numbers, np.int64)


def _has_quotes(text: str) -> bool:
    return "'" in text or '"' in text


def _split(text: str) -> list[str]:
    if not _has_quotes(text):
        return [part.strip() for part in text.split(",")]
    return [match[1].strip() for match in _FIELD.finditer(text) if match[0]]


def _unquote(text: str) -> str:
    if len(text) > 1 and text[0] in "'\"" and text[-1] == text[0]:
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1])
    return text
