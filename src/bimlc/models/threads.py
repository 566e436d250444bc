"""Spread a compiled loop over as many threads as BLAS may use, so that one setting rules both."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

_WORTH_THREADS = 50_000_000  # operations; below this, starting threads costs what it saves
_PARTS_PER_THREAD = 4


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def run_in_parts(loop: Callable[..., None], length: int, work: int, *arguments: Any) -> None:
    """Call `loop(start, stop, *arguments)` on parts of range(length).

    The loop must release the GIL, and its steps must be independent: then the number of threads
    changes no result. numba's own `prange` is not safe under both forks and Python threads.
    """
    n_threads = 1
    if work >= _WORTH_THREADS:
        n_threads = min((library["num_threads"] for library in _blas().info()), default=1)
    if n_threads == 1:
        loop(0, length, *arguments)
        return
    bounds = np.linspace(0, length, n_threads * _PARTS_PER_THREAD + 1, dtype=int).tolist()
    with ThreadPoolExecutor(n_threads) as pool:
        list(pool.map(lambda start, stop: loop(start, stop, *arguments), bounds, bounds[1:]))
