"""Hand batches to Snakemake, with its log in a file and a progress bar in its place."""

import os
import sys
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from tqdm import tqdm

from bimlc.errors import ConfigError
from bimlc.files import write_text
from bimlc.studies.execution.batch import Batch
from bimlc.studies.execution.processes import run_tethered
from bimlc.studies.workspace import BATCHES, LOGS, SHIPPED, Workspace

_BAR = "{n_fmt}/{total_fmt} cells |{bar:25}| {elapsed} so far, about {remaining} left"
_CANCELLING_SECONDS = 20  # for Snakemake to take its submissions back from a cluster


@dataclass(frozen=True)
class Resources:
    cores: int | None = None  # None is all
    profile: str | None = None  # "slurm", or the folder of a Snakemake profile
    minutes: float | None = None  # by the clock, for the whole run

    def __post_init__(self) -> None:
        minutes = self.minutes
        if minutes is not None and not (isinstance(minutes, int | float) and minutes > 0):
            raise ConfigError(f"The budget must be a number of minutes above 0, not {minutes!r}.")
        if self.cores is not None and not (isinstance(self.cores, int) and self.cores > 0):
            raise ConfigError(f"`cores` must be a whole number from 1 up, not {self.cores!r}.")
        if self.profile == "slurm" and not find_spec("snakemake_executor_plugin_slurm"):
            raise ConfigError("--profile slurm needs an extra: install `bimlc[slurm]`.")
        if self.profile not in (None, "slurm") and not Path(self.profile or "").is_dir():
            raise ConfigError(f"There is no profile folder {self.profile}. Give one, or `slurm`.")

    @property
    def local_cores(self) -> int | None:
        """None on a cluster."""
        return None if self.profile else self.cores or os.cpu_count()

    @property
    def options(self) -> list[str]:
        if self.profile is None:
            return [f"--cores={self.cores or 'all'}"]
        folder = SHIPPED / "profiles/slurm" if self.profile == "slurm" else Path(self.profile)
        return [f"--profile={folder.resolve()}", f"--cores={self.cores or 1}"]


class _OutOfTime(Exception):
    pass


def launch(
    batches: list[Batch], workspace: Workspace, resources: Resources, deadline: float
) -> bool:
    """Whether it ended before `deadline`, on `time.monotonic`. What failed shows in the store."""
    targets = [batch.write() for batch in batches]
    write_text(workspace.root / BATCHES / "targets.txt", "\n".join(map(str, targets)))
    command = [sys.executable, "-P", "-m", "snakemake", *resources.options]
    command += [f"--snakefile={SHIPPED / 'workflow/batches.smk'}"]
    command += [f"--workflow-profile={SHIPPED / 'profiles/default'}"]
    grace = _CANCELLING_SECONDS if resources.profile else 0
    (log_path := workspace.root / LOGS / "snakemake.log").parent.mkdir(exist_ok=True)
    with log_path.open("w") as log, _Progress(batches, workspace.root) as progress:

        def watch() -> None:
            progress.look()
            if time.monotonic() > deadline - grace:
                raise _OutOfTime

        try:
            run_tethered(command, workspace, log, grace, watch)
        except _OutOfTime:
            return False
        finally:
            progress.look(now=True)
    return True


class _Progress(tqdm):
    """Counts the cells as they are stored, or fail."""

    monitor_interval = 0  # or tqdm leaves a thread behind

    def __init__(self, batches: list[Batch], root: Path) -> None:
        self._root, self._next_look = root, 0.0
        self._waiting = [batch.cells[::-1] for batch in batches]
        total = sum(map(len, self._waiting))
        super().__init__(total=total, bar_format=_BAR, smoothing=0, miniters=0)

    def look(self, now: bool = False) -> None:
        if time.monotonic() < self._next_look and not now:
            return
        self._next_look = time.monotonic() + (1 if sys.stderr.isatty() else 20)
        for cells in self._waiting:
            while cells and any(
                (self._root / path).exists() for path in (cells[-1].path, cells[-1].failure_path)
            ):
                cells.pop()
        self.update(self.total - sum(map(len, self._waiting)) - self.n)
