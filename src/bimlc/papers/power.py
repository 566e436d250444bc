"""What the rule would say if the paper were right: its printed means, under our noise."""

from typing import NamedTuple

import numpy as np

from bimlc.evaluation.metrics.table import METRICS
from bimlc.evaluation.statistics import interval_margin
from bimlc.papers import rule
from bimlc.papers.claims import Claim, Pair, Paper
from bimlc.papers.judging import as_if_exact, fold_values
from bimlc.papers.rule import Verdict
from bimlc.reporting.wording import listed
from bimlc.studies.results.results import Results

N_RUNS = 4000
_SEED = 0


class Chances(NamedTuple):
    confirmed: float
    refuted: float


def chances(claim: Claim, paper: Paper, results: Results) -> Chances | None:
    """None without all the printed means, and all our scores on the same two or more folds.

    A simulated fold is the printed mean plus a normal mix of our folds' deviations. All pairs on a
    data set share the mix, so their noise has the covariance that we measured.
    """
    printed = _printed_advantages(claim, paper)
    values = {pair: fold_values(claim, pair, results) for pair in printed}
    lengths = {len(side) for sides in values.values() for side in sides}
    if len(lengths) != 1 or (n_folds := lengths.pop()) < 2:
        return None
    rng, shape = np.random.RandomState(_SEED), (N_RUNS, n_folds, n_folds)
    mixes = {name: rng.normal(size=shape) / np.sqrt(n_folds - 1) for name in paper.datasets}
    verdicts = {}
    for pair, (own, rival) in values.items():
        deviations = own - rival - np.mean(own - rival)
        runs = printed[pair] + METRICS[pair.metric].sign * mixes[pair.dataset] @ deviations
        margin = interval_margin(runs, results.about.datasets[pair.dataset].test_share)
        means = runs.mean(axis=1)
        verdicts[pair] = rule.of_interval(claim, means - margin, means + margin)
    outcomes = rule.overall(claim, verdicts)
    return Chances(np.mean(outcomes == Verdict.HOLDS), np.mean(outcomes == Verdict.FAILS))


def conflict_with_the_paper(claim: Claim, paper: Paper) -> str:
    """How the paper's own table fails to support the claim, or ""."""
    if not (printed := _printed_advantages(claim, paper)):
        return ""
    verdicts = as_if_exact(claim, printed)
    if (verdict := rule.overall(claim, verdicts)) == Verdict.HOLDS:
        return ""
    where = listed(name for name, own in rule.by_dataset(verdicts).items() if own == verdict)
    if verdict == Verdict.FAILS:
        return f"disagrees with the paper's own table on {where}"
    return f"counts as wins what the paper's own table prints as ties, on {where}"


def _printed_advantages(claim: Claim, paper: Paper) -> dict[Pair, float]:
    """Empty unless the paper prints every mean that the claim is about."""
    advantages = {}
    for pair in paper.pairs(claim):
        a, b = (paper.printed_mean(pair.dataset, m, pair.metric, s) for m, s in (pair.a, pair.b))
        if np.isnan(a - b):
            return {}
        advantages[pair] = METRICS[pair.metric].sign * (a - claim.factor * b)
    return advantages
