"""Time and peak memory of the improved model as the rows grow."""

import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from harness import show, timed

from bimlc import BiDirectionalPlusClassifier


def fit_plus(n_rows):
    from mixed_tables import smooth_table

    X, Y = smooth_table(n_rows)
    seconds, _ = timed(BiDirectionalPlusClassifier().fit, X, Y)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


if __name__ == "__main__":
    sizes = [4000, 8000, 10_000, 40_000]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        measured = list(pool.map(fit_plus, sizes))
    show(
        "memory",
        "The improved model as the rows grow",
        "One fit on one thread, to a synthetic table of 53 features and 10 labels. Up to 8000 rows "
        "the kernels are exact, and past that they use landmarks.",
        ["Rows", "Seconds", "Peak memory, GB"],
        [[f"{n:,}", f"{s:.0f}", f"{gb:.2f}"] for n, (s, gb) in zip(sizes, measured, strict=True)],
    )
