"""The bar that a run shows in the place of Snakemake's log."""

import sys
import time
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from bimlc.studies.planning.agenda import size_and_time
from bimlc.studies.planning.batches import Batch

_BAR = "{desc} cells |{bar:25}| {elapsed} so far, about {remaining} left"


class _Awaited(NamedTuple):
    files: dict[Path, Any]  # those that change when the cell is done, as they are now
    seconds: float


class Progress(tqdm):
    """Counts the cells as they are stored, or fail.

    The bar goes by their expected times, since the slowest cells start first.
    """

    monitor_interval = 0  # or tqdm leaves a thread behind

    def __init__(self, batches: list[Batch], root: Path) -> None:
        self._next_look = 0.0
        self._waiting = [list(_awaited(batch, root))[::-1] for batch in batches]
        self._n_cells, seconds = self._left()
        shown: Any = {"desc": f"0/{self._n_cells}", "bar_format": _BAR, "disable": not seconds}
        super().__init__(total=seconds, smoothing=0, miniters=0, **shown)

    def look(self, now: bool = False) -> None:
        if time.monotonic() < self._next_look and not now:
            return
        self._next_look = time.monotonic() + (1 if sys.stderr.isatty() else 20)
        for cells in self._waiting:
            while cells and any(size_and_time(f) != was for f, was in cells[-1].files.items()):
                cells.pop()
        n_left, seconds_left = self._left()
        self.desc = f"{self._n_cells - n_left}/{self._n_cells}"
        self.update(self.total - seconds_left - self.n)

    def _left(self) -> tuple[int, int]:
        """Cells, and their seconds. Each cell counts for at least one."""
        seconds = [ceil(cell.seconds) or 1 for cells in self._waiting for cell in cells]
        return len(seconds), sum(seconds)


def _awaited(batch: Batch, root: Path) -> Iterator[_Awaited]:
    for cell in batch.due:
        files = {root / path: size_and_time(root / path) for path in (cell.path, cell.failure_path)}
        yield _Awaited(files | {root / batch.marker: ()}, batch.seconds_of[cell.series.key])
