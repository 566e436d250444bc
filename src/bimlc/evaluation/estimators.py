"""Build the estimator that a method's import path and parameters describe."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from bimlc.evaluation.specs import Params


def import_estimator(path: str) -> Any:
    """`package.module.Class`, or `folder/file.py:Class`."""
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


def build_estimator(path: str, params: Params, seed: int) -> Any:
    """Every `random_state` that `params` leaves open gets the seed."""
    values = {name: _build_value(value, seed) for name, value in params.items()}
    nested = {name: values.pop(name) for name in params if "__" in name}
    estimator = import_estimator(path)(**values)
    if "random_state" in estimator.get_params(deep=False) and "random_state" not in params:
        nested["random_state"] = seed
    if nested:
        estimator.set_params(**nested)
    return estimator


def _build_value(value: Any, seed: int) -> Any:
    if isinstance(value, dict) and "estimator" in value:
        return build_estimator(value["estimator"], value.get("params", {}), seed)
    if isinstance(value, list):
        return [_build_value(item, seed) for item in value]
    return value
