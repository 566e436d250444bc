"""The classes and functions that a config names, found without importing them."""

from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bimlc.errors import ConfigError
from bimlc.evaluation.importing import Pickled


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
