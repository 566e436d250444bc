"""Stop a fit that takes more processor time than its method may have."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


class OverBudget(BaseException):
    """Not an Exception, which would fail only the current grid point."""


@contextmanager
def time_budget(max_seconds: float | None) -> Iterator[None]:
    """For the main thread of a process that fits, and does nothing else."""

    def stop(*_: object) -> NoReturn:
        raise OverBudget

    previous = signal.signal(signal.SIGPROF, stop)
    try:
        signal.setitimer(signal.ITIMER_PROF, max_seconds or 0)
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
