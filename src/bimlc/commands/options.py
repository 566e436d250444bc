"""Turn the options that several commands share into settings."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from bimlc.errors import ConfigError
from bimlc.studies.config import Settings, read_settings
from bimlc.studies.schema import OwnData


def user_settings(arguments: Namespace) -> Settings:
    return read_settings(arguments.config) if arguments.config else {}


def names(words: list[str] | None) -> list[str] | None:
    """`a b` or `a,b`."""
    if words and len(words) == 1:
        return [name.strip() for name in words[0].split(",") if name.strip()]
    return words


def own_data(arguments: Namespace) -> OwnData:
    words, test = arguments.labels or [], getattr(arguments, "test", None)
    labels: Any = names(arguments.labels)
    if len(words) == 1 and words[0].isdecimal():
        labels = int(words[0])
    elif len(words) == 1 and words[0].lower().endswith((".xml", ".xml.gz")):
        labels = words[0]
    return OwnData(
        path=str(arguments.file),
        labels=labels,
        test_path=test and str(test),
        columns=dict(arguments.column),
    )


def protocol_changes(arguments: Namespace) -> Settings:
    changes = {name: True for name in ("scale", "impute") if getattr(arguments, name)}
    return changes | ({} if arguments.seed is None else {"seed": arguments.seed})


def output_path(arguments: Namespace, ending: str) -> Path:
    """The given path or, by default, the data file's stem with `ending`."""
    stem = Path(arguments.file.name.removesuffix(".gz")).stem
    output = arguments.output or Path(stem + ending)
    inputs = (getattr(arguments, name, None) for name in ("file", "model", "config"))
    if output.is_dir() or any(path and path.resolve() == output.resolve() for path in inputs):
        raise ConfigError(f"{output} is a folder or an input. Name another file with --output.")
    return output
