"""A paper's claims and printed figures, as its paper.yaml gives them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml


class Pair(NamedTuple):
    """One of the comparisons that a claim consists of."""

    dataset: str
    metric: str
    a: tuple[str, str]  # a method and its setting
    b: tuple[str, str]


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

    def pairs(self, claim: Claim) -> Iterator[Pair]:
        cases = product(claim.datasets or self.datasets, claim.metrics, claim.a, claim.settings)
        for dataset, metric, a, (a_setting, b_setting) in cases:
            if [dataset, a] not in claim.excepted:
                for b in claim.b or [a]:
                    yield Pair(dataset, metric, (a, a_setting), (b, b_setting))

    def printed_text(self, dataset: str, method: str, metric: str) -> str:
        """Mean ± standard deviation in %, or "" if the paper has no such figure."""
        figures = self.printed.get("scores", {}).get(metric, {}).get(method)
        return figures[self.datasets.index(dataset)] if figures and dataset in self.datasets else ""

    def printed_mean(self, dataset: str, method: str, metric: str, setting: str = "") -> float:
        text = "" if setting else self.printed_text(dataset, method, metric)
        return float(text.split()[0]) / 100 if text else np.nan


def load_paper(folder: Path) -> Paper:
    fields = yaml.safe_load((folder / "paper.yaml").read_bytes())
    return Paper(**fields | {"claims": [Claim(**claim) for claim in fields["claims"]]})
