"""Write files whole or not at all, and fingerprint them."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path, which becomes `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def updating(folder: Path, keep_others: bool = False) -> Iterator[Path]:
    """Give an empty folder. If the block ends without an error, what it holds then takes the place
    of its namesakes in `folder`. With `keep_others`, a subfolder there keeps its other files."""
    staged = folder / ".partial"
    shutil.rmtree(staged, ignore_errors=True)
    (new := staged / "new").mkdir(parents=True)
    try:
        yield new
        for entry in sorted(new.rglob("*") if keep_others else new.iterdir()):
            target = folder / entry.relative_to(new)
            if keep_others and entry.is_dir():
                target.mkdir(exist_ok=True)
                continue
            if target.is_dir() and entry.is_dir():
                target.rename(staged / f"old-{entry.name}")
            entry.replace(target)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*values: Any) -> str:
    """A short fingerprint of JSON values. The order of keys counts, as it does in a grid."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def source_digest(folder: Path) -> str:
    """Of the code and templates in a folder of the package, byte for byte."""
    files = (file for file in folder.rglob("*") if file.suffix in (".py", ".yaml", ".html", ".js"))
    return digest([file_digest(file) for file in sorted(files)])
