"""Judge a paper's claims from the scores."""

from dataclasses import dataclass

import numpy as np

from bimlc.evaluation.statistics import Difference
from bimlc.papers import rule
from bimlc.papers.claims import Claim, Pair, Paper
from bimlc.papers.rule import Verdict
from bimlc.reporting.significance import advantage
from bimlc.studies.results.results import Results


@dataclass(frozen=True)
class Judgement:
    number: int
    claim: Claim
    verdict: Verdict
    on_substitute: bool
    by_dataset: dict[str, Verdict]  # only those with a result
    differences: dict[Pair, Difference]  # in a's favour; likewise
    by_means: Verdict  # if our means were taken as exact

    @property
    def wording(self) -> str:
        return f"{self.verdict}, on a substitute" if self.on_substitute else str(self.verdict)

    def datasets_where(self, verdict: Verdict) -> list[str]:
        return [name for name, own in self.by_dataset.items() if own == verdict]

    def verdict_on(self, pair: Pair) -> Verdict:
        difference = self.differences[pair]
        return Verdict(rule.of_interval(self.claim, difference.low, difference.high))


def judge_all(paper: Paper, results: Results) -> list[Judgement]:
    """Of the claims on which the results bear at all."""
    judgements = (judge(claim, paper, results) for claim in paper.claims)
    return [judgement for judgement in judgements if judgement.by_dataset]


def judge(claim: Claim, paper: Paper, results: Results) -> Judgement:
    found = {
        pair: advantage(results, pair.dataset, pair.metric, *fold_values(claim, pair, results))
        for pair in paper.pairs(claim)
    }
    measured = {pair: difference for pair, difference in found.items() if difference}
    unknown = Difference(np.nan, np.nan, np.nan, np.nan)
    intervals = {pair: difference or unknown for pair, difference in found.items()}
    verdicts = {p: rule.of_interval(claim, d.low, d.high) for p, d in intervals.items()}

    # A failure is unmarked only if the paper's own data and methods suffice for it.
    doubtful = {p for p in found if {p.dataset, p.a[0], p.b[0]} & set(paper.substitutes)}
    genuine = verdicts | dict.fromkeys(doubtful, Verdict.UNDECIDED)
    is_refuted = rule.overall(claim, genuine) == Verdict.FAILS
    on_each = rule.by_dataset(verdicts)
    return Judgement(
        paper.claims.index(claim) + 1,
        claim,
        Verdict(rule.overall(claim, verdicts)),
        on_substitute=not is_refuted and bool(doubtful & measured.keys()),
        by_dataset={pair.dataset: Verdict(on_each[pair.dataset]) for pair in measured},
        differences=measured,
        by_means=Verdict(
            rule.overall(claim, as_if_exact(claim, {p: d.mean for p, d in intervals.items()}))
        ),
    )


def as_if_exact(claim: Claim, advantages: dict[Pair, float]) -> dict[Pair, np.ndarray]:
    """The verdicts if the means had no noise. A tie is undecided."""
    rounded = {pair: np.round(mean, 9) for pair, mean in advantages.items()}
    return {pair: rule.of_interval(claim, mean, mean) for pair, mean in rounded.items()}


def fold_values(claim: Claim, pair: Pair, results: Results) -> tuple[np.ndarray, np.ndarray]:
    own, rival = (results.values(pair.dataset, m, pair.metric, s) for m, s in (pair.a, pair.b))
    return own, claim.factor * rival
