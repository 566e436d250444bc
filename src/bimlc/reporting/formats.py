"""A table as Markdown, CSV and terminal text. Names stay text in each."""

import re
from collections.abc import Callable

from bimlc.plain_text import csv_text, one_line
from bimlc.reporting.document import Entry, Row, Table, as_entry

_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|~$@]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//)")


def to_markdown(table: Table) -> str:
    def spell(entry: Entry) -> str:
        text = markdown_text(entry.text)
        mark = {"best": "**", "muted": "*"}.get(entry.style, "") if text else ""
        return f"{mark}{text}{mark}"

    alignment = [":--" if j < table.text_columns else "--:" for j in range(len(table.header))]
    header, *body = _spell([list(table.header), *table.rows, *table.footer], spell)
    lines = [f"**{markdown_text(table.title)}.** {markdown_text(table.caption)}".strip(), ""]
    lines += [f"| {' | '.join(row)} |" for row in (header, alignment, *body)]
    if table.notes:
        lines += ["", *(f"- {markdown_text(note)}" for note in table.notes)]
    return "\n".join(lines) + "\n"


def to_csv(table: Table) -> str:
    """The best cells get an asterisk, and the notes follow as rows of their own."""

    def spell(entry: Entry) -> str:
        return f"{entry.text} *" if entry.style == "best" else entry.text

    notes = [[note, *[""] * (len(table.header) - 1)] for note in table.notes]
    return csv_text(_spell([list(table.header), *table.rows, *table.footer], spell) + notes)


def to_text(table: Table) -> str:
    def spell(entry: Entry) -> str:
        return one_line(entry.text) + ("*" if entry.style == "best" else " ")

    rows = _spell([list(table.header), *table.rows, *table.footer], spell)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        " ".join(
            text.ljust(width) if j < table.text_columns else text.rjust(width)
            for j, (text, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
    return "\n".join([one_line(table.title), *lines]) + "\n"


def markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(lambda match: f"\\{match[0]}", one_line(text))


def _spell(rows: list[Row], spell: Callable[[Entry], str]) -> list[list[str]]:
    return [[spell(as_entry(entry)) for entry in row] for row in rows]
