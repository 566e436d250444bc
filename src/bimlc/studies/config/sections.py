"""What the config may hold. docs/configuration.md explains each key."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    WrapValidator,
)

from bimlc.datasets.formats.locations import format_suffix
from bimlc.datasets.options import ReadOptions
from bimlc.evaluation.importing import Pickled
from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.metrics.table import METRICS, USUAL_METRICS
from bimlc.names import ColumnRole

Share = Annotated[float, Field(gt=0, lt=1)]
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
    model_config = ConfigDict(extra="forbid", frozen=True)


class OwnData(Section):
    path: str
    labels: StrictInt | str | list[str] | None = None
    test_path: str | None = None
    columns: dict[str, ColumnRole] = {}
    encoding: str | None = None
    header: StrictBool | None = None
    tag_separator: str | None = None
    min_label_rows: Annotated[StrictInt, Field(ge=0)] = 0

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
    estimator: ImportPath
    label: str | None = None
    note: str | None = None
    params: dict[str, Any] = {}
    grid: FilledGrid = {}
    at_most: dict[str, Literal["features", "labels"]] = {}
    per_dataset: dict[str, Variation] = {}
    max_rows: Count | None = None
    has_scores: bool = True


class Protocol(Section):
    splits: Literal["folds", "stratified", "repeated", "predefined"] = "folds"
    n_splits: Annotated[StrictInt, Field(ge=2)] = 5
    test_share: Share = 0.2
    validation_share: Share = 0.2
    sample_above: Count | None = None
    sample_rows: Count = 5000
    drop_absent_labels: bool = False
    seed: Annotated[StrictInt, Field(ge=0, lt=2**32)] = 0
    select_by: Names = list(USUAL_METRICS)
    scale: bool = False
    impute: bool = False
    splits_per_job: Count | dict[str, Count] | None = None  # or by data set
    keep_predictions: bool = True
    tune_thresholds: bool = False


class Sweep(Section):
    methods: Names
    name: str | None = None
    settings: FilledGrid = {}
    datasets: Names | None = None
    grid: FilledGrid | None = None
    first_splits: Count | None = None
    select_by: Names | None = None
    splits_per_job: Count | None = None
    max_seconds: Count | None = None

    @property
    def marks(self) -> dict[str, str]:
        """What its `name` adds to the spelling of its settings."""
        return {"sweep": self.name} if self.name else {}


class Study(Section):
    title: str | None = None
    datasets: Names = []
    methods: Names = []
    protocol: Protocol = Protocol()
    sweeps: list[Sweep] = []
    metrics: Names = list(USUAL_METRICS)
    rank_by: str = "micro_f1"
    compare_to: str | None = None
    paper: str | None = None
    from_reference: Names = []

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
