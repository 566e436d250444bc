"""Check that the code still gives the reference results. docs/development.md has the rules.

Rounding on another processor can flip a selection between near ties. So the models are refitted
at the recorded parameters, and the selection is checked apart, with a margin.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import pandas as pd

from bimlc.archives import load_header
from bimlc.datasets.dataset import load_dataset
from bimlc.evaluation.job import run_job
from bimlc.evaluation.metrics import direction
from bimlc.evaluation.splits import make_splits
from bimlc.names import METRICS
from bimlc.reporting.results import KEY, TUNED, Results
from bimlc.studies.plan import Plan, Run

_LARGE = ("delicious", "mirflickr", "corel5k")

# Study → data set → how many of its first splits are refitted.
SLICES = {
    "replication": dict.fromkeys(_LARGE, 1) | {"yeast": 5, "genbase": 5},
    "label-space": {"yeast": 3},
    "extended": {"yeast": 1},
}

# In percentage points, for a loss and for any other metric.
_REFIT_TOLERANCE = (0.07, 0.3)
_TOUCHY_TOLERANCE = (0.45, 1.2)
_NOISY_TOLERANCE = (1.2, 4.0)
_SELECTION_MARGIN = (0.3, 0.8)
_MEAN_TOLERANCE = (0.45, 1.2)
_OBJECTIVE_TOLERANCE = 5  # in % of the recorded one
_NON_CONVEX = ("bimlc.BiDirectionalClassifier", "bimlc.MLLOCClassifier")


@dataclass(frozen=True)
class Check:
    cell: str
    expected: float
    found: float
    tolerance: float  # in percentage points

    @property
    def moved(self) -> float:
        return 100 * abs(self.found - self.expected)

    @property
    def passes(self) -> bool:
        return self.moved <= self.tolerance  # False for NaN

    def __str__(self) -> str:
        values = f"{100 * self.expected:.3f} → {100 * self.found:.3f} %"
        return f"{self.cell}: {values}, moved {self.moved:.3f}, allowed {self.tolerance}"


@dataclass(frozen=True)
class Refit:
    """One split of one run, and the reference's rows for it."""

    run: Run
    fold: int
    recorded: pd.DataFrame  # the scores, each with its model's `params` and `diagnostics`


def plan_refits(plan: Plan, reference: Results, n_splits: dict[str, int]) -> Iterator[Refit]:
    recorded = reference.scores.merge(reference.fits[[*KEY, "params", "diagnostics"]], on=KEY)
    # A threshold can jump between near ties, which moves the metrics that it was not tuned for.
    recorded = recorded.query("setting != @TUNED or metric == selected_by")
    for run in plan.runs:
        settings = run.settings + [TUNED] * run.job.tune_thresholds
        own = recorded[(recorded["dataset"] == run.dataset) & (recorded["method"] == run.method)]
        for fold in (fold for fold in run.job.folds if fold < n_splits.get(run.dataset, 0)):
            yield Refit(run, fold, own[own["setting"].isin(settings) & (own["fold"] == fold)])


def check_refit(refit: Refit) -> list[Check]:
    run, place = refit.run, f"{refit.run.dataset} {refit.run.method} fold {refit.fold}"
    if refit.recorded.empty:
        return [Check(f"{place}, which the reference lacks", float("nan"), float("nan"), 0)]
    tuned = bool((refit.recorded["setting"] == TUNED).any())
    swept = dict(zip(run.settings, run.job.settings, strict=True))
    models = list(refit.recorded.groupby(["setting", "params"]))
    job = replace(
        run.job,
        recipe=replace(run.job.recipe, grid={}),
        folds=[refit.fold],
        settings=[json.loads(params) | swept.get(setting, {}) for (setting, params), _ in models],
        tune_thresholds=tuned,
    )
    data = load_dataset(Path(run.split.data.path))
    outcomes = run_job(job, data, make_splits(data, run.split.splitting))
    checks = []
    for ((setting, params), rows), outcome in zip(models, outcomes, strict=True):
        winners = [winner for winner in outcome.winners if winner.tuned == (setting == TUNED)]
        for row in rows.itertuples():
            (found,) = (w.metrics[row.metric] for w in winners if row.selected_by in w.selected_by)
            cell = f"{place} [{setting}] by {row.selected_by or 'nothing'}: {row.metric}"
            tolerance = _for_metric(_refit_tolerances(run, setting, row.metric), row.metric)
            checks.append(Check(cell, row.value, found, tolerance))
        # A model can lose a whole term, and yet score within the tolerance.
        if objective := json.loads(rows["diagnostics"].iloc[0]).get("objective"):
            ratio = winners[0].diagnostics["objective"] / objective
            cell = f"{place} [{setting}] at {params}: objective"
            checks.append(Check(cell, 1, ratio, _OBJECTIVE_TOLERANCE))
    return checks


def check_selection(plan: Plan, reference: Results) -> Iterator[Check]:
    """In a fresh run of `plan`, the recorded parameters validate nearly as well as the best."""
    recorded = reference.fits.set_index(KEY)["params"]
    for run in plan.runs:
        for outcome, metric in product(load_header(Path(run.path))["outcomes"], run.job.select_by):
            params = json.loads(recorded[run.dataset, run.method, "", metric, outcome["fold"]])
            trials = [trial for trial in outcome["trials"] if not trial["error"]]
            best = max((t["metrics"][metric] for t in trials), key=lambda v: direction(metric) * v)
            own = next(
                (t["metrics"][metric] for t in trials if t["params"] == params), float("nan")
            )
            cell = f"{run.dataset} {run.method} fold {outcome['fold']}: best validation {metric}"
            yield Check(cell, best, own, _for_metric(_SELECTION_MARGIN, metric))


def check_means(fresh: Results, reference: Results) -> Iterator[Check]:
    for cell in product(fresh.datasets, reference.methods(""), reference.study["metrics"]):
        tolerance = _for_metric(_MEAN_TOLERANCE, cell[-1])
        yield Check(
            f"mean of {' '.join(cell)}", reference.mean(*cell), fresh.mean(*cell), tolerance
        )


def _refit_tolerances(run: Run, setting: str, metric: str) -> tuple[float, float]:
    """Tuned thresholds, non-convex fits and SVMs with a loose tolerance amplify rounding."""
    is_svm, is_non_convex = run.method == "br", run.job.recipe.estimator in _NON_CONVEX
    # Where the best SVM is a constant, the solver's residue decides the order of its scores.
    cuts_residue = is_svm and setting == TUNED and metric == "macro_f1"
    if cuts_residue or ((is_svm or is_non_convex) and metric not in METRICS):
        return _NOISY_TOLERANCE
    if setting == TUNED or is_non_convex or (is_svm and run.dataset in _LARGE):
        return _TOUCHY_TOLERANCE
    return _REFIT_TOLERANCE


def _for_metric(tolerances: tuple[float, float], metric: str) -> float:
    return tolerances[direction(metric) > 0]
