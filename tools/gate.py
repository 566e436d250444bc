"""Check that the code still gives the reference results. docs/development.md has the rules."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import pandas as pd

from bimlc.evaluation.metrics.table import METRICS
from bimlc.studies.planning.plan import Plan
from bimlc.studies.results.about import is_tuned, with_tuning
from bimlc.studies.results.frames import KEY
from bimlc.studies.results.results import Results
from bimlc.studies.stages.data import data_and_folds
from bimlc.studies.store.cell_file import load_outcome
from bimlc.studies.store.cells import Cell
from bimlc.studies.verifying.refits import Refitter
from bimlc.studies.verifying.tolerances import Check, for_metric, refit_tolerance, selection_check
from bimlc.studies.workspace import Workspace

_LARGE = ("corel5k-gist", "delicious", "mirflickr", "corel5k")
_SLOW = {"corel5k-gist", "delicious", "mirflickr", "rakel"}

# Study → data set → how many of its first splits are refitted.
SLICES = {
    "replication": dict.fromkeys(_LARGE, 1) | {"yeast": 5, "genbase": 5},
    "label-space": {"yeast": 3},
    "extended": {"yeast": 1},
    "standard": {"water-quality": 1, "virus-go": 1},  # dense and sparse
}
# On its small test sets, one row moves a metric such as one-error past any tolerance.
_ONLY_BY_THE_SELECTING_METRIC = "standard"

_MEAN_TOLERANCE = (0.45, 1.2)  # in percentage points, for a loss and for any other metric
_OBJECTIVE_TOLERANCE = 5  # in % of the recorded one


@dataclass(frozen=True)
class Refit:
    """One cell, and the reference's rows for it."""

    cell: Cell
    recorded: pd.DataFrame  # the scores, each with its model's `params` and `diagnostics`
    workspace: Workspace


def plan_refits(plan: Plan, reference: Results, n_splits: dict[str, int]) -> Iterator[Refit]:
    recorded = reference.scores.merge(reference.fits[[*KEY, "params", "diagnostics"]], on=KEY)
    # A threshold can jump between near ties, which moves the metrics that it was not tuned for.
    recorded = recorded[~recorded["setting"].map(is_tuned) | recorded.eval("metric == selected_by")]
    if plan.name == _ONLY_BY_THE_SELECTING_METRIC:
        recorded = recorded.query("metric == selected_by")
    for series in (one for one in plan.series if not one.members):  # a blend fits nothing
        settings = [series.setting] + [with_tuning(series.setting)] * series.tune_thresholds
        for cell in series.cells[: n_splits.get(series.dataset, 0)]:
            place = [series.dataset, series.method, cell.fold]
            own = recorded[(recorded[["dataset", "method", "fold"]] == place).all(axis=1)]
            yield Refit(cell, own[own["setting"].isin(settings)], plan.workspace)


def is_slow(refit: Refit) -> bool:
    return bool({refit.cell.series.dataset, refit.cell.series.method} & _SLOW)


def check_refit(refit: Refit) -> list[Check]:
    series, fold = refit.cell.series, refit.cell.fold
    place = f"{series.dataset} {series.method} fold {fold}"
    if refit.recorded.empty:
        return [Check(f"{place}, which the reference lacks", float("nan"), float("nan"), 0)]
    data, folds = data_and_folds(series.task, refit.workspace)
    refitter, checks = Refitter(refit.cell, data, folds), []
    for (setting, params), rows in refit.recorded.groupby(["setting", "params"]):
        tuned = is_tuned(setting)
        tuned_for = [METRICS[name] for name in rows["selected_by"].unique()] if tuned else []
        winners = refitter.winners(json.loads(params), tuned_for)
        for row in rows.itertuples():
            (winner,) = (w for w in winners if not tuned or row.selected_by in w.selected_by)
            name = f"{place} [{setting}] by {row.selected_by or 'nothing'}: {row.metric}"
            metric = METRICS[row.metric]
            tolerance = refit_tolerance(series, tuned, metric)
            checks.append(Check(name, row.value, metric(winner.predictions), tolerance))
        # A model can lose a whole term, and yet score within the tolerance.
        if objective := json.loads(rows["diagnostics"].iloc[0]).get("objective"):
            ratio = winners[0].diagnostics["objective"] / objective
            name = f"{place} [{setting}] at {params}: objective"
            checks.append(Check(name, 1, ratio, _OBJECTIVE_TOLERANCE))
    return checks


def check_selection(plan: Plan, reference: Results) -> Iterator[Check]:
    """In a fresh run of `plan`, the recorded parameters validate nearly as well as the best."""
    recorded = reference.fits.set_index(KEY)["params"]
    for series in plan.series:
        for cell, metric in product(series.cells, series.selectors):
            trials = load_outcome(plan.workspace.root / cell.path).trials
            params = json.loads(recorded[series.dataset, series.method, "", metric.name, cell.fold])
            place = f"{series.dataset} {series.method} fold {cell.fold}"
            yield selection_check(place, trials, params, metric)


def check_means(fresh: Results, reference: Results) -> Iterator[Check]:
    for entry in product(fresh.datasets, reference.methods(""), reference.study.metrics):
        tolerance = for_metric(_MEAN_TOLERANCE, METRICS[entry[-1]])
        yield Check(
            f"mean of {' '.join(entry)}", reference.mean(*entry), fresh.mean(*entry), tolerance
        )
