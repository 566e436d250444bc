"""What cells are expected to cost: from earlier runs if there are any, else from their size."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from math import prod
from statistics import mean, median

from bimlc.errors import UserError
from bimlc.studies.planning.cells import Series
from bimlc.studies.planning.plan import Plan
from bimlc.studies.planning.reference import shipped_studies
from bimlc.studies.results.about import About, load_about

_ENTRIES_A_SECOND = 1e6  # of X and Y, for one fit
_FEATURES_LIKE_TEXT = 5000
_BASE_MB = 1000
_MOST_KERNEL_ROWS, _MOST_DENSE_FEATURES = 20_000, 5000


class Costs:
    def __init__(self, plan: Plan) -> None:
        self._shipped = list(shipped_studies().values())
        earlier = list(self._shipped)
        with suppress(UserError):
            earlier.append(load_about(plan.workspace.folder_of(plan.name)))
        self._by_key: dict[str, float] = {}
        self._by_name: dict[tuple[str, str], list[float]] = defaultdict(list)
        for record in (record for about in earlier for record in about.series if record.seconds):
            self._by_key[record.key] = record.seconds
            self._by_name[record.dataset, record.method].append(record.seconds)

    def seconds(self, series: Series) -> float:
        """Of processor time, for one of its cells."""
        if series.key in self._by_key:
            return self._by_key[series.key]
        if similar := self._by_name.get((series.dataset, series.method)):
            return mean(similar)
        data = series.task.data
        rows = min(data.shape[0], series.task.rule.sample_rows or data.shape[0])
        alike = seconds_like(self._shipped, series.method, (rows, *data.shape[1:]), data.has_text)
        return alike or seconds_by_size(series)


def seconds_like(
    studies: Iterable[About], method: str, shape: tuple[int, ...], has_text: bool
) -> float | None:
    """For one fold: the method's times on other data, each scaled to this shape."""

    def work(rows: int, features: int, labels: int, has_text: bool) -> float:
        features += _FEATURES_LIKE_TEXT if has_text else 0
        return rows**1.2 * (min(features, _MOST_DENSE_FEATURES) + 30) ** 0.4 * (labels + 5) ** 0.4

    rates = {}
    for about in studies:
        for record in about.series:
            if record.method == method and record.seconds and not record.setting:
                data = about.datasets[record.dataset]
                size = work(data.rows, data.features, data.labels, bool(data.text_columns))
                rates[record.dataset] = record.seconds / size
    return median(rates.values()) * work(shape[0], shape[1], shape[2], has_text) if rates else None


def seconds_by_size(series: Series) -> float:
    rows, features, labels = _shape(series)
    if series.task.data.has_text:  # a row has few of the words
        features //= 10
    n_fits = prod(map(len, series.recipe.grid.values())) + 2 * len(series.selectors)
    return n_fits * rows * (features + labels) / _ENTRIES_A_SECOND


def megabytes(series: Series) -> float:
    """Generous: several copies of X and of the scores, and a kernel matrix with its factor."""
    rows, features, labels = _shape(series)
    return (
        _BASE_MB + 8 * rows * (6 * features + 16 * labels + 3 * min(rows, _MOST_KERNEL_ROWS)) / 1e6
    )


def _shape(series: Series) -> tuple[int, int, int]:
    data = series.task.data
    rows, features, labels = data.shape
    features = _MOST_DENSE_FEATURES if data.has_text else min(features, _MOST_DENSE_FEATURES)
    return min(rows, series.task.rule.sample_rows or rows), features, labels
