"""Group the cells that are missing into batches, each of which one process fits.

A batch has one method, so that what its process imports and opens is that method's alone.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import log2

from bimlc.studies.execution.batch import Batch
from bimlc.studies.planning.cells import Cell
from bimlc.studies.planning.costs import Costs, megabytes, seconds_by_size
from bimlc.studies.planning.plan import Plan

# Starting a process takes about 2 s, and on a cluster a submission takes far longer.
_SHORTEST_SECONDS, _LONGEST_SECONDS = 5, 120
_BATCHES_A_CORE = 4
_BASE_MINUTES, _SAFETY = 10, 3


def make_batches(plan: Plan, cells: list[Cell], cores: int | None) -> list[Batch]:
    """`cores` is None on a cluster."""
    costs = Costs(plan)
    seconds = {cell.series.key: costs.seconds(cell.series) for cell in cells}
    total = sum(seconds[cell.series.key] for cell in cells)
    even_share = total / (cores * _BATCHES_A_CORE) if cores else _LONGEST_SECONDS
    limit = min(max(even_share, _SHORTEST_SECONDS), _LONGEST_SECONDS)

    kin: dict[object, dict[int, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        series = cell.series
        kin[series.task, series.method, series.folds_a_batch][cell.fold].append(cell)
    return [
        _batch(plan, group, seconds)
        for by_fold in kin.values()
        for group in _groups([by_fold[fold] for fold in sorted(by_fold)], seconds, limit)
    ]


def _groups(
    folds: list[list[Cell]], seconds: dict[str, float], limit: float
) -> Iterator[list[Cell]]:
    """The cells of one fold stay together, since they share work."""
    asked = folds[0][0].series.folds_a_batch
    group: list[Cell] = []
    n_folds, cost = 0, 0.0
    for cells in folds:
        more = sum(seconds[cell.series.key] for cell in cells)
        if group and (n_folds == asked if asked else cost + more > limit):
            yield group
            group, n_folds, cost = [], 0, 0.0
        group, n_folds, cost = group + cells, n_folds + 1, cost + more
    yield group


def _batch(plan: Plan, cells: list[Cell], seconds: dict[str, float]) -> Batch:
    expected = sum(seconds[cell.series.key] for cell in cells)
    at_worst = max(expected, sum(seconds_by_size(cell.series) for cell in cells))
    return Batch(
        cells,
        plan.workspace,
        # Fold by fold, so that a broken method shows early. Within one, long batches first.
        priority=round(log2(1 + expected)) - 100 * cells[0].fold,
        megabytes=megabytes(cells[0].series),
        minutes=_BASE_MINUTES + _SAFETY * at_worst / 60,
        seconds=expected,
    )
