"""Where things are: the files that ship with bimlc, and the folders of a run."""

import fcntl
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bimlc.errors import UserError
from bimlc.files import digest

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a clone has it at the top.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
REFERENCE = SHIPPED / "results" / "reference"

# Under a workspace's root:
DOWNLOADS = Path("data/raw")
PREPARED = Path("data/prepared")
FRAMES = Path("data/frames")
RESULTS = Path("results")
FOLDS = RESULTS / "splits"
STORE = RESULTS / "jobs"
PLANS = RESULTS / "plans"
BATCHES = PLANS / "batches"
LOGS = RESULTS / "logs"

SUMMARY = "summary.txt"  # in a study's folder


@dataclass(frozen=True)
class Workspace:
    root: Path  # holds data/ and results/
    home: Path  # the user's working folder, to which the config's paths are relative
    import_folders: tuple[str, ...]  # the caller's, where its modules are found
    mirror: str | None = None

    @classmethod
    def at(cls, root: str | Path, mirror: str | None = None) -> "Workspace":
        folders = tuple(str(Path(folder).absolute()) for folder in sys.path)
        return cls(Path(root).expanduser().resolve(), Path.cwd(), folders, mirror)

    def enter(self) -> None:
        """Make a script's process find files and modules as the caller does."""
        os.chdir(self.home)
        sys.path[:] = dict.fromkeys([*self.import_folders, *sys.path[1:]])

    def folder_of(self, study: str) -> Path:
        return self.root / RESULTS / study

    def shown(self, path: Path) -> Path:
        """The short way for the user to get there."""
        return path.relative_to(self.home) if path.is_relative_to(self.home) else path


@contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """The system frees this lock however the process ends, which Snakemake's own does not."""
    (workspace.root / RESULTS).mkdir(parents=True, exist_ok=True)
    with (workspace.root / RESULTS / ".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(
                f"Another run is working in {workspace.root}. Wait for it, or use another folder."
            ) from None
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)  # a process forked meanwhile would keep it


def folder_name(name: str) -> str:
    """The name itself, unless it could not be one folder's."""
    is_plain = (
        name.isprintable() and not re.search(r"[/\\]|^\.*$", name) and len(name.encode()) < 200
    )
    return name if is_plain else f"{slug(name)}-{digest(name)[:6]}"


def slug(name: str) -> str:
    """Any name as one harmless part of a path. A digest beside it keeps different names apart."""
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:60] or "unnamed"


def writable_cache(root: Path) -> dict[str, str]:
    """Variables to set: numba and Snakemake fail if the installation and home are read-only."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    if os.access(cache if cache.exists() else cache.parent, os.W_OK):
        return {}
    return {"XDG_CACHE_HOME": str(root / ".snakemake/cache")}
