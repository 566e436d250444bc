"""Find the refits that predict far fewer labels than their parameters did in validation."""

import json
from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from bimlc.studies.results.about import About

_SHARE_LEFT = 0.5
_FEWEST_PREDICTIONS = 30  # in validation; with fewer, half may go by chance


class Collapse(NamedTuple):
    fold: int
    held_out: float  # labels predicted for a row
    refitted: float


def find_collapses(
    about: About, fits: pd.DataFrame
) -> dict[tuple[str, str, str, str], list[Collapse]]:
    found = defaultdict(list)
    for fit in fits.itertuples():
        facts, data = json.loads(fit.diagnostics), about.datasets[fit.dataset]
        held_out, refitted = facts.get("held_out_labels", 0), facts["predicted_labels"]
        n_rows = data.rows * (1 - data.test_share) * about.study.protocol.validation_share
        if held_out * n_rows >= _FEWEST_PREDICTIONS and refitted < _SHARE_LEFT * held_out:
            place = fit.dataset, fit.method, fit.setting, fit.selected_by
            found[place].append(Collapse(fit.fold, held_out, refitted))
    return dict(found)
