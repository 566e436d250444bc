"""What the config may hold. docs/configuration.md explains each key."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    WrapValidator,
    model_validator,
)

from bimlc.datasets.formats.locations import format_suffix
from bimlc.datasets.options import ReadOptions
from bimlc.evaluation.importing import Pickled
from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.metrics.table import METRICS, USUAL_METRICS
from bimlc.evaluation.recipe import grid_points
from bimlc.names import ColumnRole

Share = Annotated[float, Field(gt=0, lt=1)]
Rate = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[StrictInt, Field(gt=0)]
FilledGrid = dict[str, Annotated[list[Any], Field(min_length=1)]]
ImportPath = Annotated[
    str, WrapValidator(lambda v, plain: v if isinstance(v, Pickled) else plain(v))
]


def _distinct(names: list[str]) -> list[str]:
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{twice[0]!r} is listed twice")
    return names


Names = Annotated[list[str], AfterValidator(_distinct)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)


class OwnData(Section):
    path: str
    labels: StrictInt | str | list[str] | None = None
    test_path: str | None = None
    columns: dict[str, ColumnRole] = {}
    encoding: str | None = None
    header: StrictBool | None = None
    tag_separator: str | None = None
    min_label_rows: Annotated[StrictInt, Field(ge=0)] = 0
    group: str | None = None
    time: str | None = None

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(exclude={"path", "test_path"}))

    def holds_split(self) -> bool:
        """Whether the file itself has training and test rows."""
        if format_suffix(Path(self.path)) != ".mat":
            return False
        from bimlc.datasets.formats.matlab import holds_split  # slow to import

        return holds_split(Path(self.path))


class OwnMetric(Section):
    function: ImportPath
    needs: Literal["labels", "scores"] = "labels"
    better: Literal["higher", "lower"]
    label: str | None = None
    percent: bool = False


def metric_table(own: dict[str, OwnMetric]) -> dict[str, Metric]:
    return METRICS | {
        name: Metric(name, m.label or name, m.needs, m.function, m.better, m.percent)
        for name, m in own.items()
    }


class Variation(Section):
    params: dict[str, Any] = {}
    grid: FilledGrid | None = None


class Method(Section):
    estimator: ImportPath = ""
    predictions: str | None = None  # a folder of scores that were computed elsewhere
    threshold: Annotated[float, Field(allow_inf_nan=False)] = 0
    label: str | None = None
    latex: str | None = None
    note: str | None = None
    params: dict[str, Any] = {}
    grid: FilledGrid = {}
    at_most: dict[str, Literal["features", "labels"]] = {}
    per_dataset: dict[str, Variation] = {}
    max_rows: Count | None = None
    has_scores: bool = True
    shaped_by: Names = []  # the data sets on which it was developed

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.estimator) == bool(self.predictions):
            raise ValueError("give either an `estimator` or a folder of `predictions`")
        if self.predictions and (self.params or self.grid or self.per_dataset):
            raise ValueError("`predictions` are not fitted here, and so take no parameters")
        if self.estimator and self.threshold:
            raise ValueError("a `threshold` is only for `predictions`")
        return self


class Protocol(Section):
    splits: Literal["folds", "stratified", "repeated", "predefined"] = "folds"
    n_splits: Annotated[StrictInt, Field(ge=2)] = 5
    n_repeats: Count = 1
    test_share: Share = 0.2
    validation_share: Share = 0.2
    sample_above: Count | None = None
    sample_rows: Count = 5000
    one_split_above: Count | None = None
    search_seconds: Count | None = None  # for a method on a data set; its folds share them
    drop_absent_labels: bool = False
    seed: Annotated[StrictInt, Field(ge=0, lt=2**32)] = 0
    select_by: Names = list(USUAL_METRICS)
    scale: bool = False
    impute: bool = False
    splits_per_job: Count | dict[str, Count] | None = None  # or by data set
    keep_predictions: bool = True
    tune_thresholds: bool = False
    training_share: Annotated[float, Field(gt=0, le=1)] = 1
    hidden_labels: Rate = 0
    flipped_labels: Rate = 0

    @model_validator(mode="after")
    def _repeats_only_folds(self) -> Self:
        if self.n_repeats > 1 and self.splits not in ("folds", "stratified"):
            raise ValueError("`n_repeats` is for `splits: folds` or `stratified`")
        return self


# A sweep may set these. Any other key of its settings is the estimator's parameter.
SWEPT_PROTOCOL = ("seed", "scale", "training_share", "hidden_labels", "flipped_labels")


def is_experiment(setting: str) -> bool:
    """Whether a spelled setting changes the protocol, or is of an ablation or a named sweep."""
    keys = {part.partition("=")[0] for part in setting.split(";")}
    return bool(keys & {*SWEPT_PROTOCOL, "variant", "sweep"})


class Sweep(Section):
    methods: Names
    name: str | None = None
    settings: FilledGrid = {}
    variants: dict[str, dict[str, Any]] = {}  # of an ablation: each one's changes, by its name
    datasets: Names | None = None
    grid: FilledGrid | None = None
    first_splits: Count | None = None
    select_by: Names | None = None
    splits_per_job: Count | None = None
    max_seconds: Count | None = None
    unit_rows: bool = False

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.settings and self.variants:
            raise ValueError("a sweep has `settings` or `variants`, and not both")
        return self

    def spell(self, setting: dict[str, Any]) -> str:
        """As scores.csv has it."""
        named = setting | {"sweep": self.name} if self.name else setting
        spelled = {key: v if isinstance(v, str) else json.dumps(v) for key, v in named.items()}
        return ";".join(f"{key}={value}" for key, value in sorted(spelled.items()))

    def points(self) -> list[tuple[str, dict[str, Any]]]:
        """Each setting's spelling, and its changes."""
        if self.variants:
            return [(self.spell({"variant": name}), own) for name, own in self.variants.items()]
        return [(self.spell(setting), setting) for setting in grid_points(self.settings)]


class Tests(Section):
    """Of two methods on one data set."""

    test: Literal["corrected-t", "t", "wilcoxon"] = "corrected-t"
    correction: Literal["holm", "bonferroni", "none"] = "holm"


class PaperTable(Section):
    methods: Names | None = None
    metrics: Names | None = None
    tuned: bool = False
    deviation: bool = True
    percent: bool = True
    caption: str | None = None
    label: Annotated[str, Field(pattern=r"^[\w:.-]+$")] | None = None
    width: Annotated[float, Field(ge=150)] = 345  # in points; the text of a plain article


class Study(Section):
    title: str | None = None
    datasets: Names = []
    methods: Names = []
    protocol: Protocol = Protocol()
    sweeps: list[Sweep] = []
    metrics: Names = list(USUAL_METRICS)
    rank_by: str = "micro_f1"
    one_model: bool = False
    compare_to: str | None = None
    paper: str | None = None
    from_reference: Names = []
    tests: Tests = Tests()
    tables: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")], PaperTable] = {}

    @property
    def all_metrics(self) -> list[str]:
        """Those that it shows, and those that select."""
        swept = [metric for sweep in self.sweeps for metric in sweep.select_by or []]
        return list(dict.fromkeys([*self.metrics, self.rank_by, *self.protocol.select_by, *swept]))

    @property
    def all_methods(self) -> list[str]:
        swept = [method for sweep in self.sweeps for method in sweep.methods]
        return list(dict.fromkeys(self.methods + swept))


class Templates(Section):
    """What a run starts from if it names no study."""

    for_catalogue: str
    for_own_data: str
    dataset: str


class Config(Section):
    default_studies: Names
    templates: Templates
    mirror: str | None
    datasets: dict[str, OwnData]
    metrics: dict[str, OwnMetric]
    methods: dict[str, Method]
    studies: dict[str, Study]
