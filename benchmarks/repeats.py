"""Time to find repeated rows as the rows grow, and how many of those planted are found."""

import numpy as np
from harness import show, timed
from leaky_data import messages
from scipy import sparse

from bimlc.datasets.leaks.repeats import find_repeats

SIZES = (2000, 20_000, 200_000)


def texts(n_rows, n_again):
    first = messages(n_rows)
    replies = [f"{answer}\n> {first[i]}" for i, answer in enumerate(messages(n_again, seed=1))]
    return np.empty((n_rows + n_again, 0)), {"text": first + replies}


def measurements(n_rows, n_again):
    X = np.random.default_rng(0).normal(size=(n_rows, 20))
    return np.vstack([X, X[:n_again].round(3)]), {}


def flags(n_rows, n_again):
    X = sparse.random_array((n_rows, 1000), density=0.02, format="csr", rng=0).ceil()
    extra = sparse.random_array((n_again, 1000), density=0.001, format="csr", rng=1).ceil()
    return sparse.vstack([X, X[:n_again].maximum(extra)], format="csr"), {}


KINDS = {
    "Short texts, quoted in a reply": texts,
    "20 measurements, rounded": measurements,
    "20 of 1,000 flags, with about one more": flags,
}


def row(name, make):
    seconds = []
    for size in SIZES:
        n_again = size // 10
        n_rows = size - n_again
        took, repeats = timed(find_repeats, *make(n_rows, n_again), repeats=3)
        seconds.append(took)
    found = np.mean(repeats[:n_again] == repeats[n_rows:])
    wrong = 1 - len(np.unique(repeats[:n_rows])) / n_rows
    ratios = [f"{ratio:.1f}" for ratio in np.divide(seconds[1:], seconds[:-1])]
    return [name, f"{seconds[0]:.2g} s", *ratios, f"{100 * found:.1f}", f"{100 * wrong:.2f}"]


if __name__ == "__main__":
    show(
        "repeats",
        "Finding repeated rows",
        "Synthetic rows, of which a tenth repeat another: the time for 2,000, then factors of "
        "time. The shares are of the planted repeats and of the other rows, at 200,000 rows.",
        ["Rows", "At first", "10 × rows", "10 × again", "Found, %", "Joined wrongly, %"],
        [row(name, make) for name, make in KINDS.items()],
    )
