"""One job: on each of its splits, select the parameters, refit the winners and test them."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bimlc.datasets.dataset import Dataset, take_labels, take_rows
from bimlc.evaluation.metrics import score_predictions
from bimlc.evaluation.selection import Trainer, Trial, best_trial, sized_grid
from bimlc.evaluation.specs import Grid, Job, Params, grid_points
from bimlc.evaluation.splits import Role, Splits


@dataclass
class Winner:
    """A grid point that one or more metrics selected, refitted and tested."""

    params: Params
    selected_by: list[str]  # [""] if nothing is selected
    metrics: dict[str, float]
    diagnostics: dict[str, Any]
    arrays: dict[str, np.ndarray]  # the test rows' predictions and decision values


@dataclass
class Outcome:
    fold: int
    setting: int  # an index into the job's settings
    grid: Grid
    trials: list[Trial]
    winners: list[Winner]
    seconds: float


def run_job(job: Job, data: Dataset, splits: Splits) -> Iterator[Outcome]:
    data = take_labels(data, splits.labels)
    grid = sized_grid(job.recipe, data)
    for fold in job.folds:
        yield from _run_fold(job, grid, data, splits, fold)


def _run_fold(job: Job, grid: Grid, data: Dataset, splits: Splits, fold: int) -> Iterator[Outcome]:
    def part(*roles: Role) -> Dataset:
        return take_rows(data, splits.rows_for(fold, *roles))

    points, test = grid_points(grid), part(Role.TEST)
    searches: list[tuple[list[Trial], float]] = [([], 0.0)] * len(job.settings)
    if len(points) > 1:
        trainer, validation = Trainer(job.recipe, part(Role.FIT)), part(Role.VALIDATION)
        for index, setting in enumerate(job.settings):
            start = time.perf_counter()
            searches[index] = (
                trainer.try_points(points, validation, setting),
                time.perf_counter() - start,
            )

    trainer = Trainer(job.recipe, part(Role.FIT, Role.VALIDATION))
    for index, (setting, (trials, seconds)) in enumerate(zip(job.settings, searches, strict=True)):
        start = time.perf_counter()
        winners: list[Winner] = []
        for metric in job.select_by or [""]:
            params = best_trial(trials, metric).params if trials else points[0]
            if same := [winner for winner in winners if winner.params is params]:
                same[0].selected_by.append(metric)
            else:
                tested = refit_and_test(trainer, params | setting, test, job.keep_predictions)
                winners.append(Winner(params, [metric], *tested))
        yield Outcome(fold, index, grid, trials, winners, seconds + time.perf_counter() - start)


def refit_and_test(
    trainer: Trainer, params: Params, test: Dataset, keep_predictions: bool
) -> tuple[dict[str, float], dict[str, Any], dict[str, np.ndarray]]:
    """The test metrics, the diagnostics, and the arrays to keep."""
    estimator, diagnostics = trainer.fit(params)
    X = trainer.features(test)
    predicted = estimator.predict(X)
    metrics = score_predictions(test.Y, predicted)
    if hasattr(estimator, "extra_metrics"):
        metrics |= {
            name: float(value) for name, value in estimator.extra_metrics(X, test.Y).items()
        }
    diagnostics["predicted_labels"] = float(predicted.sum(axis=1).mean())
    if not keep_predictions:
        return metrics, diagnostics, {}
    scores = estimator.decision_function(X).astype(np.float32)
    return metrics, diagnostics, {"predictions": predicted, "scores": scores}
