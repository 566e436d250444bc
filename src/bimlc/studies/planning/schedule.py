"""How long a run's batches will take, and which go first when time is short."""

from collections import defaultdict
from dataclasses import replace

from bimlc.studies.execution.batch import Batch

_STARTING_SECONDS = 3  # of a batch's process
_LONG_SECONDS = 60


def duration_notices(batches: list[Batch], cores: int | None) -> list[str]:
    """`cores` is None on a cluster."""
    if cores is None:
        return long_run_notices(_seconds(batches, 1), "of processor time")
    return long_run_notices(_seconds(batches, cores), f"on {cores} core{'s' * (cores > 1)}")


def long_run_notices(seconds: float, where: str) -> list[str]:
    if seconds < _LONG_SECONDS:
        return []
    minutes = round(seconds / 60)
    length = f"{minutes / 60:.1f} hours" if minutes > 120 else f"{minutes} min"
    return [f"This should take about {length} {where}. It may well be a third of that, or triple."]


def in_order_of_promise(
    batches: list[Batch], methods: list[str], seconds: float, cores: int
) -> list[Batch]:
    """Method by method, as they are listed. One that would not finish in `seconds` waits for the
    others, since part of a method's folds gives no score."""
    by_method: dict[str, list[Batch]] = defaultdict(list)
    for batch in batches:
        by_method[batch.cells[0].series.method].append(batch)
    first: list[Batch] = []
    last: list[Batch] = []
    for own in (by_method[method] for method in dict.fromkeys(methods)):
        (first if _seconds(first + own, cores) <= seconds else last).extend(own)
    return [replace(batch, priority=-place) for place, batch in enumerate(first + last)]


def _seconds(batches: list[Batch], cores: int) -> float:
    each = [_STARTING_SECONDS + batch.seconds for batch in batches]
    return max([sum(each) / cores, *each])
