"""Select a method's parameters on held-out rows of a file, and refit it to all rows."""

import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import RandomState
from scipy import sparse
from tqdm import tqdm

from bimlc.datasets.dataset import Dataset, take_rows
from bimlc.datasets.formats.known import PathOrFrame
from bimlc.datasets.read import read_with_schema
from bimlc.errors import DatasetError, UserError, describe
from bimlc.evaluation.calibration import Calibration, fit_calibration
from bimlc.evaluation.estimators import check_recipe
from bimlc.evaluation.folds import choose_validation
from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.outcome import Trial
from bimlc.evaluation.recipe import Params, grid_points
from bimlc.evaluation.selection import best_trial, held_out_predictor, search, sized_grid
from bimlc.evaluation.training import Trainer
from bimlc.fitted.model_file import SavedModel
from bimlc.models.arrays import Array
from bimlc.studies.config.sections import Config, metric_table
from bimlc.studies.planning.costs import seconds_like
from bimlc.studies.planning.plan import make_recipe, make_split_rule
from bimlc.studies.planning.reference import shipped_studies
from bimlc.studies.planning.schedule import long_run_notices

_FEWEST_ROWS = 3
_CHECKED_ROWS = 100
_HUGE = 1e15  # its square nears the end of float32's range


@dataclass
class Fitted:
    model: SavedModel
    n_rows: int
    notices: list[str]
    metric: Metric
    best: Trial


def fit_to_rows(source: PathOrFrame, name: str, config: Config, tune: bool) -> Fitted:
    """`source` is the data set of the settled config's study, whose protocol and `rank_by` hold."""
    study = config.studies[config.default_studies[0]]
    file = config.datasets[study.datasets[-1]]
    method, metric = config.methods[name], metric_table(config.metrics)[study.rank_by]
    if method.predictions:
        raise UserError(f"{name!r} is computed elsewhere, so it cannot be fitted here.")
    recipe = make_recipe(method, Path(file.path).name, study.protocol)
    check_recipe(name, recipe, {})
    data, schema = read_with_schema(source, file.options, allow_missing=recipe.impute)
    if len(data.Y) < _FEWEST_ROWS:
        raise DatasetError(f"{file.path}: {len(data.Y)} rows are too few. Add more.")

    rule = make_split_rule(study.protocol, len(data.Y))
    is_validation = choose_validation(data, np.arange(len(data.Y)), rule, RandomState(rule.seed))
    tune = tune and method.has_scores
    shape = *data.X.shape, data.Y.shape[1]
    seconds = seconds_like(shipped_studies().values(), name, shape, bool(data.texts))
    for notice in long_run_notices(seconds or 0, "on one core"):
        print(notice, file=sys.stderr)
    trainer, points = Trainer(recipe, data, is_validation), grid_points(sized_grid(recipe, data))
    progress = partial(tqdm, desc="Selecting", unit=" fits", leave=False, disable=None)
    doubts = _huge_cell_notices(data)
    try:
        trials = search(trainer, is_validation, points, [metric], tune, progress)
        best = best_trial(trials, metric, tune)
        calibration = _calibrate(trainer, is_validation, best.params, doubts)
        estimator = trainer.fit(best.params).estimator
        # No model is saved whose scores are NaN: this raises if they are.
        rows = np.arange(min(len(data.Y), _CHECKED_ROWS))
        trainer.predictor(take_rows(data, rows), rows, with_reports=False)(best.params)
    except Exception as error:  # a user's estimator may raise anything
        raise UserError("\n".join([f"{name} cannot be fitted. {error}", *doubts])) from error

    about = {"method": name, "params": recipe.params | best.params, "metric": metric.name}
    thresholds = best.thresholds.get(metric.name)
    frequencies = data.Y.sum(axis=0).tolist(), len(data.Y)
    model = SavedModel(
        about,
        schema,
        data.label_names,
        trainer.encoders,
        estimator,
        thresholds,
        calibration,
        frequencies,
    )
    doubts += model.text_notices(data.texts)
    skipped = [f"Skipped {trial.params}: {trial.error}" for trial in trials if trial.error]
    return Fitted(model, len(data.Y), data.notices + doubts + skipped, metric, best)


def _calibrate(
    trainer: Trainer, is_validation: Array, params: Params, notices: list[str]
) -> Calibration | None:
    try:
        held_out = held_out_predictor(trainer, is_validation, params, [])(params)
    except Exception as error:  # a method that needs all the rows still gives a model
        notices.append(f"No probabilities, since a fit to fewer rows failed: {describe(error)}")
        return None
    return fit_calibration(held_out.scores_or_labels, held_out.Y)


def _huge_cell_notices(data: Dataset) -> list[str]:
    cells = sparse.coo_array(data.X >= _HUGE) + sparse.coo_array(data.X <= -_HUGE)
    if not cells.nnz:
        return []
    row, column = (indices[0] for indices in cells.nonzero())
    return [
        f"Column {data.feature_names[column]!r} holds {data.X[row, column]:g} in row {row + 1}. "
        "Most methods learn nothing beside so large a number: correct the cell, or rescale."
    ]
