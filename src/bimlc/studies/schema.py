"""What the config may hold. config.yaml explains each key."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt

from bimlc.names import METRICS, ColumnRole, Metric

Paper = Literal["li-guo-2014", "li-guo-2014-sensitivity", "li-guo-2014-extended", "chen-lin-2012"]
Share = Annotated[float, Field(gt=0, lt=1)]
Count = Annotated[StrictInt, Field(gt=0)]
Grid = dict[str, Annotated[list[Any], Field(min_length=1)]]


def _distinct(names: list[str]) -> list[str]:
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{twice[0]!r} is listed twice")
    return names


Names = Annotated[list[str], AfterValidator(_distinct)]
Metrics = Annotated[list[Metric], AfterValidator(_distinct)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class OwnData(Section):
    path: str
    labels: StrictInt | str | list[str] | None = None
    test_path: str | None = None
    columns: dict[str, ColumnRole] = {}


class Variation(Section):
    params: dict[str, Any] = {}
    grid: Grid | None = None


class Method(Section):
    estimator: str
    label: str | None = None
    note: str | None = None
    params: dict[str, Any] = {}
    grid: Grid = {}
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
    select_by: Metrics = list(METRICS)
    scale: bool = False
    impute: bool = False
    splits_per_job: Count | dict[str, Count] = 1  # or by data set
    keep_predictions: bool = True
    tune_thresholds: bool = False


class Sweep(Section):
    methods: Names
    settings: Grid = {}
    datasets: Names | None = None
    grid: Grid | None = None
    first_splits: Count | None = None
    select_by: Metrics | None = None
    splits_per_job: Count | None = None
    max_seconds: Count | None = None


class Study(Section):
    title: str | None = None
    datasets: Names = []
    methods: Names = []
    protocol: Protocol = Protocol()
    sweeps: list[Sweep] = []
    metrics: Names = list(METRICS)
    rank_by: Metric = "micro_f1"
    compare_to: str | None = None
    paper: Paper | None = None
    from_reference: Names = []

    @property
    def shows_tuned(self) -> bool:
        """A replication shows the methods only as the paper ran them."""
        return self.protocol.tune_thresholds and self.paper in (None, "li-guo-2014-extended")

    @property
    def all_methods(self) -> list[str]:
        swept = [method for sweep in self.sweeps for method in sweep.methods]
        return list(dict.fromkeys(self.methods + swept))


class Config(Section):
    default_studies: Names
    mirror: str | None
    datasets: dict[str, OwnData]
    methods: dict[str, Method]
    studies: dict[str, Study]
