"""What a cell's process really used, and whether that is still what is there."""

from dataclasses import dataclass, field
from functools import cache
from importlib import metadata

from bimlc.files import digest
from bimlc.studies.execution.fingerprints import fingerprint
from bimlc.studies.workspace import PACKAGE, Workspace


@dataclass
class Dependencies:
    libraries: dict[str, str] = field(default_factory=dict)  # name → version
    models: dict[str, str] = field(default_factory=dict)  # bimlc's source file → fingerprint
    files: dict[str, str] = field(default_factory=dict)  # the user's code or data → fingerprint

    def digest(self) -> str:
        return digest([sorted(part.items()) for part in vars(self).values()])


class Inspector:
    """Looks at each library and file once, so it serves one step of one run."""

    def __init__(self, workspace: Workspace) -> None:
        self._home = workspace.home
        self._version, self._fingerprint = cache(_installed_version), cache(fingerprint)

    def changed(self, used: Dependencies) -> list[str]:
        """The names of those that are not as they were."""
        names = [name for name, was in used.libraries.items() if self._version(name) != was]
        for folder, files in ((PACKAGE, used.models), (self._home, used.files)):
            names += [
                name for name, was in files.items() if self._fingerprint(folder / name) != was
            ]
        return names


def _installed_version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None
