"""The bi-directional model when the inner split also chooses its start and its iterations."""

import json
from dataclasses import replace

import pandas as pd

from bimlc.evaluation.metrics.table import USUAL_METRICS
from bimlc.papers.judging import judge, judge_all
from bimlc.papers.li_guo_2014.printed import li_guo
from bimlc.papers.rule import Verdict
from bimlc.reporting.document import Entry, Part, Row, Table, as_entry
from bimlc.reporting.entries import best_of
from bimlc.reporting.wording import listed
from bimlc.studies.results.results import Results

BEST_CASE = "sweep=best-case"

_MODEL, _RIVALS = "bidirectional", ["br", "moc-cca", "ml-loc", "csrl"]


def with_setting(results: Results, setting: str) -> Results:
    """The results, with those at `setting` in the place of the plain ones."""
    changed = results.scores[results.scores["setting"] == setting].assign(setting="")
    key = [column for column in changed if column != "value"]
    return replace(results, scores=pd.concat([changed, results.scores]).drop_duplicates(key))


def best_case_part(results: Results) -> Part:
    fits = results.fits[(results.fits[["method", "setting"]] == [_MODEL, BEST_CASE]).all(axis=1)]
    rivals = [method for method in _RIVALS if method in results.methods("")]
    if fits.empty or not rivals:
        return Part()
    rows = [
        _row(results, dataset, metric, rivals, own)
        for (dataset, metric), own in fits.groupby(["dataset", "selected_by"], sort=False)
        if metric in USUAL_METRICS
    ]
    table = Table(
        "best-case",
        "The bi-directional model's best case",
        [
            "Data set",
            "Metric",
            "As replicated",
            "Best case",
            "Best rival",
            "Large start",
            "200 iterations",
        ],
        rows,
        "Means in %. In the best case, the inner split chooses between starting weights of 1 and "
        "10 times the usual size, 50 and 200 iterations, and η and ρ from {0.1, 100}, at the "
        "largest m and the smallest n of the paper's grid. The last columns count the folds that "
        "chose so. S and Z alone get the same choices.",
        text_columns=2,
        headline=True,
    )
    n_leads = sum(as_entry(row[4]).style != "best" for row in rows)
    finding = (
        "The paper gives neither the model's start nor its number of iterations. If validation "
        f"chooses both, the model beats all rivals' means in {n_leads} of {len(rows)} rows, and "
        f"{_changed_verdicts(results)}"
    )
    return Part([finding], tables=[table])


def _row(results: Results, dataset: str, name: str, rivals: list[str], fits: pd.DataFrame) -> Row:
    metric = results.metrics[name]
    usual, best_case = (results.mean(dataset, _MODEL, name, setting) for setting in ("", BEST_CASE))
    rival = max(rivals, key=lambda method: metric.sign * results.mean(dataset, method, name))
    rivals_mean = results.mean(dataset, rival, name)
    styles = ("best" if is_best else "" for is_best in best_of([best_case, rivals_mean], metric))
    texts = metric.text(best_case), f"{metric.text(rivals_mean)} {results.label(rival)}"
    chosen = pd.DataFrame(map(json.loads, fits["params"]))
    counts = (chosen["init_scale"] > 1).sum(), (chosen["max_iter"] > 50).sum()
    return [
        dataset,
        metric.label,
        metric.text(usual),
        *map(Entry, texts, styles),
        *map(str, counts),
    ]


def _changed_verdicts(results: Results) -> str:
    usual, best_case = judge_all(li_guo(), results), with_setting(results, BEST_CASE)
    again = [judge(judgement.claim, li_guo(), best_case) for judgement in usual]
    n_before, n_after = (sum(j.verdict == Verdict.FAILS for j in own) for own in (usual, again))
    changes = [
        f'claim {new.number} goes from "{old.verdict}" to "{new.verdict}"'
        for old, new in zip(usual, again, strict=True)
        if old.verdict != new.verdict
    ]
    if not changes:
        return "no verdict changes."
    return f"the data contradict {n_after} claims in the place of {n_before}: {listed(changes)}."
