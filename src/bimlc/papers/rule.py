"""The rule that turns intervals into verdicts, as docs/protocol.md states it.

A verdict is a number here, so that one call judges many simulated runs at once.
"""

from collections import defaultdict
from enum import IntEnum
from typing import Any

import numpy as np

from bimlc.papers.claims import Claim, Pair

_STABLE_WITHIN = 0.01


class Verdict(IntEnum):
    HOLDS = 1
    UNDECIDED = 0
    FAILS = -1

    def __str__(self) -> str:
        return {1: "holds", 0: "undecided", -1: "does not hold"}[self]

    def __format__(self, specification: str) -> str:
        return str(self)


def of_interval(claim: Claim, low: Any, high: Any) -> Any:
    """The interval is that of a's advantage. NaN, for a missing result, is undecided."""
    holds, fails = {
        "beats": (low > 0, high < 0),
        "not-beaten": (high >= 0, high < 0),
        "stable": (
            (low >= -_STABLE_WITHIN) & (high <= _STABLE_WITHIN),
            (low > _STABLE_WITHIN) | (high < -_STABLE_WITHIN),
        ),
    }[claim.relation]
    return np.select([holds, fails], [Verdict.HOLDS, Verdict.FAILS], Verdict.UNDECIDED)


def by_dataset(verdicts: dict[Pair, Any]) -> dict[str, Any]:
    """On one data set, a claim is as good as its weakest comparison."""
    grouped = defaultdict(list)
    for pair, verdict in verdicts.items():
        grouped[pair.dataset].append(verdict)
    return {dataset: np.min(own, axis=0) for dataset, own in grouped.items()}


def overall(claim: Claim, verdicts: dict[Pair, Any]) -> Any:
    """It holds if enough data sets hold, and fails if too few can: the last one needed decides."""
    ascending = np.sort(list(by_dataset(verdicts).values()), axis=0)
    return ascending[-(claim.needed or len(ascending))]
