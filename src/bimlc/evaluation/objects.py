"""Settings from Python may hold objects, such as an estimator whose class a notebook defines."""

import hashlib
import io
from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle
import numpy as np

from bimlc.errors import ConfigError, describe
from bimlc.evaluation.importing import Pickled
from bimlc.settings import Settings, merge, read_settings

GivenConfig = Mapping[str, Any] | str | PathLike[str] | None

_PLAIN = (str, int, float, type(None))


def given_settings(config: GivenConfig) -> Settings:
    if isinstance(config, str | PathLike):
        return read_settings(Path(config))
    return portable_settings(dict(config or {}))


def with_methods(settings: Settings, methods: Any) -> tuple[list[str], Settings]:
    """The names of these methods in order, and settings that define those given as objects."""
    if isinstance(methods, Mapping):
        return list(methods), merge(settings, portable_settings({"methods": dict(methods)}))
    names, objects = [], {}
    for method in [methods] if isinstance(methods, str) or hasattr(methods, "fit") else methods:
        names.append(method if isinstance(method, str) else _name_of(method))
        if names[-1] in objects:
            raise ConfigError(f"Two methods are {names[-1]}. Name them in a dict.")
        if not isinstance(method, str):
            objects[names[-1]] = method
    return names, with_methods(settings, objects)[1] if objects else settings


def portable_settings(settings: Settings) -> Settings:
    """A copy that another process can use. An estimator may stand for a whole method."""
    methods = settings.get("methods")
    if isinstance(methods, dict):
        wrapped = {name: {"estimator": m} for name, m in methods.items() if hasattr(m, "fit")}
        settings = settings | {"methods": methods | wrapped}
    return {
        key: _portable(value, key, pickles=key != "datasets") for key, value in settings.items()
    }


def _name_of(value: Any) -> str:
    return getattr(value, "__name__", type(value).__name__)


def _portable(value: Any, key: Any, pickles: bool) -> Any:
    if isinstance(value, dict):
        if key in ("grid", "settings"):
            value = {
                n: list(v) if isinstance(v, np.ndarray | range) else v for n, v in value.items()
            }
        return {_portable(n, None, False): _portable(v, n, pickles) for n, v in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_portable(item, None, pickles) for item in value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, PathLike):
        return fspath(value)
    return _pickled(value) if pickles and not isinstance(value, _PLAIN) else value


def _pickled(value: Any) -> Pickled:
    essence = io.BytesIO()
    try:
        content = cloudpickle.dumps(value)
        _EssencePickler(essence).dump(value)
    except Exception as error:  # pickling calls the object's own methods
        raise ConfigError(
            f"{_name_of(value)} cannot be sent to another process ({describe(error)}). Create what "
            "cannot be pickled inside `fit`."
        ) from error
    pickled = Pickled(f"<{_name_of(value)} {hashlib.sha256(essence.getvalue()).hexdigest()[:16]}>")
    pickled.content, pickled.description = content, " ".join(repr(value).split())
    return pickled


class _EssencePickler(cloudpickle.Pickler):
    """Leaves out what differs when the same notebook cell runs again, or in another kernel."""

    def persistent_id(self, value: Any) -> Any:
        if type(value) is str:  # or it would matter which equal strings are one object
            return value.encode(errors="surrogatepass")
        if type(value) in (set, frozenset):  # whose order differs from one process to the next
            return [type(value).__name__, *sorted(value, key=repr)]
        if isinstance(value, CodeType):  # without its file and its lines
            arguments = value.co_argcount, value.co_kwonlyargcount, value.co_flags
            names = value.co_names, value.co_varnames, value.co_freevars
            return [value.co_code, value.co_exceptiontable, value.co_consts, *arguments, *names]
        return None

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if reduced is NotImplemented or not isinstance(value, type):
            return reduced
        make, arguments, *state = reduced  # among the arguments is a random name for the class
        return make, (value.__name__, *(a for a in arguments if not isinstance(a, str))), *state
