"""Lay a user's settings over the shipped config.yaml, and validate the whole."""

import os
import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from bimlc.datasets.catalogue.public_sets import catalogue
from bimlc.errors import ConfigError
from bimlc.evaluation.metrics.table import METRICS
from bimlc.studies.config.papers import paper_reports
from bimlc.studies.config.sections import Config, Study
from bimlc.studies.config.slices import slice_study
from bimlc.studies.workspace import SHIPPED

Settings = dict[str, Any]

_STUDY_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_TAKEN_NAMES = {"all", "jobs", "logs", "plans", "reference", "splits"}
_TAKEN_NAMES |= {"download", "prepare", "split", "evaluate", "summarise"}
_NAME_KEYS = ("datasets", "label", "title", "name", "predictions", "latex", "caption")
_DESCRIPTIONS = ("title", "label", "latex", "note")
_EXPONENT_NUMBER = re.compile(r"[-+]?[\d.]*\d\.?e[-+]?\d+", re.IGNORECASE)


class _Loader(yaml.SafeLoader):
    """PyYAML would let the last of two equal keys win in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                raise yaml.MarkedYAMLError(
                    None, None, f"{key.value!r} occurs twice", key.start_mark
                )
        return super().construct_mapping(node, deep)


def read_settings(path: Path) -> Settings:
    try:
        with path.open("rb") as file:
            settings = yaml.load(file, _Loader)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}. Check the path.") from error
    except yaml.YAMLError as error:
        raise ConfigError(f"{path} is not valid YAML in UTF-8: {error}") from error
    if not isinstance(settings, dict | None):
        raise ConfigError(f"{path} must hold keys such as `methods:` or `studies:`.")
    return settings or {}


def load_config(overrides: Settings) -> Config:
    shipped = read_settings(SHIPPED / "config.yaml")
    # First, so that a user's change to one shipped method leaves the others as they are.
    shipped["methods"] = _all_extended(shipped["methods"], "method")
    # Only the papers' names are reserved, so that no new name of ours breaks a config.
    papers = [study for study in _studies_of(shipped) if study.paper]
    for name in defined_methods(overrides) - {name for s in papers for name in s.all_methods}:
        shipped["methods"].pop(name, None)
    for name in defined_studies(overrides) - set(shipped["templates"].values()):
        _give_way(shipped["studies"], name)
    settings = merge(shipped, _with_numbers(overrides))
    settings["methods"] = _all_extended(settings["methods"], "method")
    settings["studies"] = _all_extended(settings["studies"], "study")
    settings["mirror"] = os.environ.get("BIMLC_MIRROR") or settings["mirror"]
    try:
        config = Config.model_validate(settings)
    except ValidationError as error:
        problems = "".join(f"\n  {_describe(problem)}" for problem in error.errors())
        raise ConfigError(f"The config is not valid:{problems}") from None
    _check_names(config, [name for study in papers for name in study.datasets])
    template = config.studies[config.templates.for_catalogue]
    for name in catalogue():
        if name not in config.datasets:
            config.studies.setdefault(name, slice_study(template, datasets=[name]))
    return config


def defined_methods(settings: Settings) -> set[str]:
    """Those that are given whole, and not as changes to a shipped one."""
    return _having(settings.get("methods"), {"estimator"}, {"predictions"}, {"extends"})


def defined_studies(settings: Settings) -> set[str]:
    wholes = {"datasets", "methods"}, {"datasets", "sweeps"}, {"extends"}
    return _having(settings.get("studies"), *wholes)


def _having(entries: Any, *choices: set[str]) -> set[str]:
    return {
        name
        for name, entry in (entries.items() if isinstance(entries, dict) else [])
        if isinstance(entry, dict) and any(keys <= entry.keys() for keys in choices)
    }


def _give_way(studies: Settings, name: str) -> None:
    """Remove a shipped study that is no paper's. Those that extend it stay as they are."""
    if name in studies and not studies[name].get("paper"):
        extended = _all_extended(studies, "study")
        studies |= {n: extended[n] for n, study in studies.items() if study.get("extends") == name}
        del studies[name]


def _studies_of(settings: Settings) -> list[Study]:
    return [Study(**study) for study in _all_extended(settings["studies"], "study").values()]


def merge(base: Any, override: Any, key: str = "") -> Any:
    """Mappings merge key by key, but a grid, or a method with another estimator, is replaced."""
    if not (isinstance(base, dict) and isinstance(override, dict)) or key == "grid":
        return override
    if override.get("estimator", base.get("estimator")) != base.get("estimator"):
        return override
    if "grid" in override:  # which the shipped parameters and per-data-set grids would hide
        base = {name: value for name, value in base.items() if name != "per_dataset"}
        if isinstance(override["grid"], dict) and "params" in base:
            base["params"] = {k: v for k, v in base["params"].items() if k not in override["grid"]}
    return base | {name: merge(base.get(name), value, name) for name, value in override.items()}


def require_known(names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            close = get_close_matches(name.lower(), known, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."
            raise ConfigError(f"There is no {kind} {name!r}. {hint}")


def dataset_names(config: Config) -> list[str]:
    return list(catalogue() | config.datasets)


def _with_numbers(value: Any) -> Any:
    """YAML 1.1 reads 1e-3 as text."""
    if isinstance(value, dict):
        return {k: v if k in _NAME_KEYS else _with_numbers(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_with_numbers(item) for item in value]
    return float(value) if isinstance(value, str) and _EXPONENT_NUMBER.fullmatch(value) else value


def _all_extended(entries: Any, kind: str) -> Any:
    """Each entry laid over the one that it `extends`, but for that one's descriptions."""

    def extended(name: str, children: list[str]) -> Any:
        entry = entries[name]
        if not isinstance(entry, dict) or "extends" not in entry:
            return entry
        parent = str(entry["extends"])
        require_known([parent], entries, f"{kind} to extend named")
        if parent in (*children, name):
            raise ConfigError(f"The {kind} {name!r} extends itself.")
        base = extended(parent, [*children, name])
        if isinstance(base, dict):
            base = {key: value for key, value in base.items() if key not in _DESCRIPTIONS}
        return merge(base, {key: value for key, value in entry.items() if key != "extends"})

    return {name: extended(name, []) for name in entries} if isinstance(entries, dict) else entries


def _describe(problem: Any) -> str:
    place = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        return f"{place}: unknown key. docs/configuration.md lists the keys."
    given = "" if problem["type"] == "missing" else f" (got {problem['input']!r:.60})"
    return f"{place}: {problem['msg']}{given}"


def _check_names(config: Config, reserved_data: list[str]) -> None:
    if taken := config.datasets.keys() & reserved_data:
        raise ConfigError(f"The data set name {taken.pop()!r} is the catalogue's. Choose another.")
    if taken := config.metrics.keys() & METRICS.keys():
        raise ConfigError(f"The metric name {taken.pop()!r} is a built-in one's. Choose another.")
    require_known(config.default_studies, [*config.studies, *catalogue()], "study")
    templates = config.templates
    require_known([templates.for_catalogue, templates.for_own_data], config.studies, "study")
    for method in config.methods.values():
        require_known(method.per_dataset, dataset_names(config), "data set")
    for name, study in config.studies.items():
        if not _STUDY_NAME.fullmatch(name) or name.lower() in _TAKEN_NAMES:
            raise ConfigError(
                f"A study cannot be named {name!r}. Use letters, digits, - and _, and none of: "
                f"{', '.join(sorted(_TAKEN_NAMES))}. Its `title` may be any text."
            )
        _check_study(study, config)


def shows_tuned(study: Study) -> bool:
    paper_allows = study.paper is None or paper_reports()[study.paper].shows_tuned
    return study.protocol.tune_thresholds and paper_allows


def _check_tuned_table(study: Study, names: list[str | None], config: Config) -> None:
    if not shows_tuned(study):
        raise ConfigError(
            "A table with `tuned: true` needs `tune_thresholds` in the protocol, and `paper: null`."
        )
    for name, method in config.methods.items():
        if name in names and (method.predictions or not method.has_scores):
            raise ConfigError(f"{name!r} has no tuned thresholds, so its table cannot be `tuned`.")


def _check_study(study: Study, config: Config) -> None:
    named = [name for sweep in study.sweeps for name in sweep.datasets or []]
    grouped = study.protocol.splits_per_job
    named += grouped if isinstance(grouped, dict) else []
    require_known(study.datasets + named, dataset_names(config), "data set")
    require_known(study.all_metrics, [*METRICS, *config.metrics], "metric")
    if study.paper:
        require_known([study.paper], paper_reports(), "paper")
    if study.rank_by not in study.metrics:
        raise ConfigError(f"`rank_by` is {study.rank_by}, which the study's `metrics` must list.")
    for table in study.tables.values():
        require_known(table.metrics or [], study.metrics, "metric in the study's `metrics` named")
        require_known(table.methods or [], config.methods, "method")
        if table.tuned:
            _check_tuned_table(study, [*(table.methods or []), study.compare_to], config)
    for sweep in (sweep for sweep in study.sweeps if sweep.variants):
        if lacking := [name for name in sweep.methods if name not in study.methods]:
            raise ConfigError(
                f"List {lacking[0]!r} in `methods` too: its variants are held against it."
            )
    compared = [study.compare_to] if study.compare_to else []
    require_known(study.all_methods + study.from_reference + compared, config.methods, "method")
