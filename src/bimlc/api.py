"""Studies and public data from Python."""

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pandas import DataFrame

from bimlc.datasets.catalogue.public_sets import catalogue
from bimlc.datasets.dataset import Dataset
from bimlc.datasets.formats.frame import save_frame
from bimlc.errors import ConfigError, UserError
from bimlc.studies.config.loading import Settings, load_config, merge, read_settings, require_known
from bimlc.studies.config.objects import name_of, portable_settings
from bimlc.studies.config.request import Request, settle
from bimlc.studies.execution.launch import Resources
from bimlc.studies.planning.inputs import public_input
from bimlc.studies.planning.preparation import prepared_data
from bimlc.studies.results.results import Results, load_results
from bimlc.studies.running import run_config
from bimlc.studies.workspace import FRAMES, Workspace


def fetch_dataset(name: str, root: str | PathLike[str] = ".") -> Dataset:
    """A data set of the catalogue, whole. It is downloaded once, into `root`/data."""
    require_known([name], catalogue(), "data set")
    return prepared_data(public_input(name), Workspace.at(Path(root), load_config({}).mirror))


def run_study(
    study: str | None = None,
    datasets: Iterable[str] | None = None,
    methods: Iterable[Any] | Mapping[str, Any] | None = None,
    config: Mapping[str, Any] | str | PathLike[str] | None = None,
    root: str | PathLike[str] = ".",
    cores: int | None = None,
    reference: bool = False,
    force: bool = False,
    budget: float | None = None,
) -> Results:
    """Run a study as `bimlc run` does, fitting only the cells that are missing or stale.

    A method that fails is marked in the results, with a warning. If all fail, that is an error.

    Parameters
    ----------
    study : its name. Without one, it is chosen as `bimlc run --config` chooses.
    datasets : names, instead of the study's.
    methods : names or estimators, instead of the study's; or a dict of estimators by name.
    config : your settings, as a dict or the path of a YAML file. A dict may hold estimators and
        functions where a file holds their import paths, and a DataFrame for a data set's path.
    root : the folder for data/ and results/. Other paths are relative to the working folder.
    cores : how many to use; all by default.
    reference : take the shipped scores wherever data, splits and settings match.
    force : fit again even the cells that are up to date.
    budget : minutes. The methods are fitted in order, and those that do not finish are left out.
    """
    settings = _with_saved_frames(given_settings(config), Path(root).expanduser() / FRAMES)
    names, settings = with_methods(settings, methods)
    dataset_names = None if datasets is None else _as_list(datasets)
    settled = settle(Request(study, dataset_names, names, settings, reference=reference))
    if len(settled.default_studies) > 1:
        raise ConfigError(f"Name one study of these: {', '.join(settled.default_studies)}.")
    (folder,) = run_config(
        settled, Path(root), Resources(cores, minutes=budget), force, keep_oversized=bool(names)
    )

    results = load_results(folder)
    failures = [f"{h.method} failed on {h.dataset}: {h.reason}" for h in results.about.failures]
    if failures and results.scores.empty:
        raise UserError("\n".join(failures))
    for failure in failures:
        warnings.warn(failure, stacklevel=2)
    if budget:
        for hole in (hole for hole in results.about.holes if hole.kind == "over budget"):
            warnings.warn(f"{hole.method} on {hole.dataset}: {hole.reason}", stacklevel=2)
    return results


def given_settings(config: Mapping[str, Any] | str | PathLike[str] | None) -> Settings:
    return read_settings(Path(config)) if isinstance(config, str | PathLike) else dict(config or {})


def with_methods(settings: Settings, methods: Any) -> tuple[list[str] | None, Settings]:
    """The methods' names, and portable settings that define those given as objects."""
    names, objects = _named_methods(methods)
    settings = portable_settings(settings)
    return names, merge(settings, portable_settings({"methods": objects})) if objects else settings


def _with_saved_frames(settings: Settings, folder: Path) -> Settings:
    """Each DataFrame becomes a file, so that a study knows only one kind of own data."""

    def saved(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: saved(item) for key, item in value.items()}
        return save_frame(value, folder) if isinstance(value, DataFrame) else value

    return {key: saved(value) if key == "datasets" else value for key, value in settings.items()}


def _named_methods(methods: Any) -> tuple[list[str] | None, Settings]:
    """The names in order, and the definitions of those that are given here."""
    if methods is None:
        return None, {}
    if isinstance(methods, Mapping):
        return list(methods), dict(methods)
    names: list[str] = []
    objects = {}
    for method in _as_list(methods):
        if isinstance(method, str):
            names.append(method)
        elif name_of(method) in objects:
            raise ConfigError(f"Two methods are {name_of(method)}. Name them in a dict.")
        else:
            names.append(name_of(method))
            objects[name_of(method)] = method
    return names, objects


def _as_list(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) or hasattr(value, "fit") else list(value)
