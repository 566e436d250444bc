"""fastText's format: a text on each line, in which words like __label__red are its labels."""

import re
from collections.abc import Iterator

from bimlc.datasets.formats.opening import DataFile
from bimlc.datasets.formats.raw_table import RawTable, caseless
from bimlc.datasets.formats.reading import Reading
from bimlc.datasets.formats.tagged_texts import LABELS, TEXT, tagged_texts

_PREFIX = "__label__"
_LABEL = re.compile(rf"(?<!\S){_PREFIX}(\S+)")


def looks_like_fasttext(lines: list[str], reading: Reading) -> bool:
    fields = {caseless(field).strip('"') for line in lines for field in re.split("[,;|\t]", line)}
    if reading.expected & fields:  # a table's header
        return False
    if any(map(_LABEL.search, lines)):
        return True
    # Texts to predict have no labels.
    return reading.expected - {"id"} == {TEXT} and not any("\t" in line for line in lines)


def read_fasttext(file: DataFile, reading: Reading) -> RawTable:
    def rows() -> Iterator[tuple[int, list]]:
        blank: list[int] = []
        with file.open_text() as text:
            for number, line in enumerate(text, start=1):
                if not line.strip():
                    blank.append(number)
                    continue
                if reading.keeps_empty_rows:
                    yield from ((empty, [[], ""]) for empty in blank)
                blank.clear()
                # People write `__label__a, __label__b, text` too.
                labels = [name for label in _LABEL.findall(line) for name in _unjoined(label)]
                yield number, [labels, " ".join(_LABEL.sub("", line).split())]

    file.notice("Read as fastText's format, without a header: each line is a text.")
    return tagged_texts(file.path, [LABELS, TEXT], rows())


def _unjoined(label: str) -> list[str]:
    return [name.rstrip(",") for name in label.split(_PREFIX)]
