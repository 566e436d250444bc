"""A study's data: what identifies each set, and how it is prepared for the jobs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bimlc.datasets.catalogue.entries import catalogue
from bimlc.datasets.formats.locations import label_file
from bimlc.errors import DatasetError
from bimlc.files import digest, file_digest
from bimlc.studies.fingerprints import module_digest
from bimlc.studies.layout import PREPARED, slug
from bimlc.studies.schema import OwnData


@dataclass(frozen=True)
class Input:
    name: str
    own: dict[str, Any] | None  # the user's file and how to read it; None for the catalogue's
    allow_missing: bool
    identity: str  # the same for the same files, on any machine
    path: str  # of the prepared data; also changes with the code that prepares them


def public_input(name: str) -> Input:
    entry = catalogue()[name]
    identity = digest([source.checksum for source in entry.sources])
    reading = entry.content or module_digest(f"datasets.catalogue.{entry.reader}")
    return Input(name, None, False, identity, _prepared_path(name, identity, reading))


def own_input(name: str, own: OwnData, allow_missing: bool) -> Input:
    path = Path(own.path)
    files = [path, label_file(path, own.labels), own.test_path and Path(own.test_path)]
    try:
        contents = [file_digest(file) for file in files if file]
    except OSError as error:
        raise DatasetError(f"{error.filename}: {error.strerror}. Check the path.") from error
    identity = digest(contents, own.labels, own.columns, allow_missing)
    prepared = _prepared_path(name, identity, module_digest("datasets.read"))
    return Input(name, own.model_dump(), allow_missing, identity, prepared)


def _prepared_path(name: str, identity: str, reading: str) -> str:
    return str(PREPARED / f"{slug(name)}-{digest(name, identity, reading)}.npz")
