"""The folders of a run."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

# Under a workspace's root:
DOWNLOADS = Path("data/raw")
PREPARED = Path("data/prepared")
FRAMES = Path("data/frames")
RESULTS = Path("results")
FOLDS = RESULTS / "splits"
STORE = RESULTS / "jobs"
PLANS = RESULTS / "plans"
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
        """Make a job's process find files and modules as the caller does."""
        os.chdir(self.home)
        sys.path[:] = dict.fromkeys([*self.import_folders, *sys.path[1:]])

    def shown(self, path: Path) -> Path:
        """The short way for the user to get there."""
        return path.relative_to(self.home) if path.is_relative_to(self.home) else path
