"""Time and memory of one fit as the rows, the features and the labels grow."""

from harness import forget_peak, in_new_process, memory_bytes, show, timed
from synthetic import dense_problem

import bimlc
from bimlc.places import SHIPPED
from bimlc.reporting.figures.style import looks, panels, plain_log_axis, plot_style

MODELS = {
    "Bi-directional": lambda: bimlc.BiDirectionalClassifier(tol=0),
    "Bi-directional plus": lambda: bimlc.BiDirectionalPlusClassifier(),
    "BR": lambda: bimlc.BinaryRelevanceClassifier(tol=0.1),  # the default varies with the size
    "CPLST": lambda: bimlc.CPLSTClassifier(),
}
USUAL = (2500, 100, 20)
SERIES = {
    "Rows": [USUAL, (25_000, 100, 20), (250_000, 100, 20)],
    "Features": [USUAL, (2500, 1000, 20)],
    "Labels": [USUAL, (2500, 100, 200)],
}


def fit(name, shape):
    MODELS[name]().fit(*dense_problem(200, *USUAL[1:]))  # loads the compiled code
    idle = memory_bytes("VmRSS")
    X, Y = dense_problem(*shape)
    forget_peak()
    seconds, _ = timed(MODELS[name]().fit, X, Y)
    megabytes = (memory_bytes("VmHWM") - idle) / 1e6
    if seconds < 2:
        seconds, _ = timed(MODELS[name]().fit, X, Y, repeats=3)
    return seconds, megabytes


def plot(costs):
    figure, grid = panels(2, len(SERIES), 7.5, 4.6)
    for kind, (row, unit) in enumerate(zip(grid, ("Seconds", "Peak memory, MB"), strict=True)):
        for varied, (axes, (title, shapes)) in enumerate(zip(row, SERIES.items(), strict=True)):
            sizes = [shape[varied] for shape in shapes]
            for name, look in looks(list(MODELS)).items():
                axes.loglog(sizes, [costs[name, s][kind] for s in shapes], label=name, **look)
            axes.sharey(row[0])
            axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
            axes.set_xticks([], minor=True)
            axes.set(xlabel=title, ylabel=unit)
            axes.label_outer()
        plain_log_axis(row[0].yaxis)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.savefig(SHIPPED / "docs/growth.png", dpi=130)


def row(name, costs):
    def ratio(larger, smaller):
        pairs = zip(costs[name, larger], costs[name, smaller], strict=True)
        return " / ".join(f"{after / before:.1f}" for after, before in pairs)

    steps = [ratio(*pair) for s in SERIES.values() for pair in zip(s[1:], s, strict=False)]
    return [name, "{:.2g} s / {:.0f} MB".format(*costs[name, USUAL]), *steps]


if __name__ == "__main__":
    shapes = sorted({shape for series in SERIES.values() for shape in series})
    costs = {(name, s): in_new_process(fit, name, s) for s in shapes for name in MODELS}
    with plot_style():
        plot(costs)
    show(
        "growth",
        "What ten times the data cost",
        "One fit on one thread to dense, synthetic data: first 2,500 rows, 100 features and 20 "
        "labels, then factors of time / of peak memory. The memory includes the data, and not the "
        "idle process. The bi-directional model has no tolerance to stop it early, and BR's is 0.1 "
        "throughout. The exact kernels of Bi-directional plus stop growing at 16,000 rows.",
        ["Model", "At first", "10 × rows", "10 × again", "10 × features", "10 × labels"],
        [row(name, costs) for name in MODELS],
    )
