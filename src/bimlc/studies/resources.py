"""What a job asks of a cluster, from the size of its data. These are generous estimates."""

from functools import cache
from math import log2, prod
from pathlib import Path
from typing import NamedTuple

from bimlc.archives import load_arrays, load_header
from bimlc.datasets.catalogue.entries import catalogue
from bimlc.files import digest
from bimlc.studies.inputs import Input
from bimlc.studies.plan import Run

JOBS_A_GROUP = 10

_BASE_MB, _BASE_MINUTES = 1000, 10
_CELLS_A_SECOND = 1e6  # of X and Y, for one fit
_CHEAP_BELOW_SECONDS = 60
_MOST_KERNEL_ROWS, _MOST_DENSE_FEATURES = 20_000, 5000


class Shape(NamedTuple):
    rows: int
    features: int
    labels: int


def reading_mb(source: Input, attempt: int) -> int:
    rows, features, labels = _shape(source)
    return _escalated(_BASE_MB + 24 * rows * (features + labels) / 1e6, attempt)


def reading_minutes(source: Input, attempt: int) -> int:
    rows, features, labels = _shape(source)
    return _escalated(_BASE_MINUTES + rows * (features + labels) / _CELLS_A_SECOND / 60, attempt)


def job_mb(run: Run, attempt: int) -> int:
    """Several copies of X and of the scores, and a kernel matrix with its factor."""
    rows, features, labels = _sampled_shape(run)
    cells = rows * (6 * features + 16 * labels + 3 * min(rows, _MOST_KERNEL_ROWS))
    return _escalated(_BASE_MB + 8 * cells / 1e6, attempt)


def job_minutes(run: Run, attempt: int) -> int:
    return _escalated(_BASE_MINUTES + 3 * _seconds(run) / 60, attempt)


def group_of(run: Run) -> str | None:
    """Cheap jobs share a submission, but only those of one method, since they fail together."""
    return f"cheap-{digest(run.method)[:8]}" if _seconds(run) < _CHEAP_BELOW_SECONDS else None


def priority_of(run: Run) -> int:
    """Fold by fold, so that a broken method shows early. Within one, long jobs first."""
    return round(log2(1 + _seconds(run))) - 100 * run.job.folds[0]


def _seconds(run: Run) -> float:
    (rows, features, labels), job = _sampled_shape(run), run.job
    n_fits = len(job.folds) * len(job.settings) * (prod(map(len, job.recipe.grid.values())) + 6)
    return n_fits * rows * (features + labels) / _CELLS_A_SECOND


def _escalated(amount: float, attempt: int) -> int:
    return round(amount * 2 ** (attempt - 1))


def _sampled_shape(run: Run) -> Shape:
    shape, how = _shape(run.split.data), run.split.splitting
    is_sampled = how.sample_above is not None and shape.rows > how.sample_above
    return shape._replace(rows=how.sample_rows) if is_sampled else shape


def _shape(source: Input) -> Shape:
    if source.own is None:
        return Shape(*catalogue()[source.name].shape)
    if Path(source.path).exists():
        return _prepared_shape(source.path)
    return Shape(Path(source.own["path"]).stat().st_size // 400 + 1, 100, 100)  # a guess


@cache
def _prepared_shape(path: str) -> Shape:
    header, (rows, labels) = load_header(Path(path)), load_arrays(Path(path))["Y"].shape
    n_features = _MOST_DENSE_FEATURES if header["texts"] else len(header["feature_names"])
    return Shape(rows, min(n_features, _MOST_DENSE_FEATURES), labels)
