"""The container of prepared data, splits and job results: a JSON header and arrays, in a .npz."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from bimlc.errors import UserError
from bimlc.files import replacing

FORMAT = 1


def save_archive(path: Path, header: dict[str, Any], arrays: dict[str, Any]) -> None:
    text = json.dumps({"format": FORMAT, **header}).encode()
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, header=np.frombuffer(text, np.uint8), **arrays)


def load_header(path: Path) -> dict[str, Any]:
    with np.load(path) as archive:
        header = json.loads(archive["header"].tobytes())
    if header.pop("format") > FORMAT:
        raise UserError(f"{path} was written by a newer bimlc. Upgrade to read it.")
    return header


def load_arrays(path: Path) -> dict[str, Any]:
    with np.load(path) as archive:
        return {name: archive[name] for name in archive.files if name != "header"}
