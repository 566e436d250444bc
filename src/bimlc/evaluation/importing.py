"""Get the class, function or object that a config names."""

import pickle
import sys
from importlib import import_module
from pathlib import Path
from typing import Any


class Pickled(str):
    """A Python object in the place of a path. Its text names it, and holds a digest of it."""

    content: bytes
    description: str


def import_object(path: str) -> Any:
    """`package.module.Name`, or `folder/file.py:Name`."""
    if isinstance(path, Pickled):
        return pickle.loads(path.content)
    if ":" not in path:
        module_name, _, name = path.rpartition(".")
        return getattr(import_module(module_name), name)
    location, _, name = path.rpartition(":")
    file = Path(location).resolve()
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # last, so that no file there hides a library
    module = import_module(file.stem)
    if Path(module.__file__ or "").resolve() != file:
        raise ImportError(f"another module is named {file.stem!r}; rename {file.name}")
    return getattr(module, name)
