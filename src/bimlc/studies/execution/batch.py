"""The order for one process, as the file that the workflow hands to it."""

import hashlib
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bimlc.files import replacing
from bimlc.studies.planning.cells import Cell
from bimlc.studies.workspace import BATCHES, Workspace, slug


@dataclass(frozen=True)
class Batch:
    cells: list[Cell]  # of one method and one task
    workspace: Workspace
    priority: int
    megabytes: float
    minutes: float  # to ask of a cluster
    seconds: float  # as expected

    def write(self) -> Path:
        """Gives the workflow's target for it."""
        series, content = self.cells[0].series, pickle.dumps(self)
        name = f"{self.cells[0].fold}-{hashlib.sha256(content).hexdigest()[:12]}"
        stem = BATCHES / slug(series.dataset) / slug(series.method) / name
        write_order(self.workspace.root / f"{stem}.pickle", self)
        (self.workspace.root / f"{stem}.done").unlink(missing_ok=True)
        return Path(f"{stem}.done")


def write_order(path: Path, order: Any) -> None:
    """These files last for one run, and are no stored format."""
    with replacing(path) as temporary:
        temporary.write_bytes(pickle.dumps(order))


def read_order(path: str | Path) -> Any:
    return pickle.loads(Path(path).read_bytes())
