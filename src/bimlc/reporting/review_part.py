"""The tables and the figure of a close look at one model."""

from pathlib import Path

import numpy as np
import pandas as pd

from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.metrics.table import TOP_METRICS, USUAL_METRICS
from bimlc.evaluation.review import Review
from bimlc.pictures import thumbnail
from bimlc.reporting.document import Entry, Part, Plot, Row, Table
from bimlc.reporting.figures.style import PAGE_INCHES, looks, panels, plot_style
from bimlc.reporting.wording import sentence_case

_LEADING_METRICS = (*USUAL_METRICS, "micro_precision", "micro_recall", "macro_auc")
_LEADING_WITH_MANY_LABELS = (*TOP_METRICS, "micro_f1", "micro_precision", "micro_recall")
_MOST_UNFOLDED_LABELS = 60
_SHOWN_OF_MANY_LABELS = 100
_MOST_SHOWN_SUSPECTS = 200
_LONGEST_TEXT = 200
_Z_95 = 1.96


def metrics_part(review: Review, metrics: dict[str, Metric], chosen_for: str) -> Part:
    def rows(names: list[str]) -> list[Row]:
        shown = ((metrics[name], review.metrics[name]) for name in names)
        return [[sentence_case(m.label), m.text(value) + m.unit] for m, value in shown]

    wanted = _LEADING_METRICS if review.bands.empty else _LEADING_WITH_MANY_LABELS
    leading = [name for name in dict.fromkeys([chosen_for, *wanted]) if name in review.metrics]
    header = ["Metric", "Value"]
    others = [name for name in review.metrics.index if name not in leading]
    return Part(
        tables=[Table("scores", "Scores", header, rows(leading), headline=True)],
        diagnostics=[Table("further-scores", "Further scores", header, rows(others))],
    )


def review_part(review: Review, source: str = "", calibrated: str = "") -> Part:
    """`source` is a sentence on whose predictions these are, and `calibrated` one on how."""
    if review.bands.empty:
        tables = [_label_table("by-label", "Each label", review.labels, source)]
    else:
        commonest = review.labels.nlargest(_SHOWN_OF_MANY_LABELS, "support")
        title = f"The {len(commonest)} commonest labels"
        tables = [
            band_table(review.bands, source),
            _label_table("commonest-labels", title, commonest, source),
        ]
    tables.append(_mistakes_table(review.mistakes, source))
    part = Part(tables=[table for table in tables if table.rows])
    if not review.calibration.empty:
        with plot_style():
            part.plots.append(_calibration_plot(review.calibration, f"{source} {calibrated}"))
    return part


def band_table(bands: pd.DataFrame, source: str = "") -> Table:
    """Of what `band_scores` gives."""
    rows: list[Row] = [
        [band, f"{n_labels:,}", f"{support:,}", *(f"{100 * ratio:.1f}" for ratio in ratios)]
        for band, n_labels, support, *ratios in bands.itertuples()
    ]
    caption = (
        "Each line pools the labels that have so many training rows. Support is how often they are "
        "true in the tested rows, and the last column how often they are then among the row's five "
        f"best. The scores are in %, and 0 where they are undefined. {source}"
    )
    header = ["Training rows", "Labels", "Support", "Precision", "Recall", "F1", "In the top 5"]
    return Table("by-band", "Labels by frequency", header, rows, caption.strip(), headline=True)


def _label_table(name: str, title: str, labels: pd.DataFrame, source: str) -> Table:
    ordered = labels.sort_values("support", ascending=False, kind="stable").reset_index()
    words = [column for column in ("label", "name") if column in ordered]
    rows: list[Row] = [
        [
            *(line[column] for column in words),
            str(line["support"]),
            *(f"{100 * line[ratio]:.1f}" for ratio in ("precision", "recall", "f1")),
        ]
        for line in ordered.to_dict("records")
    ]
    caption = "Support is the number of rows that have the label; the rest is in %, and 0 where "
    caption += f"it is undefined. {source}"
    header = [*map(sentence_case, words), "Support", "Precision", "Recall", "F1"]
    is_long = len(rows) > _MOST_UNFOLDED_LABELS
    return Table(
        name,
        title,
        header,
        rows,
        caption.strip(),
        text_columns=len(words),
        folded=is_long,
        headline=not is_long,
    )


def suspects_part(suspects: pd.DataFrame) -> Part:
    shown = suspects[:_MOST_SHOWN_SUSPECTS]
    caption = "Given is 1 if the row has the label. Rows count from 1, without a header."
    return Part(
        [f"The model doubts these {len(shown):,} labels most. Many are only hard rows."],
        tables=[_cells_table("suspects", "Labels that may be wrong", shown, caption)],
    )


def _mistakes_table(mistakes: pd.DataFrame, source: str) -> Table:
    caption = (
        "The surest labels that are wrong, then the missed ones that seemed least likely. Some may "
        f"be errors in the data. Rows count from 1, without a header. {source}"
    )
    if 0 < mistakes["probability"].count() < len(mistakes):
        caption += " One without a probability was not among its row's best labels."
    return _cells_table("mistakes", "The most confident mistakes", mistakes, caption.strip())


def _cells_table(name: str, title: str, cells: pd.DataFrame, caption: str) -> Table:
    def entry(column: str, value: object) -> Entry | str:
        if isinstance(value, float):
            return "" if np.isnan(value) else f"{value:.3f}"
        text = str(value)
        if column == "picture":  # the page may be passed on, so it shows no folders
            return Entry(Path(text).name, picture=thumbnail(text))
        return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"

    if "name" in cells:  # in one column, to leave room for the text
        pairs = zip(cells["name"], cells["label"], strict=True)
        named = [f"{words} [{label}]" if words else label for words, label in pairs]
        cells = cells.assign(label=named).drop(columns="name")
    lines = cells.assign(row=cells["row"] + 1).itertuples(index=False)
    rows: list[Row] = [list(map(entry, cells.columns, line)) for line in lines]
    header = [sentence_case(column.replace("_", " ")) for column in cells.columns]
    return Table(name, title, header, rows, caption, text_columns=len(header))


def _calibration_plot(bins: pd.DataFrame, source: str) -> Plot:
    n, promised, observed = (bins[name].to_numpy() for name in ("cells", "probability", "observed"))
    # Wilson's interval.
    centre = (observed + _Z_95**2 / (2 * n)) / (1 + _Z_95**2 / n)
    reach = _Z_95 * np.sqrt(n * observed * (1 - observed) + _Z_95**2 / 4) / (n + _Z_95**2)
    (look,) = looks(["model"]).values()
    figure, ((curve, sizes),) = panels(1, 2, PAGE_INCHES, 3)
    curve.plot([0, 1], [0, 1], color="0.6", linestyle="--", linewidth=0.8)
    curve.vlines(promised, centre - reach, centre + reach, color=look["color"], linewidth=1)
    curve.plot(promised, observed, clip_on=False, **look)
    curve.set(xlim=(0, 1), ylim=(0, 1), xlabel="Probability", ylabel="Share that is true")
    bars = sizes.bar(np.floor(10 * promised).clip(max=9) / 10 + 0.05, n, 0.09, color=look["color"])
    sizes.bar_label(bars, [f"{count:,}" for count in n], fontsize=6)
    sizes.set(xlim=(0, 1), ylim=(0.5, None), yscale="log", yticks=[], xlabel="Probability")
    sizes.set_ylabel("Pairs of a row and a label (log scale)")
    sizes.minorticks_off()
    caption = (
        "On the dashed line, a probability means what it says; below it, the model is too sure of "
        f"a label. The bars on the left are 95 % intervals. {source}"
    )
    return Plot("calibration", "Calibration", caption.strip(), figure)
