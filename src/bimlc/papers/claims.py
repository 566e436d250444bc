"""Judge a paper's claims from the scores. docs/protocol.md states the rule."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from bimlc.evaluation.statistics import Difference
from bimlc.reporting.comparison import advantage
from bimlc.studies.results.results import Results

_STABLE_WITHIN = 0.01


class Verdict(StrEnum):
    HOLDS = "holds"
    UNDECIDED = "undecided"
    FAILS = "does not hold"


@dataclass(frozen=True)
class Claim:
    """Each method in `a` against each in `b` (or itself), by each metric, at each two settings."""

    text: str
    place: str
    metrics: list[str]
    a: list[str]
    b: list[str] | None = None
    relation: str = "beats"  # or "stable", or "not-beaten"
    factor: float = 1.0  # on b's scores
    settings: list[list[str]] = field(default_factory=lambda: [["", ""]])
    datasets: list[str] | None = None  # None is all of the paper's
    needed: int | None = None  # None is all of `datasets`
    excepted: list[list[str]] = field(default_factory=list)  # [data set, method]


@dataclass(frozen=True)
class Paper:
    datasets: list[str]
    substitutes: list[str]  # the data sets and methods that stand in for the paper's
    claims: list[Claim]
    printed: dict[str, Any]


@dataclass(frozen=True)
class Comparison:
    dataset: str
    metric: str
    a: tuple[str, str]  # a method and its setting
    b: tuple[str, str]
    difference: Difference | None  # in a's favour; None if a result is missing
    verdict: Verdict
    on_substitute: bool


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    verdict: Verdict
    on_substitute: bool
    by_dataset: dict[str, Verdict]  # only those with a result
    comparisons: list[Comparison]

    @property
    def wording(self) -> str:
        return f"{self.verdict}, on a substitute" if self.on_substitute else self.verdict

    def datasets_where(self, verdict: Verdict) -> list[str]:
        return [name for name, own in self.by_dataset.items() if own == verdict]


def load_paper(folder: Path) -> Paper:
    fields = yaml.safe_load((folder / "paper.yaml").read_bytes())
    return Paper(**fields | {"claims": [Claim(**claim) for claim in fields["claims"]]})


def judge_all(paper: Paper, results: Results) -> list[Judgement]:
    """Of the claims on which the results bear at all."""
    judgements = (judge(claim, paper, results) for claim in paper.claims)
    return [judgement for judgement in judgements if judgement.by_dataset]


def judge(claim: Claim, paper: Paper, results: Results) -> Judgement:
    datasets = claim.datasets or paper.datasets
    comparisons = list(_comparisons(claim, datasets, paper, results))
    measured = [comparison for comparison in comparisons if comparison.difference]

    def on_each(counted: list[Comparison]) -> dict[str, Verdict]:
        verdicts = {d: [c.verdict for c in counted if c.dataset == d] for d in datasets}
        return {dataset: _combine(own, len(own)) for dataset, own in verdicts.items()}

    needed = claim.needed or len(datasets)
    by_dataset = on_each(comparisons)
    verdict = _combine(list(by_dataset.values()), needed)
    genuine = on_each([comparison for comparison in comparisons if not comparison.on_substitute])
    # A failure is unmarked only if the paper's own data and methods suffice for it.
    is_refuted = _combine(list(genuine.values()), needed) == Verdict.FAILS
    on_substitute = not is_refuted and any(comparison.on_substitute for comparison in measured)
    with_results = {c.dataset: by_dataset[c.dataset] for c in measured}
    return Judgement(claim, verdict, on_substitute, with_results, measured)


def _combine(verdicts: list[Verdict], needed: int) -> Verdict:
    if verdicts.count(Verdict.HOLDS) >= needed:
        return Verdict.HOLDS
    can_hold = len(verdicts) - verdicts.count(Verdict.FAILS)
    return Verdict.FAILS if can_hold < needed else Verdict.UNDECIDED


def _comparisons(
    claim: Claim, datasets: list[str], paper: Paper, results: Results
) -> Iterator[Comparison]:
    cases = product(datasets, claim.metrics, claim.a, claim.settings)
    for dataset, metric, a, (a_setting, b_setting) in cases:
        for b in [] if [dataset, a] in claim.excepted else claim.b or [a]:
            own = results.values(dataset, a, metric, a_setting)
            rival = claim.factor * results.values(dataset, b, metric, b_setting)
            difference = advantage(results, dataset, metric, own, rival)
            verdict = _verdict(claim.relation, difference) if difference else Verdict.UNDECIDED
            on_substitute = bool({dataset, a, b} & set(paper.substitutes))
            sides = (a, a_setting), (b, b_setting)
            yield Comparison(dataset, metric, *sides, difference, verdict, on_substitute)


def _verdict(relation: str, difference: Difference) -> Verdict:
    _, low, high, _ = difference
    holds, fails = {
        "beats": (low > 0, high < 0),
        "not-beaten": (high >= 0, high < 0),
        "stable": (
            low >= -_STABLE_WITHIN and high <= _STABLE_WITHIN,
            low > _STABLE_WITHIN or high < -_STABLE_WITHIN,
        ),
    }[relation]
    return Verdict.HOLDS if holds else Verdict.FAILS if fails else Verdict.UNDECIDED
