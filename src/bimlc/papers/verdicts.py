"""The verdicts on a paper's claims as tables, with the paired differences behind them."""

from bimlc.papers.claims import Judgement, Verdict
from bimlc.reporting.document import Entry, Part, Row, Table
from bimlc.reporting.wording import counted, interval, listed
from bimlc.studies.results.results import Results

_OTHER_RULES = {
    "stable": "Stable means that the interval lies within ±1 point of F1. ",
    "not-beaten": "Better or similar means only that no interval is wholly against it. ",
}


def verdict_part(results: Results, judgements: list[Judgement]) -> Part:
    if not judgements:
        return Part()
    tables = [_verdict_table(judgements), _difference_table(results, judgements)]
    return Part(_findings(judgements), verdicts=tables)


def verdict_entry(verdict: Verdict, text: str = "") -> Entry:
    return Entry(text or verdict, verdict.name.lower())


def _findings(judgements: list[Judgement]) -> list[str]:
    verdicts = [judgement.verdict for judgement in judgements]
    counts = ", ".join(f'"{verdict}" for {verdicts.count(verdict)}' for verdict in Verdict)
    tally = f"Of {counted(len(verdicts), 'claim')}, the verdict is {counts}."
    if soft := sum(j.on_substitute and j.verdict == Verdict.FAILS for j in judgements):
        tally += f" A substitute is behind {soft} of those failures, and cannot refute the paper."
    held = [
        f"Holds{', on a substitute' * j.on_substitute}: {j.claim.text}"
        for j in judgements
        if j.verdict == Verdict.HOLDS
    ]
    return [tally, *held]


def _verdict_table(judgements: list[Judgement]) -> Table:
    rows: list[Row] = []
    for number, judgement in enumerate(judgements, start=1):
        claim, where = judgement.claim, judgement.datasets_where
        evidence = "; ".join(f"{v} on {listed(where(v))}" for v in Verdict if where(v))
        verdict = verdict_entry(judgement.verdict, judgement.wording)
        rows.append([f"{number}. {claim.text} ({claim.place})", verdict, evidence])
    caption = (
        "On one data set, a claim holds if the 95 % interval of every paired difference is in its "
        "favour, and does not hold if one is wholly against it. "
        + "".join(
            _OTHER_RULES.get(r, "") for r in dict.fromkeys(j.claim.relation for j in judgements)
        )
        + "A verdict on a substitute rests on data or a method that stands in for the paper's."
    )
    header = ["Claim", "Verdict", "By data set"]
    return Table("verdicts", "Verdicts", header, rows, caption, text_columns=3)


def _difference_table(results: Results, judgements: list[Judgement]) -> Table:
    def side(method: str, setting: str, factor: float = 1) -> str:
        return f"{'' if factor == 1 else f'{factor:g} × '}{results.label(method)} {setting}".strip()

    rows: list[Row] = [
        [
            *(str(number), c.dataset, results.metrics[c.metric].label),
            *(side(*c.a), side(*c.b, judgement.claim.factor)),
            *(verdict_entry(c.verdict), interval(c.difference)),
        ]
        for number, judgement in enumerate(judgements, start=1)
        for c in judgement.comparisons
        if c.difference
    ]
    return Table(
        "differences",
        "The paired differences behind the verdicts",
        ["Claim", "Data set", "Metric", "A", "B", "Verdict", "A's advantage"],
        rows,
        "In percentage points, positive where A is better, with Nadeau and Bengio's 95 % interval.",
        text_columns=6,
        folded=True,
    )
