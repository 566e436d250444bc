"""Select a method's parameters on held-out rows of a file, and refit it to all rows."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from numpy.random import RandomState
from tqdm import tqdm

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
    trainer, points = Trainer(recipe, data, is_validation), grid_points(sized_grid(recipe, data))
    progress = partial(tqdm, desc="Selecting", unit=" fits", leave=False, disable=None)
    try:
        trials = search(trainer, is_validation, points, [metric], tune, progress)
        best = best_trial(trials, metric, tune)
        estimator = trainer.fit(best.params).estimator
    except Exception as error:  # a user's estimator may raise anything
        raise UserError(f"{name} cannot be fitted. {error}") from error

    about = {"method": name, "params": recipe.params | best.params, "metric": metric.name}
    thresholds = best.thresholds.get(metric.name)
    model = SavedModel(about, schema, data.label_names, trainer.encoders, estimator, thresholds)
    return Fitted(model, len(data.Y), data.notices, metric, trials, best)
