"""Turn a study into jobs. Each output's path holds a digest of all that it depends on, so a file
that exists is up to date."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from functools import cache, cached_property
from itertools import product
from typing import Any

from bimlc.errors import ConfigError
from bimlc.evaluation.specs import Job, Params, Recipe, Splitting, grid_points
from bimlc.files import digest, file_digest
from bimlc.studies.fingerprints import estimators_digest, module_digest
from bimlc.studies.inputs import Input, own_input, public_input
from bimlc.studies.layout import JOBS, PACKAGE, PLANS, REFERENCE, RESULTS, SPLITS, slug
from bimlc.studies.schema import Config, Method, Protocol, Study, Sweep, Variation

_PROTOCOL_SETTINGS = ("seed", "scale")  # any other swept key is the estimator's parameter


@dataclass(frozen=True)
class Split:
    data: Input
    splitting: Splitting
    path: str


@dataclass(frozen=True)
class Run:
    dataset: str
    method: str
    settings: list[str]  # as scores.csv spells them
    split: Split
    job: Job
    code: str
    identity: str  # of the data, the splits and the method's settings, but not of the code
    path: str
    reference: str | None  # the shipped study whose scores stand in for this job


@dataclass(frozen=True)
class Plan:
    name: str
    study: Study
    methods: dict[str, Method]
    runs: list[Run]

    @cached_property
    def json(self) -> str:
        methods = {name: method.model_dump() for name, method in self.methods.items()}
        content = {"name": self.name, "study": self.study.model_dump(), "methods": methods}
        return json.dumps(
            content | {"tuned": self.study.shows_tuned, "runs": self.runs}, default=vars
        )

    @cached_property
    def digest(self) -> str:
        lenders = sorted({run.reference for run in self.runs if run.reference})
        borrowed = [file_digest(REFERENCE / name / "scores.csv") for name in lenders]
        return digest(self.json, borrowed, _summary_digest())

    @property
    def path(self) -> str:
        return str(PLANS / f"{self.name}-{self.digest}.json")

    @property
    def stamp(self) -> str:
        """Exists only while the study's folder holds this plan's complete results."""
        return str(RESULTS / self.name / f".complete-{self.digest}")

    @property
    def inputs(self) -> list[str]:
        splits = dict.fromkeys(run.split.path for run in self.runs)
        return [*splits, *(run.path for run in self.runs if run.reference is None)]


def make_plan(config: Config, name: str) -> Plan:
    study = config.studies[name]
    plain = Sweep(methods=study.methods)
    runs: list[Run] = []
    for dataset in study.datasets:
        own = config.datasets.get(dataset)
        data = own_input(dataset, own, study.protocol.impute) if own else public_input(dataset)
        if (study.protocol.splits == "predefined") != bool(own and own.test_path):
            raise ConfigError(
                f"In the study {name!r}, `splits: predefined` and a `test_path` for {dataset!r} "
                "need each other. Give both, or neither."
            )
        for sweep in (plain, *study.sweeps):
            if sweep.datasets is None or dataset in sweep.datasets:
                for method in sweep.methods:
                    runs += _runs(study, sweep, data, method, config.methods[method])
    _reject_overlaps(runs)
    used = dict.fromkeys(run.method for run in runs)
    return Plan(name, study, {method: config.methods[method] for method in used}, runs)


def make_recipe(
    method: Method, dataset: str, protocol: Protocol, sweep: Sweep | None = None
) -> Recipe:
    """A parameter that is fixed or swept leaves the grid."""
    variation = method.per_dataset.get(dataset, Variation())
    params = method.params | variation.params
    grids = (sweep and sweep.grid, variation.grid, method.grid)
    grid = next(grid for grid in grids if isinstance(grid, dict))
    given = params.keys() | (sweep.settings.keys() if sweep else set())
    grid = {name: values for name, values in grid.items() if name not in given}
    at_most: dict[str, str] = {name: size for name, size in method.at_most.items() if name in grid}
    return Recipe(
        method.estimator, params, grid, at_most, protocol.scale, protocol.impute, protocol.seed
    )


def code_digest(job: Job) -> str:
    named = [vars(job.recipe), job.settings]
    return digest(module_digest("evaluation.outcomes"), estimators_digest(named))


def format_setting(setting: Params) -> str:
    spelled = {key: v if isinstance(v, str) else json.dumps(v) for key, v in setting.items()}
    return ";".join(f"{key}={value}" for key, value in sorted(spelled.items()))


def _runs(study: Study, sweep: Sweep, data: Input, name: str, method: Method) -> Iterator[Run]:
    settings = grid_points({k: v for k, v in sweep.settings.items() if k not in _PROTOCOL_SETTINGS})
    for changes in grid_points(
        {k: v for k, v in sweep.settings.items() if k in _PROTOCOL_SETTINGS}
    ):
        protocol = study.protocol.model_copy(update=changes)
        split, recipe = _split(data, protocol), make_recipe(method, data.name, protocol, sweep)
        select_by = protocol.select_by if sweep.select_by is None else sweep.select_by
        if not select_by and any(len(values) > 1 for values in recipe.grid.values()):
            select_by = [study.rank_by]
        spelled = [format_setting(changes | setting) for setting in settings]
        tune = protocol.tune_thresholds and method.has_scores and not sweep.settings
        options = protocol.keep_predictions, tune and bool(select_by), sweep.max_seconds
        for folds in _fold_groups(protocol, sweep, data.name):
            job = Job(recipe, folds, list(select_by), settings, *options)
            code = code_digest(job)
            identity = digest(data.identity, vars(split.splitting), asdict(job))
            file = f"{folds[0]}-{digest(split.path, identity, code)}.npz"
            path = str(JOBS / slug(data.name) / slug(name) / file)
            borrowed = name in study.from_reference
            reference = _reference_for(study, data.name, name, identity) if borrowed else None
            yield Run(data.name, name, spelled, split, job, code, identity, path, reference)


def _split(data: Input, protocol: Protocol) -> Split:
    splitting = Splitting(**{key.name: getattr(protocol, key.name) for key in fields(Splitting)})
    key = digest(data.path, vars(splitting), module_digest("evaluation.splits"))
    return Split(data, splitting, str(SPLITS / f"{slug(data.name)}-{key}.npz"))


def _fold_groups(protocol: Protocol, sweep: Sweep, dataset: str) -> list[list[int]]:
    n_splits = 1 if protocol.splits == "predefined" else protocol.n_splits
    folds = list(range(n_splits))[: sweep.first_splits]
    size = sweep.splits_per_job or protocol.splits_per_job
    size = size.get(dataset, 1) if isinstance(size, dict) else size
    return [folds[start : start + size] for start in range(0, len(folds), size)]


def _reject_overlaps(runs: list[Run]) -> None:
    seen = set()
    for run in runs:
        for cell in product([run.dataset], [run.method], run.settings, run.job.folds):
            if cell in seen:
                raise ConfigError(f"The study runs {cell[1]} twice on {cell[0]} with {cell[2]!r}.")
            seen.add(cell)


def _reference_for(study: Study, dataset: str, method: str, identity: str) -> str | None:
    """A shipped study that has this very job, with all the scores that `study` shows."""
    for name, about in _references().items():
        has_metrics = set(study.metrics) <= set(about["study"]["metrics"])
        has_scores = has_metrics and about["tuned"] >= study.shows_tuned
        if has_scores and identity in about["jobs"].get(dataset, {}).get(method, []):
            return name
    return None


@cache
def _references() -> dict[str, dict[str, Any]]:
    files = sorted(
        REFERENCE.glob("*/study.json"), key=lambda file: file.parent.name != "replication"
    )
    return {file.parent.name: json.loads(file.read_bytes()) for file in files}


@cache
def _summary_digest() -> str:
    files = (
        file for file in (PACKAGE / "reporting").rglob("*") if file.suffix in (".yaml", ".html")
    )
    return digest(module_digest("studies.summary"), [file_digest(file) for file in sorted(files)])
