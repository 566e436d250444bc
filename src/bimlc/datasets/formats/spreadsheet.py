"""CSV, TSV and xlsx: find the header and collect the rows under it."""

import csv
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from bimlc.datasets.columns.values import is_number
from bimlc.datasets.formats.limits import check_zip
from bimlc.datasets.formats.opening import open_bytes, open_text
from bimlc.datasets.formats.raw_table import RawTable, tidy
from bimlc.datasets.formats.rows import Levels, NotANumber, Row, dense_cells
from bimlc.errors import DatasetError

KeepText = Callable[[str], bool]

_SEPARATORS = "\t;|,"  # a comma last, since it also occurs in numbers and tags
_HEAD_ROWS = 100
_LONGEST_FIELD = 10_000_000


def read_csv(path: Path, keep_text: KeepText) -> RawTable:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_FIELD))
    with open_text(path) as file:
        head = list(islice((line for line in file if line.strip()), _HEAD_ROWS))
    separator = max(_SEPARATORS, key=lambda candidate: _regularity(head, candidate))
    if head and separator not in head[0] and 2 * _regularity(head, separator) < len(head):
        separator = "\x1f"  # one column, whose text has punctuation here and there

    def rows() -> Iterator[Row]:
        with open_text(path) as file:
            reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
            line = 1
            try:
                for fields in reader:
                    yield line, fields
                    line = reader.line_num + 1
            except csv.Error as error:
                message = f"{path}, line {line}: {error}. Check the quotation marks in this row."
                raise DatasetError(message) from None

    return _tabulate(path, rows, keep_text)


def read_xlsx(path: Path, keep_text: KeepText) -> RawTable:
    import openpyxl  # slow to import, and most files are not workbooks

    with open_bytes(path) as file:
        with zipfile.ZipFile(file) as archive:
            check_zip(archive, path)
        try:
            sheets = {}
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True):
                sheet.reset_dimensions()  # some writers declare a wrong size
                if sheet.sheet_state == "visible":
                    sheets[sheet.title] = [
                        ["" if cell is None else str(cell) for cell in row] for row in sheet.values
                    ]
        except Exception as error:  # openpyxl passes on whatever its parsers raise
            message = f"{path}: the workbook is damaged ({error}). Save it again, or as CSV."
            raise DatasetError(message) from error

    title = max(sheets, key=lambda name: sum(map(len, sheets[name])), default="")
    content = sheets.get(title, [])
    width = max(map(len, content), default=0)
    padded = [row + [""] * (width - len(row)) for row in content]
    table = _tabulate(path, lambda: enumerate(padded, start=1), keep_text)
    if len(sheets) > 1:
        table.notices.append(f"Read the largest of {len(sheets)} sheets, {title!r}.")
    return table


def _regularity(lines: list[str], separator: str) -> int:
    """How many of the lines this separator cuts into the same number of fields."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _tabulate(path: Path, read: Callable[[], Iterator[Row]], keep_text: KeepText) -> RawTable:
    def filled_rows() -> Iterator[Row]:
        return ((line, fields) for line, fields in read() if any(map(str.strip, fields)))

    head = list(islice(filled_rows(), _HEAD_ROWS))
    if not head:
        raise DatasetError(f"{path}: the file is empty. Export it again.")
    n_above = _count_titles([fields for _, fields in head])
    names = [tidy(name) for name in head[n_above][1]]
    notices = [f"Skipped line {line}, above the header." for line, _ in head[:n_above]]
    if all(map(is_number, names)) and names != [str(j) for j in range(len(names))]:
        notices.append("The first row holds only numbers, so it is read as data.")
        names = [f"column {j + 1}" for j in range(len(names))]
    else:
        n_above += 1

    def body() -> Iterator[Row]:
        for line, fields in islice(filled_rows(), n_above, None):
            if len(fields) < len(names) - names.count("") or any(fields[len(names) :]):
                raise DatasetError(
                    f"{path}, line {line}: the row has {len(fields)} values, but the header has "
                    f"{len(names)}. Complete the row, and quote any value that holds the separator."
                )
            yield line, (fields + [""] * (len(names) - len(fields)))[: len(names)]

    text_columns = {j for j, name in enumerate(names) if keep_text(name)}
    while True:
        levels = {column: Levels() for column in text_columns}
        try:
            cells, lines = dense_cells(body(), len(names), levels, missing="")
        except NotANumber as found:
            text_columns |= found.columns  # and start again, since their spelling is needed
        else:
            texts = {column: list(found) for column, found in levels.items()}
            return _without_margins(RawTable(path, names, cells, lines, texts, notices=notices))


def _count_titles(head: list[list[str]]) -> int:
    """The header is the first row that names all the columns in use, but for an index."""
    filled = [sum(bool(field.strip()) for field in fields) for fields in head]
    usual = Counter(filled).most_common(1)[0][0]
    widths = Counter(map(len, head))
    for position, (fields, count) in enumerate(zip(head, filled, strict=True)):
        lacks_index_name = count > 1 and not fields[0].strip()
        is_wide = len(fields) >= widths.most_common(1)[0][0]
        if count + lacks_index_name >= usual or (is_wide and count > max(usual / 2, 2)):
            return position
    return 0


def _without_margins(table: RawTable) -> RawTable:
    """Drop the columns that have neither a name nor a value."""
    kept = [j for j, name in enumerate(table.names) if name or not np.isnan(table.column(j)).all()]
    return table.select(kept)
