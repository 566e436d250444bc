"""Read a study's input, from the catalogue or from the user's file."""

from pathlib import Path

from bimlc.datasets.catalogue.entries import catalogue
from bimlc.datasets.catalogue.public import load_public
from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.dataset import Dataset, save_dataset
from bimlc.datasets.read import read_with_schema
from bimlc.errors import DatasetError
from bimlc.studies.inputs import Input, own_input
from bimlc.studies.layout import DOWNLOADS
from bimlc.studies.schema import OwnData


def ensure_prepared(source: Input, mirror: str | None) -> None:
    if Path(source.path).exists():
        return
    if source.own is None:
        data = load_public(catalogue()[source.name], DOWNLOADS, mirror)
    else:
        own = OwnData(**source.own)
        data, _ = read_own(own, source.allow_missing)
        if own_input(source.name, own, source.allow_missing) != source:
            raise DatasetError(f"{own.path} changed during the run. Run the command again.")
    save_dataset(Path(source.path), data)


def read_own(own: OwnData, allow_missing: bool) -> tuple[Dataset, Schema]:
    test_path = Path(own.test_path) if own.test_path else None
    return read_with_schema(Path(own.path), own.labels, own.columns, test_path, allow_missing)
