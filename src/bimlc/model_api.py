"""Fit and load a model from Python."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from bimlc.api import given_settings, with_methods
from bimlc.datasets.formats.known import PathOrFrame
from bimlc.datasets.options import Labels, ReadOptions
from bimlc.errors import ConfigError
from bimlc.fitted.making import fit_to_rows
from bimlc.fitted.model import Model, warn_of
from bimlc.fitted.model_file import read_model
from bimlc.names import DEFAULT_METHOD, ColumnRole
from bimlc.studies.config.loading import Settings, load_config
from bimlc.studies.config.request import Request, settle
from bimlc.studies.config.sections import OwnData

GivenConfig = Mapping[str, Any] | str | PathLike[str] | None


def fit_model(
    data: PathOrFrame,
    labels: Labels = None,
    *,
    method: Any = DEFAULT_METHOD,
    metric: str | None = None,
    thresholds: bool = True,
    scale: bool = False,
    impute: bool = False,
    seed: int | None = None,
    group: str | None = None,
    time: str | None = None,
    config: GivenConfig = None,
    columns: Mapping[str, ColumnRole] | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    tag_separator: str | None = None,
    min_label_rows: int = 0,
) -> Model:
    """Select on held-out rows, and fit to all, as `bimlc fit` does. Its notices are warnings.

    Parameters
    ----------
    data, labels : a path or a DataFrame, and its labels. These, and `columns` and all after it,
        are those of `read_dataset`.
    method : a method's name, or an estimator.
    metric : what the parameters and thresholds are chosen for; micro_f1 by default.
    thresholds : False predicts as the method does, without tuned thresholds.
    scale, impute : standardise the features; fill each gap with its column's median.
    seed : of the held-out rows and the estimator; 0 by default.
    group, time : a column, so that whole groups, or the latest rows, are the ones held out.
    config : your own methods or metrics, as a dict or the path of a YAML file.
    """
    options = ReadOptions(
        labels, columns or {}, encoding, header, tag_separator, min_label_rows, group, time
    )
    names, settings = with_methods(_without_data(config), method)
    if not names or len(names) > 1:
        raise ConfigError("A model has one method. `run_study` compares several.")
    protocol: Settings = {step: True for step, on in (("scale", scale), ("impute", impute)) if on}
    if seed is not None:
        protocol["seed"] = seed
    file = _own_data(data, options)
    settled = settle(Request(None, None, names, settings, file, protocol, metric))
    with _keeping_global_generators():
        fitted = fit_to_rows(data, names[0], settled, thresholds)
    warn_of(fitted.notices)
    return Model(fitted.model, settled)


def load_model(path: str | PathLike[str], config: GivenConfig = None) -> Model:
    """Open a file of `bimlc fit` or `Model.save`. `config` must name an estimator of your own."""
    loaded = load_config(with_methods(_without_data(config), None)[1])
    saved = read_model(Path(path).expanduser(), loaded)
    warn_of(saved.notices)
    return Model(saved, loaded)


def _without_data(config: GivenConfig) -> Settings:
    """A study's config may hold DataFrames, which are not read here."""

    def named(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: named(item) for key, item in value.items()}
        return type(value).__name__ if hasattr(value, "to_numpy") else value

    return {k: named(v) if k == "datasets" else v for k, v in given_settings(config).items()}


def _own_data(data: PathOrFrame, options: ReadOptions) -> OwnData:
    labels: Any = options.labels
    if isinstance(labels, str | PathLike):
        labels = fspath(labels)
    elif labels is not None:
        labels = options.label_names if options.label_count is None else options.label_count
    path = fspath(data) if isinstance(data, str | PathLike) else "DataFrame"
    columns = {str(name): role for name, role in options.columns.items()}
    plain = {"labels": labels, "columns": columns, "min_label_rows": int(options.min_label_rows)}
    return OwnData(path=path, **vars(options) | plain)


@contextmanager
def _keeping_global_generators() -> Iterator[None]:
    """A fit seeds them, for estimators that have no `random_state`."""
    numpys, pythons = np.random.get_state(), random.getstate()  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(numpys)  # noqa: NPY002
        random.setstate(pythons)
