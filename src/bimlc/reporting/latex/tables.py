"""Lay a table out to fit a page: turned if that helps, in panels if it is still too wide, and in
several floats if it is too long."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

from bimlc.plain_text import one_line
from bimlc.reporting.document import Entry, Manuscript, Table, TableBlock, as_entry
from bimlc.reporting.latex.layout import GAP, Layout
from bimlc.reporting.latex.text import latex_entry, latex_text

_COLUMN = 229  # points, in a two-column article
_LINES_A_FLOAT = 39
_FLOATS_WAITING = 12  # LaTeX stops if too many wait for their place
_CHARACTERS_A_LINE = 65  # of a caption or a note


def to_latex(table: Table) -> str:
    return manuscript_latex(
        table.manuscript
        or Manuscript(
            table.name,
            [f"{table.title}. {table.caption}".strip()],
            list(table.header),
            [TableBlock("", table.rows, table.footer)],
            notes=table.notes,
            text_columns=table.text_columns,
        )
    )


def manuscript_latex(table: Manuscript) -> str:
    layouts = [Layout(table), Layout(_turned(table))] if table.corner else [Layout(table)]
    layout = min(layouts, key=lambda one: len(one.panels))
    environment = "table" if layout.width <= _COLUMN else "table*"
    texts = [as_entry(part).text for part in (*table.caption, *table.notes)]
    prose = ceil(len(" ".join(texts)) / _CHARACTERS_A_LINE)
    floats = _floats(layout, max(_LINES_A_FLOAT - prose, _LINES_A_FLOAT // 3))

    lines = [f"% {latex_text(one_line(comment))}" for comment in table.comments]
    for number, tabulars in enumerate(floats):
        lines += [f"\\begin{{{environment}}}", r"\centering"]
        if number:
            lines += [r"\addtocounter{table}{-1}", r"\caption[]{(Continued.)}"]
        else:
            label = f"\\label{{{table.label}}}" if table.label else ""
            caption = "".join(latex_entry(as_entry(part)) for part in table.caption)
            lines.append(f"\\caption{{{caption}}}{label}")
        lines.append(rf"\smallskip\footnotesize\setlength{{\tabcolsep}}{{{GAP / 2:g}pt}}")
        lines.append(r"\renewcommand{\arraystretch}{1.15}")
        lines.append("\n\\par\\medskip\n".join(tabulars))
        if table.notes and number == len(floats) - 1:
            notes = (latex_entry(Entry(note), may_break=True) for note in table.notes)
            lines.append(rf"\par\smallskip{{\raggedright {' '.join(notes)}\par}}")
        lines.append(f"\\end{{{environment}}}")
        if number % _FLOATS_WAITING == _FLOATS_WAITING - 1:
            lines.append(r"\clearpage")
    return "\n".join(lines) + "\n"


def _turned(table: Manuscript) -> Manuscript:
    """Its footers become its last columns."""
    headings = [row[0] for row in max((b.rows + b.footer for b in table.blocks), key=len)]
    blocks = []
    for block in table.blocks:
        lines = {as_entry(row[0]).text: row for row in block.rows + block.footer}
        columns = [lines.get(as_entry(name).text, [""] * len(table.header)) for name in headings]
        rows = [list(row) for row in zip(table.header, *columns, strict=True)][1:]
        blocks.append(TableBlock(block.title, rows))
    return replace(table, header=[table.corner or "", *headings], blocks=blocks)


def _floats(layout: Layout, most_lines: int) -> list[list[str]]:
    """The tabulars of each float. A block starts a new float if it can stay whole there."""
    floats: list[list[str]] = [[]]
    used = 0
    for panel in layout.panels:
        body: list[str] = []
        heading = layout.height(layout.table.header, panel) + 2
        for lines, height in _pieces(layout, panel, most_lines - heading):
            if used and used + height + (0 if body else heading) > most_lines:
                floats[-1] += [layout.tabular(panel, body)] if body else []
                floats.append([])
                body, used = [], 0
            used += height + (0 if body else heading)
            body += lines
        floats[-1].append(layout.tabular(panel, body))
    return floats


def _pieces(layout: Layout, panel: list[int], most_lines: int) -> Iterator[tuple[list[str], int]]:
    """Each block's lines and their height, in pieces if it is longer than a float."""
    for block in layout.table.blocks:
        title = rf"\multicolumn{{{len(panel)}}}{{l}}{{\emph{{{latex_text(block.title)}}}}} \\"
        opening = [r"\midrule", title] if block.title else [r"\midrule"]
        lines, height = opening[:], len(opening)
        for number, row in enumerate(block.rows + block.footer):
            if height + layout.height(row, panel) > most_lines and lines != opening:
                yield lines, height
                lines, height = opening[:], len(opening)
            if number == len(block.rows):
                lines.append(rf"\cmidrule{{1-{len(panel)}}}")
            lines.append(layout.line(row, panel))
            height += layout.height(row, panel)
        yield lines, height
