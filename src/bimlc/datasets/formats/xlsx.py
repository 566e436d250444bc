"""Excel's workbooks."""

import zipfile
from collections.abc import Iterator

from bimlc.datasets.formats.file_errors import damage_errors
from bimlc.datasets.formats.grid_table import grid_table
from bimlc.datasets.formats.limits import check_zip
from bimlc.datasets.formats.opening import DataFile
from bimlc.datasets.formats.raw_table import RawTable
from bimlc.datasets.formats.reading import Reading
from bimlc.datasets.formats.rows import NumberedRow
from bimlc.datasets.formats.typed_table import spell

# A row is kept as one string, which is far smaller than a list. XML cannot hold this character.
_JOINT = "\0"


def read_xlsx(file: DataFile, reading: Reading) -> RawTable:
    import openpyxl

    sheets = {}
    with file.open_bytes() as stream, damage_errors(file.path, "the workbook"):
        with zipfile.ZipFile(stream) as archive:
            check_zip(archive, file.path)
        for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True):
            sheet.reset_dimensions()  # some writers declare a wrong size
            if sheet.sheet_state == "visible":
                sheets[sheet.title] = [_JOINT.join(map(spell, row)) for row in sheet.values]

    title = max(sheets, key=lambda name: sum(_widths(sheets[name])), default="")
    if len(sheets) > 1:
        file.notice(f"Read the largest of {len(sheets)} sheets, {title!r}.")
    content = sheets.get(title, [])
    width = max(_widths(content), default=0)
    while content and not content[-1].strip(_JOINT):  # rows that have only a style
        content.pop()

    def rows() -> Iterator[NumberedRow]:
        for number, row in enumerate(content, start=1):
            fields = row.split(_JOINT)
            yield number, fields + [""] * (width - len(fields))

    return grid_table(file, rows, reading)


def _widths(rows: list[str]) -> Iterator[int]:
    return (row.count(_JOINT) + 1 for row in rows if row)
