"""What all figures share."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from math import ceil
from textwrap import fill, indent
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from bimlc.plain_text import one_line

# Okabe and Ito's palette, which readers with any colour vision can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vP*X<>hpd12"
_DASHES = ("-", "--", ":", "-.")
COLUMN_INCHES = 3.15  # fits a column of a two-column article
PAGE_INCHES = 6.5
_LETTERS_AN_INCH = 16.6
_LEGEND_LETTERS = 21  # in a line, so that two columns fit
_USUAL_LEGEND_LINES, _LEGEND_LINE_INCHES = 3, 0.2  # a figure grows for each further line
_STYLE: Any = {
    "font.size": 7.5,
    "axes.titlesize": 7.5,
    "lines.linewidth": 1,
    "lines.markersize": 4,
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
    """A colour for each name, and a marker and dashes, which tell them apart in grey too."""
    styles = zip(names, cycle(_COLOURS), cycle(_MARKERS), cycle(_DASHES))
    return {name: {"color": c, "marker": m, "linestyle": d} for name, c, m, d in styles}


def shortened(name: str, most: int = 22) -> str:
    return one_line(name if len(name) <= most else f"{name[: most - 1]}…")


def along(inches: float, text: str) -> str:
    """In lines that fit a side of that length."""
    return fill(one_line(text), int(_LETTERS_AN_INCH * inches))


def legend_above(figure: Figure, axes: Any) -> None:
    handles, labels = axes.get_legend_handles_labels()
    lines = [line for label in labels for line in label.splitlines()]
    n_columns = max(1, min(len(labels), 54 // (max(map(len, lines), default=0) + 5)))
    figure.legend(handles, labels, loc="outside upper center", ncols=n_columns, columnspacing=1)
    n_more_lines = max(ceil(len(lines) / n_columns) - _USUAL_LEGEND_LINES, 0)
    figure.set_figheight(figure.get_figheight() + n_more_lines * _LEGEND_LINE_INCHES)


def legend_label(name: str) -> str:
    """Indented, since matplotlib hides a label that starts with an underscore."""
    return indent(fill(shortened(name, 2 * _LEGEND_LETTERS), _LEGEND_LETTERS), " ")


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
