"""Collect a file's rows compactly, so that reading takes little more memory than the result."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

NumberedRow = tuple[int, list[str]]  # the line number and the fields
Item = TypeVar("Item")

_CHUNK_CELLS = 50_000


class NotANumber(ValueError):
    def __init__(self, line: int, column: int, text: str, columns: set[int]) -> None:
        self.line, self.column, self.text = line, column, text
        self.columns = columns  # all that were found to hold text


class Levels(dict[str, float]):
    """Numbers each text as it first appears."""

    def __missing__(self, text: str) -> float:
        self[text] = len(self)
        return self[text]


def dense_cells(
    rows: Iterable[NumberedRow], width: int, levels: dict[int, Levels], missing: str
) -> tuple[np.ndarray, np.ndarray]:
    """The cells and the line numbers. Columns in `levels` are coded; the others hold numbers."""
    cells, lines = array("d"), array("q")
    for chunk in chunks(rows, rows_at_once(width)):
        block = np.empty((len(chunk), width))
        failures = []
        for column, texts in enumerate(zip(*(fields for _, fields in chunk), strict=True)):
            convert = levels[column].__getitem__ if column in levels else float
            try:
                if column not in levels and "_" in "".join(texts):
                    raise ValueError  # Python would read 2020_01 as a number
                block[:, column] = [np.nan if text == missing else convert(text) for text in texts]
            except ValueError:
                row = next(i for i, text in enumerate(texts) if not _is_number(text, missing))
                failures.append((chunk[row][0], column, texts[row]))
        if failures:
            raise NotANumber(*min(failures), {column for _, column, _ in failures})
        cells.frombytes(block.tobytes())
        lines.extend(line for line, _ in chunk)
    return np.frombuffer(cells).reshape(-1, width), np.frombuffer(lines, np.int64)


class SparseRows:
    def __init__(self) -> None:
        self._indptr, self._indices, self._values = array("q", [0]), array("i"), array("d")

    def add(self, indices: list[int], values: list[float]) -> None:
        if len(set(indices)) < len(indices) or min(indices, default=0) < 0:
            raise ValueError("an index is negative or occurs twice")
        self._indices.extend(indices)
        self._values.extend(values)
        self._indptr.append(len(self._values))

    def add_block(self, block: Any) -> None:
        """The rows of a CSR array."""
        block.sum_duplicates()
        self._indptr.extend((block.indptr[1:].astype(np.int64) + len(self._values)).tolist())
        self._indices.frombytes(block.indices.astype(np.int32).tobytes())
        self._values.frombytes(block.data.astype(float).tobytes())

    @property
    def indices(self) -> np.ndarray:
        return np.frombuffer(self._indices, np.int32)

    def matrix(self, width: int) -> Any:
        indptr = np.array(self._indptr, np.int32 if len(self._values) < 2**31 else np.int64)
        parts = np.frombuffer(self._values), self.indices, indptr
        matrix = sparse.csr_array(parts, shape=(len(indptr) - 1, width))
        matrix.sort_indices()
        return matrix


def rows_at_once(width: int) -> int:
    return max(16, _CHUNK_CELLS // max(width, 1))


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def _is_number(text: str, missing: str) -> bool:
    try:
        float(text)
    except ValueError:
        return text == missing
    return "_" not in text
