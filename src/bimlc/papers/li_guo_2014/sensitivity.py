"""Judge Li & Guo's claims again under each of our choices changed, and show what moves."""

from dataclasses import replace

import pandas as pd

from bimlc.papers.claims import Judgement, Verdict, judge, judge_all
from bimlc.papers.li_guo_2014.printed import data_departures, li_guo
from bimlc.papers.verdicts import verdict_entry
from bimlc.reporting.document import Entry, Part, Row, Table
from bimlc.reporting.wording import listed
from bimlc.studies.results.results import Results

_CHANGES = {
    "seed=1": "Seed 1",
    "seed=2": "Seed 2",
    "scale=true": "Standardised",
    "solver=alternating": "Algorithm 1",
}


def report(results: Results) -> Part:
    variants = {
        label: _with_setting(results, setting)
        for setting, label in _CHANGES.items()
        if setting in results.settings
    }
    by_micro_f1 = results.scores[results.scores["selected_by"] == "micro_f1"]
    variants["Selected by micro-F1"] = replace(results, scores=by_micro_f1)

    judgements = judge_all(li_guo(), results)
    rows: list[Row] = []
    moved = []
    for number, usual in enumerate(judgements, start=1):
        others = [judge(usual.claim, li_guo(), variant) for variant in variants.values()]
        if any(other.verdict != usual.verdict for other in others):
            moved.append(str(number))
        if any(other.by_dataset != usual.by_dataset for other in others):
            cells = (_entry(other, usual) for other in others)
            rows.append([f"{number}. {usual.claim.text}", _entry(usual, None), *cells])
    table = Table(
        "sensitivity",
        "The verdicts that move",
        ["Claim", "As replicated", *variants],
        rows,
        "Only claims that move on some data set are listed. The counts are the data sets where the "
        "claim holds/is undecided/does not hold; a word appears where the whole verdict changes, "
        "and = where nothing does. The seeds, the scaling and the solver are changed on yeast and "
        "genbase; selection by micro-F1 alone applies to all five.",
        text_columns=2 + len(variants),
        headline=True,
    )
    finding = (
        f"{len(moved)} of {len(judgements)} verdicts change under one of these "
        f"{len(variants)} choices{f' (claims: {listed(moved)})' if moved else ''}."
    )
    return Part([finding], verdicts=[table], departures=data_departures(results.datasets))


def _with_setting(results: Results, setting: str) -> Results:
    """The results, with those at `setting` in the place of the plain ones."""
    changed = results.scores[results.scores["setting"] == setting].assign(setting="")
    key = [column for column in changed if column != "value"]
    return replace(results, scores=pd.concat([changed, results.scores]).drop_duplicates(key))


def _entry(judgement: Judgement, usual: Judgement | None) -> Entry:
    tally = "/".join(str(len(judgement.datasets_where(verdict))) for verdict in Verdict)
    if usual is None or judgement.verdict != usual.verdict:
        return verdict_entry(judgement.verdict, f"{judgement.verdict} {tally}")
    return Entry("=" if judgement.by_dataset == usual.by_dataset else tally)
