"""Fit cells one after another, and store each as it finishes."""

import faulthandler
import traceback
from collections.abc import Iterator
from typing import Any

from bimlc.archives import load_arrays, load_header
from bimlc.datasets.dataset import load_dataset
from bimlc.errors import describe
from bimlc.evaluation.budget import OverBudget, time_budget
from bimlc.evaluation.estimators import check_recipe
from bimlc.evaluation.folds import Folds
from bimlc.evaluation.outcome import Outcome
from bimlc.studies.execution.cell_file import Receipt, load_receipt, save_cell
from bimlc.studies.execution.provenance import provenance
from bimlc.studies.execution.recorder import Recorder
from bimlc.studies.planning.cells import Cell, Series
from bimlc.studies.workspace import Workspace


def fit_cells(cells: list[Cell], workspace: Workspace) -> Iterator[str | None]:
    """For each cell, why it failed, or None. They have one task and one method."""
    faulthandler.enable()  # so that the log shows where a crash happened
    worker = _Worker(cells[0].series, workspace)
    for cell in cells:
        try:
            worker.fit_and_save(cell)
        except Exception as error:  # a user's estimator may raise anything
            traceback.print_exc()
            yield describe(error)
        else:
            yield None


class _Worker:
    def __init__(self, series: Series, workspace: Workspace) -> None:
        self._root, task = workspace.root, series.task
        self._data = load_dataset(self._root / task.data.path)
        self._folds = Folds(**load_arrays(self._root / task.folds_path))
        self._data_digest = load_header(self._root / task.folds_path)["data_digest"]
        self._provenance = provenance()
        self._recorder = Recorder(workspace)
        self._fitter: Any = None
        self._fitter_is_for: object = None

    def fit_and_save(self, cell: Cell) -> None:
        series = cell.series
        self._recorder.start_cell()
        for text in _texts_in([series.recipe.params, series.recipe.grid, series.swept]):
            self._recorder.note(text)  # compiled code may open it, unseen
        kept_metrics = None
        try:
            outcome = self._fit(cell)
            if series.scored_at_once is not None:
                kept_metrics = _score_and_forget(outcome, series)
        except OverBudget:
            outcome, self._fitter_is_for = None, None
        receipt = Receipt(
            self._data_digest,
            self._recorder.dependencies(),
            self._provenance,
            kept_metrics,
            over_budget=None if outcome else series.max_seconds,
        )
        save_cell(self._root / cell.path, receipt, outcome)

    def _fit(self, cell: Cell) -> Outcome:
        from bimlc.evaluation.fitting import FoldFitter  # after the recorder, which must see it

        series = cell.series
        check_recipe(series.method, series.recipe, series.swept)
        if series.max_seconds and any(map(self._was_over_budget, series.cells)):
            raise OverBudget  # the series can give no mean anyway
        if self._fitter_is_for != (series.recipe, cell.fold):
            self._fitter = self._fitter_is_for = None  # its cache can take gigabytes
            self._fitter = FoldFitter(series.recipe, self._data, self._folds, cell.fold)
            self._fitter_is_for = series.recipe, cell.fold
        with time_budget(series.max_seconds):
            return self._fitter.fit(series.swept, series.selectors, series.tune_thresholds)

    def _was_over_budget(self, cell: Cell) -> bool:
        path = self._root / cell.path
        return path.exists() and load_receipt(path).over_budget is not None


def _score_and_forget(outcome: Outcome, series: Series) -> list[str]:
    """Those of the 0/1 predictions cost next to nothing, so they are kept unasked."""
    asked = series.scored_at_once or []
    metrics = [m for name, m in series.metrics.items() if name in asked or m.needs == "labels"]
    for winner in outcome.winners:
        if predictions := winner.predictions:
            winner.kept_metrics = {metric.identity: metric(predictions) for metric in metrics}
            winner.predictions = None
    return [metric.identity for metric in metrics]


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)
