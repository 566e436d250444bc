"""Select a method's parameters on held-out rows of a file, and refit it to all rows."""

import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import sparse
from tqdm import tqdm

from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.dataset import Dataset, take_rows
from bimlc.datasets.formats.known import PathOrFrame
from bimlc.datasets.options import Labels, ReadOptions
from bimlc.datasets.read import read_with_schema
from bimlc.errors import ConfigError, DatasetError, UserError, describe, warn_of
from bimlc.evaluation.calibration import Calibration, fit_calibration
from bimlc.evaluation.estimators import check_recipe
from bimlc.evaluation.folds import choose_validation
from bimlc.evaluation.methods import define, metric_table
from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.objects import GivenConfig, given_settings, with_methods
from bimlc.evaluation.recipe import Params, Recipe, SplitRule, grid_points
from bimlc.evaluation.selection import best_trial, held_out_predictor, search, sized_grid
from bimlc.evaluation.training import Trainer
from bimlc.fitted.model import Model
from bimlc.fitted.model_file import SavedModel
from bimlc.models.arrays import Array
from bimlc.names import DEFAULT_METHOD, DEFAULT_METRIC, ColumnRole
from bimlc.places import reference_folders
from bimlc.settings import require_known
from bimlc.timings import Timings, long_run_notices

_FEWEST_ROWS = 3
_CHECKED_ROWS = 100
_HUGE = 1e15  # its square nears the end of float32's range


def fit_model(
    data: PathOrFrame,
    labels: Labels = None,
    *,
    method: Any = DEFAULT_METHOD,
    metric: str | None = None,
    thresholds: bool = True,
    scale: bool = False,
    impute: bool = False,
    seed: int | None = None,
    group: str | None = None,
    time: str | None = None,
    config: GivenConfig = None,
    columns: Mapping[str, ColumnRole] | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    tag_separator: str | None = None,
    min_label_rows: int = 0,
) -> Model:
    """Select on held-out rows, and fit to all, as `bimlc fit` does. Its notices are warnings.

    Parameters
    ----------
    data, labels : a path or a DataFrame, and its labels. These, and `columns` and all after it,
        are those of `read_dataset`.
    method : a method's name, or an estimator.
    metric : what the parameters and thresholds are chosen for; micro_f1 by default.
    thresholds : False predicts as the method does, without tuned thresholds.
    scale, impute : standardise the features; fill each gap with its column's median.
    seed : of the held-out rows and the estimator; 0 by default.
    group, time : a column, so that whole groups, or the latest rows, are the ones held out.
    config : your own methods or metrics, as a dict or the path of a YAML file.
    """
    names, settings = with_methods(given_settings(config), method)
    if len(names) != 1:
        raise ConfigError("A model has one method. `run_study` compares several.")
    definitions, name, metric = define(settings), names[0], metric or DEFAULT_METRIC
    metrics = metric_table(definitions.metrics)
    require_known([name], definitions.methods, "method")
    require_known([metric], metrics, "metric")
    if (defined := definitions.methods[name]).predictions:
        raise UserError(f"{name!r} is computed elsewhere, so it cannot be fitted here.")
    source = Path(data).name if isinstance(data, str | PathLike) else "DataFrame"
    recipe = replace(defined.recipe(source), scale=scale, impute=impute, seed=_checked(seed))
    check_recipe(name, recipe, {})

    options = ReadOptions(
        labels, columns or {}, encoding, header, tag_separator, min_label_rows, group, time
    )
    dataset, schema = read_with_schema(data, options, allow_missing=impute)
    if len(dataset.Y) < _FEWEST_ROWS:
        raise DatasetError(f"{source}: {len(dataset.Y)} rows are too few. Add more.")
    warn_of(dataset.notices)
    _announce_a_long_fit(name, dataset)
    with _keeping_global_generators():
        saved = _fit(
            name, recipe, dataset, schema, metrics[metric], thresholds and defined.has_scores
        )
    warn_of(saved.notices)
    return Model(saved, definitions)


def _fit(
    name: str, recipe: Recipe, data: Dataset, schema: Schema, metric: Metric, tune: bool
) -> SavedModel:
    rows = np.arange(len(data.Y))
    is_validation = choose_validation(data, rows, SplitRule(), RandomState(recipe.seed))
    trainer, points = Trainer(recipe, data, is_validation), grid_points(sized_grid(recipe, data))
    progress = partial(tqdm, desc="Selecting", unit=" fits", leave=False, disable=None)
    doubts = _huge_cell_notices(data)
    try:
        trials = search(trainer, is_validation, points, [metric], tune, progress)
        best = best_trial(trials, metric, tune)
        calibration = _calibrate(trainer, is_validation, best.params, doubts)
        estimator = trainer.fit(best.params).estimator
        # No model is saved whose scores are NaN: this raises if they are.
        checked = rows[:_CHECKED_ROWS]
        trainer.predictor(take_rows(data, checked), checked, with_reports=False)(best.params)
    except Exception as error:  # a user's estimator may raise anything
        raise UserError("\n".join([f"{name} cannot be fitted. {error}", *doubts])) from error

    summary = [f"Fitted {name} to {len(rows):,} rows, with {best.params or 'no grid'}."]
    if held_out := best.tuned or best.plain:
        score = metric.text(held_out[metric.name].value) + metric.unit
        summary.append(f"Held-out {metric.name}: {score} (optimistic: it guided the choice).")
    about = {"method": name, "params": recipe.params | best.params, "metric": metric.name}
    model = SavedModel(
        about | {"summary": summary},
        schema,
        data.label_names,
        trainer.encoders,
        estimator,
        best.thresholds.get(metric.name),
        calibration,
        (data.Y.sum(axis=0).tolist(), len(rows)),
    )
    skipped = [f"Skipped {trial.params}: {trial.error}" for trial in trials if trial.error]
    return replace(model, notices=doubts + model.text_notices(data.texts) + skipped)


def _checked(seed: Any) -> int:
    if seed is not None and not (isinstance(seed, int | np.integer) and 0 <= seed < 2**32):
        raise ConfigError(f"The seed is {seed!r}. Give a whole number from 0 to 2³² − 1.")
    return int(seed or 0)


def _announce_a_long_fit(method: str, data: Dataset) -> None:
    shape = *data.X.shape, data.Y.shape[1]
    seconds = Timings(reference_folders()).scaled(method, shape, bool(data.texts))
    for notice in long_run_notices(seconds or 0, "on one core"):
        print(notice, file=sys.stderr)


@contextmanager
def _keeping_global_generators() -> Iterator[None]:
    """A fit seeds them, for estimators that have no `random_state`."""
    numpys, pythons = np.random.get_state(), random.getstate()  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(numpys)  # noqa: NPY002
        random.setstate(pythons)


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
