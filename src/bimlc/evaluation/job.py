"""One job: on each of its splits, select the parameters, refit the winners and test them."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bimlc.datasets.dataset import Dataset, take_labels, take_rows
from bimlc.evaluation.metrics import score_predictions, score_rankings, score_rows
from bimlc.evaluation.selection import Trial, best_trial, search, sized_grid
from bimlc.evaluation.specs import Grid, Job, grid_points
from bimlc.evaluation.splits import Role, Splits
from bimlc.evaluation.training import Trainer


@dataclass
class Winner:
    """A grid point that one or more metrics selected, refitted and tested."""

    trial: int  # an index into the outcome's trials
    selected_by: list[str]  # [""] if nothing is selected
    tuned: bool  # whether the thresholds were chosen too
    metrics: dict[str, float]
    diagnostics: dict[str, Any]
    arrays: dict[str, np.ndarray]  # the test rows' predictions and scores, and any thresholds


@dataclass
class Outcome:
    fold: int
    setting: int  # an index into the job's settings
    grid: Grid
    trials: list[Trial]
    winners: list[Winner]
    seconds: float  # of processor time


def run_job(job: Job, data: Dataset, splits: Splits) -> Iterator[Outcome]:
    data = take_labels(data, splits.labels)
    grid = sized_grid(job.recipe, data)
    tune_for = job.select_by if job.tune_thresholds else []
    for fold in job.folds:
        rows = splits.rows_for(fold, Role.FIT, Role.VALIDATION)
        is_validation = np.isin(rows, splits.rows_for(fold, Role.VALIDATION))
        trainer = Trainer(job.recipe, take_rows(data, rows))
        test = take_rows(data, splits.rows_for(fold, Role.TEST))
        for index, setting in enumerate(job.settings):
            start = time.process_time()
            points = [point | setting for point in grid_points(grid)]
            trials = search(trainer, is_validation, points, tune_for)
            winners = [
                winner
                # Backwards, since the trainer may still hold the last point's fit.
                for trial in reversed(range(len(trials)))
                for winner in _test_if_selected(job, trainer, trials, trial, test)
            ]
            yield Outcome(fold, index, grid, trials, winners, time.process_time() - start)


def _test_if_selected(
    job: Job, trainer: Trainer, trials: list[Trial], index: int, test: Dataset
) -> Iterator[Winner]:
    trial = trials[index]
    as_is_by = [m for m in job.select_by or [""] if best_trial(trials, m) is trial]
    tuned_by = [m for m in trial.tuned if best_trial(trials, m, tuned=True) is trial]
    if not as_is_by and not tuned_by:
        return
    fit, X = trainer.fit(trial.params), trainer.features(test)
    predicted, scores = fit.apply(X)
    common = score_rankings(test.Y, scores) if job.keep_predictions else {}
    if hasattr(fit.estimator, "extra_metrics"):
        common |= {name: float(v) for name, v in fit.estimator.extra_metrics(X, test.Y).items()}

    def winner(selected_by: list[str], predicted: np.ndarray, **tuning: np.ndarray) -> Winner:
        metrics = score_predictions(test.Y, predicted) | score_rows(test.Y, predicted) | common
        diagnostics = fit.diagnostics | {"predicted_labels": float(predicted.sum(axis=1).mean())}
        arrays = {"predictions": predicted, "scores": scores.astype(np.float32), **tuning}
        kept = arrays if job.keep_predictions else {}
        return Winner(index, selected_by, bool(tuning), metrics, diagnostics, kept)

    if as_is_by:
        yield winner(as_is_by, predicted)
    for metric in tuned_by:
        thresholds = trial.thresholds[metric]
        yield winner([metric], (scores > thresholds).astype(np.int8), thresholds=thresholds)
