"""What a data file's name says: its format, and the XML file of labels that goes with it."""

import re
from os import PathLike
from pathlib import Path


def format_suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def label_file(path: Path, labels: object) -> Path | None:
    """The MULAN XML file that `labels` names or, without `labels`, that lies beside an ARFF."""
    if isinstance(labels, PathLike):
        return Path(labels)
    if isinstance(labels, str):
        return Path(labels) if format_suffix(Path(labels)) == ".xml" else None
    if labels is not None or format_suffix(path) != ".arff" or not path.parent.is_dir():
        return None
    stem = path.name.lower().removesuffix(".gz").removesuffix(".arff")
    beside = {file.name.lower().removesuffix(".gz"): file for file in path.parent.iterdir()}
    shared_stem = re.sub(r"([-_](train|test|sparse))+$", "", stem)
    return beside.get(f"{stem}.xml") or beside.get(f"{shared_stem}.xml")
