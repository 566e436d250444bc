"""Each sweep of a study as a figure, and each ablation as a table and a figure."""

from collections import Counter
from dataclasses import replace

from bimlc.files import slug
from bimlc.reporting.document import Entry, Manuscript, Part, Row, Table, TableBlock
from bimlc.reporting.entries import name_entry, score_entries, splits_phrase
from bimlc.reporting.figures.sweeps import ablation_plot, curves, heat_maps
from bimlc.reporting.significance import BETTER, WORSE, column_marks, named_test
from bimlc.reporting.wording import metric_title
from bimlc.studies.config.sections import Sweep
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
        shown, stem = results.with_study(datasets=datasets), sweep.name or "-".join(keys)
        if sweep.variants:
            for method in methods:
                part += _ablation(shown, sweep, method, free(f"ablation-{sweep.name or method}"))
        elif len(keys) == 1:
            part.plots.append(curves(shown, sweep, methods, keys[0], free(f"sweep-{stem}")))
        elif len(keys) == 2:
            for method in methods:
                name = free(f"sweep-{stem}-{method}" if methods[1:] else f"sweep-{stem}")
                part.plots.append(heat_maps(shown, sweep, method, keys, name))
    return part


def _ablation(results: Results, sweep: Sweep, method: str, name: str) -> Part:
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
    title = f"Ablation of {results.label(method)}"
    caption = (
        f"{metric_title(metric)}, as mean ± standard deviation over {splits_phrase(results)}. "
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
