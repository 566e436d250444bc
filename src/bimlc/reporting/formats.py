"""A table as Markdown, LaTeX, CSV and terminal text. Names stay text in each."""

import re
import unicodedata
from collections.abc import Callable

from bimlc.plain_text import csv_text, one_line
from bimlc.reporting.document import Entry, Row, Table, as_entry

_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|~$@]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//)")
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    **{character: f"{{{character}}}" for character in "[]*"},  # \\ would take them as its option
    "\\": r"$\backslash$",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\`{}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
    "–": "--",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "→": r"$\to$",
    "½": "1/2",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "▲": r"$\bigtriangleup$",
    "▼": r"$\bigtriangledown$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}"): f"$\\{name}$"
        for name in ("alpha", "beta", "gamma", "eta", "lambda", "mu", "rho", "sigma")
    },
}
_LATEX_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True)
)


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


def to_latex(table: Table) -> str:
    """Needs only the booktabs package."""

    def spell(entry: Entry) -> str:
        command = {"best": "textbf", "muted": "textit"}.get(entry.style)
        return f"\\{command}{{{latex_text(entry.text)}}}" if command else latex_text(entry.text)

    def lines(rows: list[Row]) -> list[str]:
        return [" & ".join(row) + r" \\" for row in _spell(rows, spell)]

    widths = _widths(table)
    columns = "".join(
        r"p{0.3\linewidth}" if width > 40 else "l" if j < table.text_columns else "r"
        for j, width in enumerate(widths)
    )
    total = sum(min(width, 40) + 1 for width in widths)
    size = "small" if total < 85 else "scriptsize" if total < 120 else "tiny"
    caption = " ".join([f"{table.title}.", table.caption, *table.notes])
    return "\n".join(
        [
            r"\begin{table*}",
            f"\\centering\\caption{{{latex_text(caption)}}}",
            f"\\{size}\\setlength{{\\tabcolsep}}{{3pt}}",
            f"\\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            *lines([list(table.header)]),
            r"\midrule",
            *lines(table.rows),
            *([r"\midrule", *lines(table.footer)] if table.footer else []),
            r"\bottomrule",
            r"\end{tabular}",
            "\\end{table*}\n",
        ]
    )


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


def latex_text(text: str) -> str:
    return "".join(map(_latex_character, unicodedata.normalize("NFC", one_line(text))))


def _latex_character(character: str) -> str:
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    base, *accents = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _LATEX_ACCENTS:
        return f"\\{_LATEX_ACCENTS[accents[0]]}{{{base}}}"
    return f"{{[U+{ord(character):04X}]}}"  # pdflatex would stop at it


def _spell(rows: list[Row], spell: Callable[[Entry], str]) -> list[list[str]]:
    return [[spell(as_entry(entry)) for entry in row] for row in rows]


def _widths(table: Table) -> list[int]:
    rows = _spell([list(table.header), *table.rows], lambda entry: entry.text)
    return [max(map(len, column)) for column in zip(*rows, strict=True)]
