"""What all figures share."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's palette, which readers with any colour vision can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vP*X<>hp"
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "pdf.fonttype": 42,
}


@contextmanager
def plot_style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE):
        yield


def panels(n_rows: int, n_columns: int, width: float, height: float) -> tuple[Figure, Any]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots(n_rows, n_columns, squeeze=False)


def looks(names: list[str]) -> dict[str, dict[str, Any]]:
    """A colour and a marker for each name."""
    pairs = islice(zip(cycle(_COLOURS), cycle(_MARKERS)), len(names))
    return {name: {"color": c, "marker": m} for name, (c, m) in zip(names, pairs, strict=True)}


def plain_log_axis(axis: Any) -> None:
    """Ticks as ordinary numbers, also on an axis that spans less than a decade."""
    low, high = axis.get_view_interval()
    ticker = matplotlib.ticker
    steps = (1, 2, 5) if high / low < 200 else (1,)
    axis.set_major_locator(
        ticker.MaxNLocator(5) if high / low < 6 else ticker.LogLocator(subs=steps)
    )
    axis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    axis.set_minor_locator(ticker.NullLocator())
