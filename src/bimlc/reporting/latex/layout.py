"""How wide a table's columns are set, and which of them share a panel."""

from collections.abc import Iterator
from math import ceil

from bimlc.reporting.document import Entry, Manuscript, Row, as_entry
from bimlc.reporting.latex.text import latex_entry, widest_word, width_of

# In points.
GAP = 6  # between two columns
_NARROWEST_TEXT = 60  # for a column whose text wraps

_MOST_OF_THE_WIDTH = 0.7


class Layout:
    def __init__(self, table: Manuscript) -> None:
        self.table = table
        body = [row for block in table.blocks for row in block.rows + block.footer]
        columns = [list(map(as_entry, column)) for column in zip(table.header, *body, strict=True)]
        self._natural = [max(1, *map(width_of, column)) for column in columns]
        # A heading wraps before it widens its column, and so does long text.
        self._widths = [
            max(widest_word(heading), *map(width_of, entries), 1) for heading, *entries in columns
        ]
        self._narrow_texts(columns)
        self.panels = list(self._panels())
        if sum(self._natural) + GAP * len(columns) <= table.width:  # nothing needs to wrap
            self._widths = self._natural
        self.width = max(map(self._total, self.panels))

    def tabular(self, panel: list[int], body: list[str]) -> str:
        columns = "".join(self._column(j) for j in panel)
        header = self.line(self.table.header, panel, is_header=True)
        opening = f"\\begin{{tabular}}{{{columns}}}"
        return "\n".join([opening, r"\toprule", header, *body, r"\bottomrule", r"\end{tabular}"])

    def line(self, row: Row, panel: list[int], is_header: bool = False) -> str:
        return " & ".join(self._entry(as_entry(row[j]), j, is_header) for j in panel) + r" \\"

    def height(self, row: Row, panel: list[int]) -> int:
        """In lines."""
        ratios = (width_of(as_entry(row[j])) / self._widths[j] for j in panel)
        return max(1 if ratio <= 1 else ceil(1.2 * ratio) for ratio in ratios)

    def _column(self, j: int) -> str:
        return "l" if j < self.table.text_columns else "r"

    def _entry(self, entry: Entry, j: int, is_header: bool) -> str:
        if width_of(entry) <= self._widths[j]:
            return latex_entry(entry)
        ragged = "raggedright" if j < self.table.text_columns else "raggedleft"
        box = f"\\parbox[{'b' if is_header else 't'}]{{{self._widths[j]:.0f}pt}}"
        return f"{box}{{\\{ragged}\\strut {latex_entry(entry, may_break=True)}\\strut}}"

    def _narrow_texts(self, columns: list[list[Entry]]) -> None:
        """Wrap the widest text until the table fits, or leaves most of the width to its numbers."""
        texts = range(self.table.text_columns)
        least = {j: max(_NARROWEST_TEXT, *map(widest_word, columns[j])) for j in texts}
        numbers = self._total(list(range(len(texts), len(columns))))
        room = self.table.width - min(numbers, _MOST_OF_THE_WIDTH * self.table.width)
        while self._total(list(texts)) > room:
            if not (loose := [j for j in texts if self._widths[j] > least[j]]):
                return
            widest = max(loose, key=self._widths.__getitem__)
            self._widths[widest] = max(self._widths[widest] - 5, least[widest])

    def _panels(self) -> Iterator[list[int]]:
        """Each repeats the leading columns. They are as even as their number allows."""
        texts = list(range(self.table.text_columns))
        n_leading = len(texts) if self._total(texts) <= _MOST_OF_THE_WIDTH * self.table.width else 1
        leading, others = list(range(n_leading)), list(range(n_leading, len(self._widths)))
        for n_panels in range(1, max(len(others), 1) + 1):
            size = max(ceil(len(others) / n_panels), 1)
            panels = [leading + others[i : i + size] for i in range(0, max(len(others), 1), size)]
            if size == 1 or all(self._total(panel) <= self.table.width for panel in panels):
                yield from panels
                return

    def _total(self, panel: list[int]) -> float:
        return sum(self._widths[j] + GAP for j in panel)
