"""Li & Guo's Figure 2, and their tables against ours in one plot."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from bimlc.evaluation.metrics.table import USUAL_METRICS
from bimlc.papers.li_guo_2014.printed import li_guo
from bimlc.reporting.document import Plot
from bimlc.reporting.figures.style import PAGE_INCHES, looks, panels, plain_log_axis
from bimlc.reporting.wording import metric_title
from bimlc.studies.results.results import Results

_COMPARED = ["br", "moc-cca", "ml-loc", "csrl", "bidirectional"]
_VARIANTS = ["bidirectional", "bidirectional-no-g", "bidirectional-linear"]
_SWEEPS = {
    "m, with n = 20": {m: f"n_feature_codes={m};n_label_codes=20" for m in (20, 50, 100, 300)},
    "n, with m = 50": {n: f"n_feature_codes=50;n_label_codes={n}" for n in (20, 60, 100, 140)},
}


def measured_against_printed(results: Results) -> list[Plot]:
    methods = [method for method in _COMPARED if method in results.methods("")]
    datasets = [d for d in results.datasets if d in li_guo().datasets]
    if not (methods and datasets):
        return []
    figure, (row,) = panels(1, 3, PAGE_INCHES, 1 + 0.45 * len(datasets))
    styles = looks(methods)
    offsets = (np.arange(len(methods)) - (len(methods) - 1) / 2) * 0.15
    for axes, metric in zip(row, USUAL_METRICS, strict=True):
        for y, dataset in enumerate(datasets):
            axes.axhspan(y - 0.5, y + 0.5, color="0.95" if y % 2 == 0 else "white", lw=0)
            for method, offset in zip(methods, offsets, strict=True):
                pair = (
                    results.mean(dataset, method, metric),
                    li_guo().printed_mean(dataset, method, metric),
                )
                line = 100 * np.array(pair), [y + offset] * 2
                look = styles[method] | {"linestyle": "-", "lw": 0.7, "ms": 3.5}
                axes.plot(*line, markevery=[1], mfc="white", mew=0.7, **look)
                axes.plot(line[0][0], y + offset, **look)
        axes.set(xlabel=metric_title(results.metrics[metric]), ylim=(len(datasets) - 0.5, -0.5))
        axes.set_yticks(range(len(datasets)), datasets if axes is row[0] else [""] * len(datasets))
        axes.tick_params(left=False)
    dots: dict[str, Any] = {method: look | {"linestyle": ""} for method, look in styles.items()}
    key = [Line2D([], [], **dots[m], label=results.label(m)) for m in methods]
    for label, face in (("measured", "0.3"), ("printed", "white")):
        key.append(Line2D([], [], ls="", marker="o", color="0.3", mfc=face, label=label))
    figure.legend(
        handles=key,
        loc="outside upper center",
        ncols=len(key),
        columnspacing=0.8,
        handletextpad=0.1,
    )
    caption = (
        "Each line joins a mean measured here to the one printed in Tables 2 to 4. mirflickr has "
        "other features than in the paper, and those of corel5k-gist are recomputed."
    )
    return [Plot("measured-and-printed", "Measured against printed", caption, figure)]


def figure_2(results: Results) -> list[Plot]:
    first = _SWEEPS["m, with n = 20"][20]
    swept = results.scores[results.scores["setting"] == first]
    methods = [method for method in _VARIANTS if method in set(swept["method"])]
    if not methods or not set(USUAL_METRICS) <= set(results.study.metrics):
        return []
    dataset = swept["dataset"].iloc[0]
    figure, grid = panels(2, 3, PAGE_INCHES, 4)
    letters = iter("abcdef")
    for row, (axis_label, settings) in zip(grid, _SWEEPS.items(), strict=True):
        for axes, metric in zip(row, USUAL_METRICS, strict=True):
            for shift, (method, look) in enumerate(looks(methods).items(), start=-1):
                folds = [
                    100 * results.values(dataset, method, metric, s) for s in settings.values()
                ]
                means = [v.mean() if len(v) else np.nan for v in folds]
                spreads = [v.std(ddof=1) if len(v) else np.nan for v in folds]
                x, label = np.arange(len(folds)) + 0.07 * shift, results.label(method)
                axes.errorbar(x, means, spreads, label=label, capsize=2, ms=4, lw=1.1, **look)
            title = f"({next(letters)}) {metric_title(results.metrics[metric])}"
            axes.set(yscale="log", xlabel=axis_label, title=title)
            axes.set_xticks(range(len(settings)), map(str, settings))
            plain_log_axis(axes.yaxis)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    caption = (
        f"On {dataset}: mean ± standard deviation over the folds, on a log "
        "scale. At each point, η and ρ are selected from {0.1, 10}, a part of the tables' grid."
    )
    return [
        Plot("figure-2", "Figure 2. The widths of the two codes", caption, figure, as_in_paper=True)
    ]
