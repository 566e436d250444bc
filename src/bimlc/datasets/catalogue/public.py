"""Fetch and read a data set of the catalogue."""

from dataclasses import replace
from pathlib import Path

from bimlc.datasets.catalogue.corel import read_corel
from bimlc.datasets.catalogue.download import fetch, is_intact
from bimlc.datasets.catalogue.entries import Entry, all_sources
from bimlc.datasets.catalogue.mirflickr import read_mirflickr
from bimlc.datasets.dataset import Dataset, content_digest
from bimlc.datasets.options import ReadOptions
from bimlc.datasets.read import read_with_schema
from bimlc.errors import DatasetError


def download(entry: Entry, folder: Path, mirror: str | None) -> list[Path]:
    """The entry's own files or, where those cannot be had, its fallback."""
    fallback = all_sources().get(entry.fallback or "")
    if fallback and is_intact(folder / fallback.file, fallback):
        return [folder / fallback.file]
    try:
        return [fetch(source, folder, mirror) for source in entry.sources]
    except DatasetError as first_failure:
        if fallback is None:
            raise
        try:
            return [fetch(fallback, folder, mirror)]
        except DatasetError as failure:
            raise DatasetError(f"{first_failure}\n{failure}") from None


def load_public(entry: Entry, folder: Path, mirror: str | None) -> Dataset:
    files = download(entry, folder, mirror)
    if entry.fallback and files == [folder / entry.fallback]:
        data, _ = read_with_schema(files[0], ReadOptions(entry.shape[2]))
    elif entry.reader == "mulan":
        *parts, xml = files
        data, _ = read_with_schema(parts[0], ReadOptions(xml), parts[1] if parts[1:] else None)
    else:
        read = {"mirflickr": read_mirflickr, "corel": read_corel}[entry.reader]
        data = read(folder / entry.name)
    shape = [*data.X.shape, data.Y.shape[1]]
    if shape != entry.shape or (entry.content and entry.content != content_digest(data)):
        raise DatasetError(
            f"{entry.name} was read with shape {shape} and content {content_digest(data)}, but the "
            f"catalogue has {entry.shape} and {entry.content}. Remove {folder / entry.name}, "
            "and try again."
        )
    return replace(data, n_train=None)
