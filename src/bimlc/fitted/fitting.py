"""Select a method's parameters on held-out rows of a file, and refit it to all rows."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import RandomState
from scipy import sparse
from tqdm import tqdm

from bimlc.datasets.dataset import Dataset, take_rows
from bimlc.errors import DatasetError, UserError
from bimlc.evaluation.estimators import check_recipe
from bimlc.evaluation.folds import choose_validation
from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.outcome import Trial
from bimlc.evaluation.recipe import grid_points
from bimlc.evaluation.selection import best_trial, search, sized_grid
from bimlc.evaluation.training import Trainer
from bimlc.fitted.model_file import SavedModel
from bimlc.studies.config.sections import Config, OwnData, metric_table
from bimlc.studies.planning.plan import make_recipe, make_split_rule
from bimlc.studies.planning.preparation import read_own

_FEWEST_ROWS = 3
_CHECKED_ROWS = 100
_HUGE = 1e15  # its square nears the end of float32's range


@dataclass
class Fitted:
    model: SavedModel
    n_rows: int
    notices: list[str]
    metric: Metric
    trials: list[Trial]
    best: Trial


def fit_to_file(file: OwnData, name: str, config: Config, tune: bool) -> Fitted:
    """By the protocol of the settled config's study, and selected by its `rank_by`."""
    study = config.studies[config.default_studies[0]]
    method, metric = config.methods[name], metric_table(config.metrics)[study.rank_by]
    recipe = make_recipe(method, Path(file.path).name, study.protocol)
    check_recipe(name, recipe, {})
    data, schema = read_own(file, recipe.impute)
    if len(data.Y) < _FEWEST_ROWS:
        raise DatasetError(f"{file.path}: {len(data.Y)} rows are too few. Add more.")

    rule = make_split_rule(study.protocol, len(data.Y))
    is_validation = choose_validation(data.Y, rule, RandomState(rule.seed))
    tune = tune and method.has_scores
    trainer, points = Trainer(recipe, data), grid_points(sized_grid(recipe, data))
    progress = partial(tqdm, desc="Selecting", unit=" fits", leave=False, disable=None)
    doubts = _huge_cell_notices(data)
    try:
        trials = search(trainer, is_validation, points, [metric], tune, progress)
        best = best_trial(trials, metric, tune)
        estimator = trainer.fit(best.params).estimator
        # No model is saved whose scores are NaN: this raises if they are.
        rows = np.arange(min(len(data.Y), _CHECKED_ROWS))
        trainer.predictor(take_rows(data, rows), rows, with_reports=False)(best.params)
    except Exception as error:  # a user's estimator may raise anything
        raise UserError("\n".join([f"{name} cannot be fitted. {error}", *doubts])) from error

    about = {"method": name, "params": recipe.params | best.params, "metric": metric.name}
    thresholds = best.thresholds.get(metric.name)
    model = SavedModel(about, schema, data.label_names, trainer.encoders, estimator, thresholds)
    return Fitted(model, len(data.Y), data.notices + doubts, metric, trials, best)


def _huge_cell_notices(data: Dataset) -> list[str]:
    cells = sparse.coo_array(data.X >= _HUGE) + sparse.coo_array(data.X <= -_HUGE)
    if not cells.nnz:
        return []
    row, column = (indices[0] for indices in cells.nonzero())
    return [
        f"Column {data.feature_names[column]!r} holds {data.X[row, column]:g} in row {row + 1}. "
        "Most methods learn nothing beside so large a number: correct the cell, or rescale."
    ]
