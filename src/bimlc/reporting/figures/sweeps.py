"""The figures of an experiment: curves for one setting, heat maps for two, and an ablation."""

from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from bimlc.plain_text import one_line
from bimlc.reporting.document import Plot
from bimlc.reporting.figures.style import (
    COLUMN_INCHES,
    along,
    legend_above,
    legend_label,
    looks,
    panels,
    shortened,
)
from bimlc.reporting.significance import advantage
from bimlc.reporting.wording import metric_title
from bimlc.studies.config.sections import Sweep
from bimlc.studies.results.results import Results

_MOST_PANELS = 8
_LABEL_LETTERS = 22  # in a line
_AXIS_NAMES = {
    "training_share": "Share of the training rows",
    "hidden_labels": "Share of the true training labels that is hidden",
    "flipped_labels": "Share of the training labels that is flipped",
    "unknown_labels": "Share of the training labels that is unknown",
}


def curves(results: Results, sweep: Sweep, methods: list[str], key: str, name: str) -> Plot:
    groups, metric = _groups(results), results.ranked_by
    figure, all_axes = _grid(groups, panel_inches=max(1.15, 0.15 * len(methods)))
    values, settings = sweep.settings[key], [setting for setting, _ in sweep.points()]
    # Rates lie where they are on a number line. Other values are evenly spaced, as a grid's are.
    places = values if key in _AXIS_NAMES else range(len(values))
    for axes, datasets in zip(all_axes, groups.values(), strict=True):
        for method, look in looks(methods).items():
            means, spreads = np.transpose(
                [_summary(results, datasets, method, s) for s in settings]
            )
            axes.plot(places, means, label=legend_label(results.label(method)), **look)
            band = means - spreads, means + spreads
            axes.fill_between(places, *band, color=look["color"], alpha=0.12, lw=0)
        _set_ticks(axes, places, values, crowded_from=16 if len(groups) > 1 else 36)
    figure.supxlabel(along(COLUMN_INCHES, _AXIS_NAMES.get(key, key)), size="medium")
    height = figure.get_figheight()
    legend_above(figure, all_axes[0])
    middle = height / 2 / figure.get_figheight()  # of the panels, below a long legend
    figure.supylabel(along(height, metric_title(metric)), y=middle, size="medium")
    caption = "Means over the folds, with a band of one standard deviation."
    if len(results.datasets) > _MOST_PANELS:
        caption = "Means over the folds and the data sets."
    return Plot(name, f"{metric_title(metric)} against {key}", caption, figure)


def heat_maps(results: Results, sweep: Sweep, method: str, keys: list[str], name: str) -> Plot:
    groups, metric = _groups(results), results.ranked_by
    down, across = (sweep.settings[key] for key in keys)
    n_columns = 2 if len(across) <= 3 else 1
    figure, all_axes = _grid(groups, 0.5 + 0.2 * len(down), n_columns)
    for axes, datasets in zip(all_axes, groups.values(), strict=True):
        means = [_summary(results, datasets, method, setting)[0] for setting, _ in sweep.points()]
        grid = np.reshape(means, (len(down), len(across)))
        mesh = axes.pcolormesh(metric.sign * grid, cmap="cividis")  # vector, and ordered in grey
        for (i, j), mean in np.ndenumerate(grid):
            if not np.isnan(mean) and len(across) <= 8:
                colour = "black" if mesh.norm(metric.sign * mean) > 0.55 else "white"
                text = metric.text(mean / metric.scale)
                axes.text(j + 0.5, i + 0.5, text, ha="center", va="center", color=colour, size=6.5)
        _set_ticks(axes, np.arange(len(across)) + 0.5, across, crowded_from=36 // n_columns)
        axes.set_yticks(np.arange(len(down)) + 0.5, map(spelled, down))
    figure.supylabel(along(figure.get_figheight(), keys[0]), size="medium")
    figure.supxlabel(along(COLUMN_INCHES, keys[1]), size="medium")
    heading = f"{shortened(results.label(method))}: {metric_title(metric)}"
    figure.suptitle(along(COLUMN_INCHES, heading), size="medium")
    title = f"{results.label(method)} against {keys[0]} and {keys[1]}"
    return Plot(name, title, "Means over the folds. Within a panel, lighter is better.", figure)


def ablation_plot(results: Results, method: str, settings: dict[str, str], name: str) -> Plot:
    metric, datasets = results.ranked_by, results.datasets
    labels = [fill(one_line(variant), _LABEL_LETTERS) for variant in settings]
    n_lines = max(label.count("\n") + 1 for label in labels)
    row_inches = max(0.12 * (n_lines + 1), 0.1 * len(datasets))
    height = 0.9 + 0.1 * len(datasets) + len(settings) * row_inches
    figure, ((axes,),) = panels(1, 1, COLUMN_INCHES, height)
    shifts = np.linspace(-0.4, 0.4, len(datasets) + 2)[1:-1]
    for shift, (dataset, look) in zip(shifts, looks(datasets).items(), strict=True):
        whole = results.values(dataset, method, metric.name)
        changes, margins = np.full((2, len(settings)), np.nan)
        for i, setting in enumerate(settings.values()):
            variant = results.values(dataset, method, metric.name, setting)
            if found := advantage(results, dataset, metric.name, variant, whole):
                changes[i], margins[i] = metric.sign * found.mean, found.high - found.mean
        margins[np.isinf(margins)] = np.nan
        axes.errorbar(
            metric.scale * changes,
            np.arange(len(settings)) + shift,
            xerr=metric.scale * margins,
            label=legend_label(dataset),
            **look | {"linestyle": ""},
        )
    axes.axvline(0, color="0.5", lw=0.7)
    axes.set_yticks(range(len(settings)), labels)
    unit = ", in points" if metric.percent else ""
    axes.set_ylim(len(settings) - 0.5, -0.5)
    figure.supxlabel(along(COLUMN_INCHES, f"Change in {metric.label}{unit}"), size="medium")
    legend_above(figure, axes)
    caption = "Each variant less the whole method, with Nadeau and Bengio's 95 % interval."
    return Plot(name, f"Ablation of {results.label(method)}", caption, figure)


def _groups(results: Results) -> dict[str, list[str]]:
    """The data sets of each panel, by its title."""
    if len(results.datasets) > _MOST_PANELS:
        return {f"Mean of {len(results.datasets)} data sets": results.datasets}
    return {dataset: [dataset] for dataset in results.datasets}


def _grid(groups: dict[str, Any], panel_inches: float, n_columns: int = 2) -> tuple[Figure, Any]:
    n_columns = min(n_columns, len(groups))
    n_rows = ceil(len(groups) / n_columns)
    height = 0.5 + n_rows * panel_inches * (1.4 if len(groups) == 1 else 1)
    figure, grid = panels(n_rows, n_columns, COLUMN_INCHES, height)
    for axes in grid.flat[len(groups) :]:
        axes.remove()
    for axes, title in zip(grid.flat, groups, strict=False):
        axes.set_title(shortened(title))
    return figure, grid.flat[: len(groups)]


def _summary(results: Results, datasets: list[str], method: str, setting: str) -> tuple[Any, Any]:
    """The mean as it is shown, and on one data set the standard deviation."""
    metric = results.ranked_by
    if len(datasets) > 1:
        return metric.scale * results.means([method], metric.name, setting).mean(), np.nan
    values = metric.scale * results.values(datasets[0], method, metric.name, setting)
    mean = values.mean() if len(values) else np.nan
    return mean, values.std(ddof=1) if len(values) > 1 else np.nan


def _set_ticks(axes: Any, places: Any, values: list[Any], crowded_from: int) -> None:
    texts = list(map(spelled, values))
    axes.set_xticks(places, texts, rotation=60 if sum(map(len, texts)) >= crowded_from else 0)


def spelled(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) else shortened(str(value), 12)
