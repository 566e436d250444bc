"""file → Dataset → cross-fit → Model."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from bimlc.datasets.columns.schema import Schema
from bimlc.datasets.dataset import Dataset, kin_of, labelled_rows, take_rows
from bimlc.datasets.embedding.kinds import embedded
from bimlc.datasets.formats.known import PathOrFrame
from bimlc.datasets.leaks.trained_rows import training_fingerprints
from bimlc.datasets.options import Encoders, Labels, ReadOptions, VocabularySource
from bimlc.datasets.training import read_for_training
from bimlc.errors import ConfigError, DatasetError, UserError, warn_of
from bimlc.evaluation.calibration import calibrate
from bimlc.evaluation.cross_fitting import cross_fit
from bimlc.evaluation.estimators import check_recipe, first_estimator
from bimlc.evaluation.methods import Method, define, has_many_labels, method_for, metric_table
from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.objects import GivenConfig, given_settings, with_methods
from bimlc.evaluation.recipe import Recipe
from bimlc.evaluation.sparse_labels import require_available, require_sparse_labels
from bimlc.fitted import remarks
from bimlc.fitted.applying import described
from bimlc.fitted.expectation import estimates, expectation_lines, expected_values, like_new_rows
from bimlc.fitted.guards import usual_values
from bimlc.fitted.model import Model
from bimlc.fitted.model_file import SavedModel
from bimlc.fitted.suspects import find_suspects
from bimlc.fitted.text_marks import marks_of
from bimlc.models.base import TopLabelsClassifier
from bimlc.names import DEFAULT_METHOD, DEFAULT_METRIC, ColumnRole, EmptyLabels
from bimlc.settings import require_known

_CHECKED_ROWS = 100


class _Choices(NamedTuple):
    asked: str  # the method's name as it was given
    method: str
    recipe: Recipe
    metric: Metric
    tune: bool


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
    unknown: str | float | None = None,
    empty_labels: EmptyLabels | None = None,
    encoders: Encoders | None = None,
    min_label_rows: int = 0,
    vocabulary: VocabularySource = None,
) -> Model:
    """Cross-fit to choose and to estimate, then fit to all rows, as `bimlc fit` does.

    Its notices are warnings.

    Parameters
    ----------
    data, labels : a path or a DataFrame, and its labels. These, and `columns` and all after it,
        are those of `read_dataset`.
    method : a method's name, or an estimator. The default picks one by the number of labels.
    metric : what the parameters and thresholds are chosen for; micro_f1 by default.
    thresholds : False predicts as the method does, without tuned thresholds.
    scale : standardise the features, for a method that does not scale its own.
    impute : changes nothing, since each gap always gets its column's median.
    seed : of the held-out rows and the estimator; 0 by default.
    group, time : a column, so that whole groups, or the latest rows, are the ones held out.
    config : your own methods or metrics, as a dict or the path of a YAML file.
    """
    names, settings = with_methods(given_settings(config), method)
    if len(names) != 1:
        raise ConfigError("A model has one method. `run_study` compares several.")
    definitions, asked, metric = define(settings), names[0], metric or DEFAULT_METRIC
    metrics = metric_table(definitions.metrics)
    require_known([asked], definitions.methods, "method")
    require_known([metric], metrics, "metric")
    steps: Any = {"scale": scale, "impute": True, "steady_thresholds": True, "seed": _checked(seed)}
    options = ReadOptions(
        labels=labels,
        columns=columns or {},
        encoding=encoding,
        header=header,
        tag_separator=tag_separator,
        min_label_rows=min_label_rows,
        group=group,
        time=time,
        unknown=unknown,
        empty_labels=empty_labels,
        encoders=encoders or {},
        vocabulary=vocabulary,
    )
    dataset, schema = read_for_training(data, options)

    name = method_for(asked, definitions.methods, *dataset.Y.shape)
    source = Path(data).name if isinstance(data, str | PathLike) else "DataFrame"
    recipe = replace(_recipe(name, definitions.methods[name], source), **steps)
    tune = thresholds and definitions.methods[name].has_scores
    choices = _Choices(asked, name, recipe, metrics[metric], tune)
    _refuse_what_cannot_work(choices, dataset)
    warn_of(dataset.notices)
    remarks.announce_a_long_fit(name, dataset)
    with _keeping_global_generators():
        saved = _fit(choices, dataset, schema)
    # Many held-out labels are in no other row, and the estimate counts those as missed.
    saved.counts_new_labels = saved.has_sparse_labels and min_label_rows <= 1
    warn_of(saved.notices)
    model = Model(saved, definitions)
    model.suspects = described(model.suspects, dataset.identifiers, dataset, schema)
    return model


def _recipe(name: str, method: Method, source: str) -> Recipe:
    if method.predictions:
        raise UserError(f"{name!r} is computed elsewhere, so it cannot be fitted here.")
    if method.members:
        raise UserError(f"{name!r} averages the predictions of a study, so it gives no model.")
    return method.recipe(source)


def _refuse_what_cannot_work(choices: _Choices, data: Dataset) -> None:
    check_recipe(choices.method, choices.recipe, {})
    if sparse.issparse(data.Y):
        require_sparse_labels(choices.method, first_estimator(choices.recipe, {}), *data.Y.shape)
        require_available([choices.metric])


def _with_sparse_labels_if_better(choices: _Choices, data: Dataset) -> Dataset:
    """Of an estimator that finds only each row's best labels, dense scores would say no more."""
    can_be = data.known is None and not choices.metric.needs_every_cell
    finds_the_best = isinstance(first_estimator(choices.recipe, {}), TopLabelsClassifier)
    if can_be and finds_the_best and has_many_labels(*data.Y.shape):
        return replace(data, Y=sparse.csr_array(data.Y))
    return data


def _fit(choices: _Choices, whole: Dataset, schema: Schema) -> SavedModel:
    asked, name, recipe, metric, tune = choices
    places = labelled_rows(whole)
    as_read = whole if len(places) == whole.Y.shape[0] else take_rows(whole, places)
    data = _with_sparse_labels_if_better(choices, embedded(as_read))
    rows, doubts = np.arange(data.Y.shape[0]), remarks.huge_cell_notices(whole)
    marks = marks_of(as_read)  # before the fit takes its memory
    try:
        found = cross_fit(recipe, data, metric, tune)
        params, trainer, held_out = found.best.params, found.trainer, found.held_out
        # No model is saved whose scores are NaN: this raises if they are.
        checked = rows[:_CHECKED_ROWS]
        trainer.predictor(take_rows(data, checked), checked, with_reports=False)(params)
    except DatasetError:
        raise
    except Exception as error:  # a user's estimator may raise anything
        raise UserError("\n".join([f"{name} cannot be fitted. {error}", *doubts])) from error

    counts = data.Y.sum(axis=0)
    frequencies: Any = {"training_counts": counts, "n_training_rows": len(rows)}
    kin = rows if (joined := kin_of(data)) is None else joined
    unseen = like_new_rows(replace(found.unseen, **frequencies), data.repeats, kin)
    calibration, probabilities = calibrate(
        held_out.scores_or_labels, held_out.labels, found.folds, kin[held_out.rows]
    )
    promised, final = estimates(unseen, kin[unseen.rows], metric), trainer.fit(params)
    doubts = remarks.constant_notices(promised[0]) + doubts
    doubts += remarks.unknown_label_notices(name, final)
    doubts += remarks.long_list_notices(name, final, data)
    summary = remarks.opening_lines(asked, name, final, data, len(held_out.rows))
    summary += expectation_lines(promised) + remarks.macro_lines(metric, unseen)
    in_the_file = replace(held_out, rows=places[held_out.rows], **frequencies)
    about = {
        "method": name,
        "params": recipe.params | params,
        "metric": metric.name,
        "expected": expected_values(unseen, metric),
        "estimate": vars(promised[0]) | {"metric": metric.name},
        "suspects": find_suspects(in_the_file, probabilities, data.label_names),
        "summary": summary + remarks.encoder_advice(schema),
    }
    model = SavedModel(
        about,
        schema,
        data.label_names,
        trainer.encoders,
        final.estimator,
        found.best.thresholds.get(metric.name),
        calibration,
        (counts.tolist(), len(rows)),
        training_fingerprints(as_read),
        usual_values(as_read.X),
        marks,
        data.label_texts,
        has_sparse_labels=sparse.issparse(data.Y),
        writes_lists=sparse.issparse(data.Y) or has_many_labels(*whole.Y.shape),
    )
    skipped = [f"Skipped {trial.params}: {trial.error}" for trial in found.skipped]
    return replace(model, notices=doubts + model.text_notices(data.texts) + skipped)


def _checked(seed: Any) -> int:
    if seed is not None and not (isinstance(seed, int | np.integer) and 0 <= seed < 2**32):
        raise ConfigError(f"The seed is {seed!r}. Give a whole number from 0 to 2³² − 1.")
    return int(seed or 0)


@contextmanager
def _keeping_global_generators() -> Iterator[None]:
    """A fit seeds them, for estimators that have no `random_state`."""
    numpys, pythons = np.random.get_state(), random.getstate()  # noqa: NPY002
    try:
        yield
    finally:
        np.random.set_state(numpys)  # noqa: NPY002
        random.setstate(pythons)
