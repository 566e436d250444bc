"""Plain descriptions of the work: all that a result depends on, apart from data and code."""

from dataclasses import dataclass, field
from itertools import product
from typing import Any

Params = dict[str, Any]
Grid = dict[str, list[Any]]


@dataclass(frozen=True)
class Splitting:
    splits: str  # "folds", "stratified", "repeated" or "predefined"
    n_splits: int
    test_share: float
    validation_share: float
    sample_above: int | None
    sample_rows: int
    drop_absent_labels: bool
    seed: int


@dataclass(frozen=True)
class Recipe:
    """How to get a fitted model from training rows."""

    estimator: str
    params: Params = field(default_factory=dict)
    grid: Grid = field(default_factory=dict)
    at_most: dict[str, str] = field(default_factory=dict)  # parameter → "features" or "labels"
    scale: bool = False
    impute: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    folds: list[int]
    select_by: list[str]
    settings: list[Params] = field(default_factory=lambda: [{}])  # swept, not selected
    keep_predictions: bool = True
    tune_thresholds: bool = False
    max_seconds: int | None = None  # of processor time, for each fold

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Job":
        return cls(**{**fields, "recipe": Recipe(**fields["recipe"])})


def grid_points(grid: Grid) -> list[Params]:
    """In the order of the config, the last parameter changing fastest."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
