"""The classes, functions and objects that a config names."""

import pickle
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bimlc.errors import ConfigError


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


def estimator_paths(value: Any) -> Iterator[str]:
    """Of every estimator that is named anywhere in a nested value."""
    if isinstance(value, dict):
        if isinstance(value.get("estimator"), str) and value["estimator"]:
            yield value["estimator"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from estimator_paths(item)


def checkouts_of(paths: Iterable[str]) -> list[str]:
    """Where the paths' packages are, unless installed: another checkout is another method."""
    places = {_package_location(path) for path in paths if not isinstance(path, Pickled)}
    return sorted(str(place) for place in places if place and not is_installed(place))


def is_installed(file: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & set(file.parts))


def _package_location(path: str) -> Path | None:
    if ":" in path:
        if not Path(file := path.rpartition(":")[0]).is_file():
            raise ConfigError(f"There is no file {file} for {path}. Check the path.")
        return None
    package = path.rpartition(".")[0].partition(".")[0]
    if package == "bimlc":
        return None
    spec = find_spec(package) if package and package != "__main__" else None
    if spec is None:
        raise ConfigError(
            f"{path} cannot be found. Install its package, or write it as package.module.Name or "
            "file.py:Name. From Python, pass the object itself."
        )
    return Path(spec.origin or next(iter(spec.submodule_search_locations or ["."])))
