"""Stop a job whose fold takes more processor time than its method may have."""

import signal
from collections.abc import Iterator
from typing import NoReturn, TypeVar

T = TypeVar("T")


class _Overrun(BaseException):
    """Not an Exception, which would fail only the current grid point."""


def within_budget(steps: Iterator[T], max_seconds: int | None) -> list[T]:
    """All the steps, or none if one of them overruns."""
    if max_seconds is None:
        return list(steps)

    def stop(*_: object) -> NoReturn:
        raise _Overrun

    done = []
    signal.signal(signal.SIGPROF, stop)
    try:
        signal.setitimer(signal.ITIMER_PROF, max_seconds)
        for step in steps:
            done.append(step)
            signal.setitimer(signal.ITIMER_PROF, max_seconds)
    except _Overrun:
        return []
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return done
