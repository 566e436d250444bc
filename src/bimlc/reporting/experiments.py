"""The figures and tables of a study's sweeps and ablations."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from math import isnan

from bimlc.evaluation.statistics import LEVEL
from bimlc.files import slug
from bimlc.names import DEFAULT_METRIC
from bimlc.reporting.document import Entry, Manuscript, Part, Row, Table, TableBlock
from bimlc.reporting.entries import best_of, name_entry, score_entries, splits_phrase
from bimlc.reporting.figures.sweeps import ablation_plot, curves, heat_maps, spelled
from bimlc.reporting.over_datasets import least_p_value, marks_over_datasets
from bimlc.reporting.significance import BETTER, WORSE, column_marks, named_test
from bimlc.reporting.wording import metric_title, setting_phrase
from bimlc.studies.config.sections import Sweep
from bimlc.studies.results.about import TUNED, fitted_at, is_tuned, with_tuning
from bimlc.studies.results.results import Results


def experiments_part(results: Results) -> Part:
    part, taken = Part(), Counter[str]()

    def free(stem: str) -> str:
        taken[slug(stem).lower()] += 1
        count = taken[slug(stem).lower()]
        return slug(stem) if count == 1 else f"{slug(stem)}--{count}"

    for sweep in results.study.sweeps:
        datasets = [d for d in results.datasets if d in (sweep.datasets or results.datasets)]
        methods = [method for method in sweep.methods if method in results.about.methods]
        keys = [key for key, values in sweep.settings.items() if len(values) > 1 and key != "seed"]
        if not datasets or not methods or len(sweep.settings.get("seed", [])) > 1:
            continue
        shown = results.with_study(datasets=datasets)
        part += _experiment(shown, sweep, methods, keys, free, "")
        tuned = with_tuning(sweep.points()[0][0])
        if sweep.tune_thresholds and (able := [m for m in methods if m in results.methods(tuned)]):
            part += _experiment(
                _tuned_alone(shown), sweep, able, keys, lambda stem: free(f"{stem}-tuned"), TUNED
            )
    return part


def _tuned_alone(results: Results) -> Results:
    """The results with tuned thresholds, in the place of those without."""
    if results.ranked_by.needs != "labels" and DEFAULT_METRIC in results.study.metrics:
        results = results.with_study(rank_by=DEFAULT_METRIC)  # no threshold would move it
    scores, fits = (
        frame[frame["setting"].map(is_tuned).astype(bool)].assign(
            setting=lambda tuned: tuned["setting"].map(fitted_at)
        )
        for frame in (results.scores, results.fits)
    )
    return replace(results, scores=scores, fits=fits)


def _experiment(
    results: Results,
    sweep: Sweep,
    methods: list[str],
    keys: list[str],
    name_for: Callable[[str], str],
    tuning: str,
) -> Part:
    """`tuning` is TUNED or "", for the titles."""
    part, stem = Part(), sweep.name or "-".join(keys)
    if sweep.variants:
        for method in methods:
            name = name_for(f"ablation-{sweep.name or method}")
            part += _ablation(results, sweep, method, name, tuning)
    elif len(keys) == 1:
        name = name_for(f"sweep-{stem}")
        part.plots.append(curves(results, sweep, methods, keys[0], name))
        if len(results.datasets) > 1:
            part.tables.append(_means_table(results, sweep, methods, keys[0], name, tuning))
    elif len(keys) == 2:
        for method in methods:
            name = name_for(f"sweep-{stem}-{method}" if methods[1:] else f"sweep-{stem}")
            part.plots.append(heat_maps(results, sweep, method, keys, name))
    part.plots = [replace(plot, title=plot.title + setting_phrase(tuning)) for plot in part.plots]
    return part


def _means_table(
    results: Results, sweep: Sweep, methods: list[str], key: str, name: str, tuning: str
) -> Table:
    metric, own = results.ranked_by, results.study.compare_to
    is_tested = own in methods and 0 < least_p_value(results, len(methods) - 1) < LEVEL

    def column(setting: str) -> list[Entry]:
        means = results.means(methods, metric.name, setting).mean(axis=0).tolist()
        marks = marks_over_datasets(results, setting, methods) if is_tested else {}
        return [
            Entry("incomplete", "muted")
            if isnan(mean)
            else Entry(f"{metric.text(mean)} {marks.get(method, '')}".strip(), "best" * is_best)
            for method, mean, is_best in zip(methods, means, best_of(means, metric), strict=True)
        ]

    names = [name_entry(results, method) for method in methods]
    columns = (column(setting) for setting, _ in sweep.points())
    rows: list[Row] = list(map(list, zip(names, *columns, strict=True)))
    title = f"{metric_title(metric, tuning)}, against {key}"
    caption = f"Means over the folds and the {len(results.datasets)} data sets."
    if own and is_tested:
        caption += (
            f" {BETTER}/{WORSE}: significantly better or worse than {results.label(own)} "
            "(Wilcoxon's test over the data sets at the 5 % level, with Holm's correction within "
            "a column)."
        )
    header = ["Method", *map(spelled, sweep.settings[key])]
    return Table(name, title, header, rows, caption, headline=True)


def _ablation(results: Results, sweep: Sweep, method: str, name: str, tuning: str) -> Part:
    if sweep.first_splits:  # the whole method too, on the folds that its variants have
        results = replace(
            results, scores=results.scores[results.scores["fold"] < sweep.first_splits]
        )
    metric = results.ranked_by
    settings = dict(zip(sweep.variants, (setting for setting, _ in sweep.points()), strict=True))

    def row(heading: Entry | str, setting: str) -> Row:
        marks = column_marks(results, method, method, metric.name, setting, "") if setting else {}
        entries = (
            (score_entries(results, dataset, [method], metric, setting, brief=False)[0], dataset)
            for dataset in results.datasets
        )
        return [heading, *(Entry(f"{e.text} {marks.get(d, '')}".strip()) for e, d in entries)]

    whole = name_entry(results, method)
    rows = [row(whole, ""), *(row(variant, setting) for variant, setting in settings.items())]
    title = f"Ablation of {results.label(method)}{setting_phrase(tuning)}"
    caption = (
        f"{metric_title(metric, tuning)}, as mean ± standard deviation over "
        f"{splits_phrase(results)}. "
        f"{BETTER}/{WORSE}: significantly better or worse than the first row "
        f"({named_test(results)})."
    )
    header = ["Variant", *results.datasets]
    short = Manuscript(
        name,
        ["Ablation of ", whole, f". {caption}"],
        [*header],
        [TableBlock("", rows)],
        f"tab:{name}",
    )
    table = Table(name, title, header, rows, caption, headline=True, manuscript=short)
    return Part(tables=[table], plots=[ablation_plot(results, method, settings, name)])
