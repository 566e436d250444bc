"""Watch what this process imports and opens. The hook cannot be removed, so it is for a worker."""

import os
import sys
import sysconfig
import threading
import time
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from bimlc.studies.config.import_paths import is_installed
from bimlc.studies.execution.dependencies import Dependencies
from bimlc.studies.execution.fingerprints import fingerprint
from bimlc.studies.workspace import LOGS, PACKAGE, SHIPPED, STORE, Workspace

_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share/zoneinfo", "/lib")
_CLOCK_SLACK = 0.05  # seconds; a file's time is coarser than the clock
_CACHES = (".pyc", ".nbi", ".nbc")  # Python's and numba's
# Audit event → the position of the file among its arguments.
_READING_EVENTS = {"import": 1, "ctypes.dlopen": 0, "sqlite3.connect": 0}


class Recorder:
    """A file is fingerprinted when it is first read, so that an edit during the run shows."""

    def __init__(self, workspace: Workspace) -> None:
        self._home = workspace.home
        self._distributions = metadata.packages_distributions()
        self._versions: dict[str, str] = {}
        ours = workspace.root / STORE, workspace.root / LOGS, SHIPPED / "workflow"
        self._ignored = [*map(Path, _SYSTEM), *ours]
        self._standard_library = Path(sysconfig.get_path("stdlib"))
        self._read: dict[Path, str] = {}
        self._made: set[Path] = set()
        self._busy = threading.local()
        self.start_cell()
        for module in list(sys.modules.values()):
            self.note(getattr(module, "__dict__", {}).get("__file__"))
        self._preloaded = set(sys.modules) - {"numpy", "scipy"}
        sys.addaudithook(self._on_event)

    def start_cell(self) -> None:
        self._cell_began = time.time()

    def note(self, file: Any, is_code: bool = False) -> None:
        """Count a file as read, if `file` is the path of one."""
        if not (path := _as_path(file)) or path in self._read or not self._matters(path):
            return
        # What appears while a cell runs is the method's own doing, as through a subprocess.
        written = path.stat().st_mtime
        if is_code or not self._cell_began - _CLOCK_SLACK < written < time.time() + _CLOCK_SLACK:
            self._read[path] = fingerprint(path)

    def dependencies(self) -> Dependencies:
        used = Dependencies(self._libraries())
        for path, found in sorted(self._read.copy().items()):
            if not found or path in self._made or not path.exists():
                continue
            if path.is_relative_to(PACKAGE):
                used.models[str(path.relative_to(PACKAGE))] = found
            else:
                shown = path.relative_to(self._home) if path.is_relative_to(self._home) else path
                used.files[str(shown)] = found
        return used

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "exec", "os.rename", *_READING_EVENTS):
            return
        if getattr(self._busy, "recording", False):  # taking a fingerprint opens the file
            return
        self._busy.recording = True
        try:
            with suppress(OSError, ValueError):  # the method's own call reports a bad path
                self._record(event, arguments)
        finally:
            self._busy.recording = False

    def _record(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            self.note(getattr(arguments[0], "co_filename", None), is_code=True)
        elif event == "os.rename":
            self._note_made(arguments[1])
        elif event != "open":
            self.note(arguments[_READING_EVENTS[event]])
        elif arguments[2] & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC):
            self._note_made(arguments[0])
        else:
            self.note(arguments[0])

    def _note_made(self, file: Any) -> None:
        if path := _as_path(file):
            self._made.add(path)

    def _matters(self, path: Path) -> bool:
        """Of bimlc, the models count: a change to the rest raises the keys' version."""
        if path.suffix in _CACHES or not os.path.isfile(path):  # noqa: PTH113  It never raises.
            return False
        if path.is_relative_to(PACKAGE):
            return path.is_relative_to(PACKAGE / "models")
        if is_installed(path):  # a library counts by its version, if it has one
            inside = next(p for p in reversed([path, *path.parents]) if is_installed(p.parent))
            return path.suffix == ".py" and inside.stem not in self._distributions
        return not any(map(path.is_relative_to, [self._standard_library, *self._ignored]))

    def _libraries(self) -> dict[str, str]:
        packages = {name.partition(".")[0] for name in set(sys.modules) - self._preloaded}
        for package in packages - {"bimlc"}:
            for name in self._distributions.get(package, []):
                if name not in self._versions:
                    self._versions[name] = metadata.version(name)
        return dict(sorted(self._versions.items()))


def _as_path(file: Any) -> Path | None:
    if not isinstance(file, str | bytes | os.PathLike):
        return None
    return Path(os.path.abspath(os.fsdecode(file)))  # noqa: PTH100  A link may be pointed elsewhere.
