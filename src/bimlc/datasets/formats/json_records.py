"""JSON and JSON Lines: a record for each row."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from bimlc.datasets.formats.opening import DataFile
from bimlc.datasets.formats.raw_table import RawTable, caseless, some
from bimlc.datasets.formats.reading import Reading
from bimlc.datasets.formats.rows import chunks, rows_at_once
from bimlc.datasets.formats.typed_table import Column, spell, typed_table
from bimlc.errors import DatasetError

Records = Iterator[tuple[int, Any]]  # each with the line on which it starts

_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_BETWEEN = re.compile(r"[\s,]*")
_BLOCK_CHARACTERS = 1 << 20
_FORM = 'Write each row as a record, such as {"text": "…", "tags": ["a", "b"]}.'


def looks_like_json(lines: list[str], reading: Reading) -> bool:
    return bool(_START.match("".join(lines[:3])))


def read_json(file: DataFile, reading: Reading) -> RawTable:
    columns: dict[str, Column] = {}
    lines: list[int] = []
    with file.open_text() as text:
        records = _values(text, file.path)
        first = list(islice(records, 2))
        if len(first) == 1 and isinstance(first[0][1], dict):
            line, document = first[0]
            first = [(line, row) for row in _rows_of_document(document, file, reading)]
        width = len(first[0][1]) if first and isinstance(first[0][1], dict) else 1
        for chunk in chunks(chain(first, records), rows_at_once(width)):
            for line, record in chunk:
                if not isinstance(record, dict):
                    found = spell(record)[:60] or "null"
                    raise DatasetError(f"{file.path}, line {line}: {found} is no record. {_FORM}")
            for key in dict.fromkeys(key for _, record in chunk for key in record):
                if key not in columns:
                    columns[key] = Column(key, reading.keeps_spelling(key))
                    columns[key].add([None] * len(lines))
            for key, column in columns.items():
                column.add([record.get(key) for _, record in chunk])
            lines += [line for line, _ in chunk]
    table = typed_table(file.path, list(columns.values()), np.array(lines))
    if not np.diff(table.lines).all():
        table.lines, table.unit = np.arange(1, len(lines) + 1), "record"
    _refuse_respelled_keys(table)
    return table


def _values(text: IO[str], path: Path) -> Records:
    """The items of one list, or values that follow each other. Only a block is held at a time."""
    decoder = json.JSONDecoder(object_pairs_hook=_record, parse_int=_integer)
    block, at, line = "", 0, 1
    is_first, is_in_list = True, False
    while True:
        start = between.end() if (between := _BETWEEN.match(block, at)) else at
        line, at = line + block.count("\n", at, start), start
        if block.startswith("[" if is_first else "]", at) and (is_first or is_in_list):
            at, is_in_list, is_first = at + 1, is_first, False
            continue
        try:
            value, end = decoder.raw_decode(block, at)
        except json.JSONDecodeError as error:
            if more := text.read(max(_BLOCK_CHARACTERS, len(block) - at)):
                block, at = block[at:] + more, 0
                continue
            if at == len(block) and not is_in_list:
                return
            line += block.count("\n", at, error.pos)
            is_cut_off = not block[error.pos :].strip() or error.msg.startswith("Unterminated")
            remedy = "Is the file cut off?" if is_cut_off else "Mend that place."
            message = f"{path}, line {line}: this is not valid JSON ({error.msg}). {remedy}"
            raise DatasetError(message) from None
        except (ValueError, RecursionError) as error:
            raise DatasetError(f"{path}, line {line}: {error}. {_FORM}") from None
        yield line, value
        line, at, is_first = line + block.count("\n", at, end), end, False


def _record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        twice = next(key for key, kept in zip(keys, [*record, None], strict=False) if key != kept)
        raise ValueError(f"a record has the key {twice!r} twice")
    return record


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) < 300 else digits  # no float holds more


def _rows_of_document(document: dict[str, Any], file: DataFile, reading: Reading) -> list[Any]:
    """The rows of one JSON object: a wrapped list, one of pandas' layouts, or a single record."""
    values = list(document.values())
    if isinstance(names := document.get("columns"), list) and "data" in document:
        rows = document["data"]
        if isinstance(rows, list) and all(_length(row) == len(names) for row in rows):
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    lists = [key for key, value in document.items() if _length(value) and type(value[0]) is dict]
    if not reading.expected.isdisjoint(map(caseless, document)):
        lists = []  # they are columns like the others
    if len(lists) > 1:
        message = f"{file.path}: {some(lists)} are all lists of records. Save each as a file."
        raise DatasetError(message)
    if lists:
        file.notice(f"Read the records under {lists[0]!r}.")
        return document[lists[0]]
    if values and all(isinstance(value, dict) for value in values):
        if not all(key.isdecimal() for key in values[0]):
            return [{"id": key} | record for key, record in document.items()]
        row_keys = dict.fromkeys(key for column in values for key in column)
        return [{name: column.get(key) for name, column in document.items()} for key in row_keys]
    if len(lengths := set(map(_length, values))) == 1 and None not in lengths:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    return [document]


def _length(value: Any) -> int | None:
    return len(value) if isinstance(value, list) else None


def _refuse_respelled_keys(table: RawTable) -> None:
    """`Tags` in a few records would leave those without `tags`, and so without labels."""
    seen: dict[str, int] = {}
    for column, name in enumerate(table.names):
        other = seen.setdefault(caseless(name), column)
        if other != column and np.isnan(table.cells[:, [other, column]]).any(axis=1).all():
            problem = f"Other records call it {table.names[other]!r}. Spell the key one way."
            raise table.cell_error(~np.isnan(table.column(column)), column, problem)
