"""Digests of code, so that an edit reruns exactly the jobs that could give another result.

Source is followed through its imports and compared as syntax, so comments, docstrings and layout
do not count. Of an installed library, the version counts.
"""

import ast
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bimlc.errors import ConfigError
from bimlc.files import digest
from bimlc.studies.layout import PACKAGE

_DISTRIBUTIONS = {"sklearn": "scikit-learn", "skmultilearn": "scikit-multilearn"}


@cache
def module_digest(*modules: str) -> str:
    """Of some of bimlc's own modules, with all that they import from it."""
    return _source_digest([_own_file(f"bimlc.{module}") for module in modules], PACKAGE.parent)


def estimators_digest(value: Any) -> str:
    """Of every estimator that is named anywhere in a nested value."""
    return digest([_estimator_digest(path) for path in estimator_paths(value)])


def estimator_paths(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("estimator"), str):
            yield value["estimator"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from estimator_paths(item)


@cache
def _estimator_digest(path: str) -> str:
    if ":" in path:
        file = Path(path.rpartition(":")[0])
        if not file.is_file():
            raise ConfigError(f"There is no file {file} for the estimator {path}. Check the path.")
        return _source_digest([file.resolve()], file.resolve().parent)
    module, _, name = path.rpartition(".")
    package = module.partition(".")[0]
    spec = find_spec(package) if package else None
    if spec is None or spec.origin is None:
        raise ConfigError(
            f"The estimator {path} cannot be found. Install its package, or write it as "
            "package.module.Class or file.py:Class."
        )
    origin = Path(spec.origin)
    if package != "bimlc" and {"site-packages", "dist-packages"} & set(origin.parts):
        known = _DISTRIBUTIONS.get(package)
        names = [known] if known else metadata.packages_distributions().get(package, [])
        return digest([metadata.version(name) for name in names])
    root = origin.parents[1] if spec.submodule_search_locations else origin.parent
    return _source_digest(_files_of(module, [name], root), root)


def _source_digest(files: list[Path], root: Path) -> str:
    seen, waiting = set(), list(files)
    while waiting:
        if (file := waiting.pop()) not in seen:
            seen.add(file)
            waiting += _imports(file, root)
    return digest(sorted(_syntax(file) for file in seen))


@cache
def _imports(file: Path, root: Path) -> list[Path]:
    files = []
    for node in ast.walk(_parse(file)):
        if isinstance(node, ast.Import):
            files += [found for alias in node.names for found in _files_of(alias.name, [], root)]
        elif isinstance(node, ast.ImportFrom):
            base = file.parents[node.level - 1] if node.level else root
            files += _files_of(node.module or "", [alias.name for alias in node.names], base)
    # Installed, bimlc lies beside the libraries that it imports, and those are not followed.
    is_own = file.is_relative_to(PACKAGE)
    return [found for found in files if found.is_relative_to(PACKAGE) or not is_own]


def _files_of(module: str, names: list[str], root: Path) -> list[Path]:
    """The source under `root`, or in bimlc, that importing `names` from `module` runs."""
    if module == "bimlc" and names:  # its exports are lazy, so only the named ones count
        from bimlc import _HOMES

        return [_own_file(f"bimlc.{_HOMES[name]}") for name in names if name in _HOMES]
    folder = (PACKAGE.parent if module.partition(".")[0] == "bimlc" else root).joinpath(
        *module.split(".")
    )
    stems = [folder, *(folder / name for name in names)]
    candidates = [file for stem in stems for file in (Path(f"{stem}.py"), stem / "__init__.py")]
    return [file for file in candidates if file.is_file()]


def _own_file(module: str) -> Path:
    return _files_of(module, [], PACKAGE.parent)[0]


@cache
def _parse(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise ConfigError(f"{file}, line {error.lineno}: {error.msg}. Mend that line.") from None


@cache
def _syntax(file: Path) -> str:
    tree = _parse(file)
    for node in ast.walk(tree):
        has_body = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if has_body and ast.get_docstring(node):  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return digest(ast.dump(tree))
