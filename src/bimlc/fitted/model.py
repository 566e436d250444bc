"""A fitted model as Python callers see it."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from bimlc.datasets.dataset import Dataset
from bimlc.datasets.options import Encoders, Labels, ReadOptions
from bimlc.errors import warn_of
from bimlc.evaluation.methods import Definitions, define, metric_table
from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.objects import GivenConfig, given_settings
from bimlc.evaluation.review import Review
from bimlc.fitted.applying import answer_all, answer_batches, as_rows, read_rows, review_rows
from bimlc.fitted.decisions import (
    Answers,
    Decision,
    probability_notices,
    recall_notices,
    required_probabilities,
)
from bimlc.fitted.embedders import with_embedders_here
from bimlc.fitted.expectation import ExpectedOfTopLabels
from bimlc.fitted.frames import label_columns, suggestions, with_names
from bimlc.fitted.labelling import write_labels
from bimlc.fitted.model_file import SavedModel, read_model, write_model
from bimlc.fitted.suspects import COLUMNS
from bimlc.names import EmptyLabels


class Model:
    """What `fit_model` and `load_model` give.

    Its methods take a path, a DataFrame, a dict or a list of dicts, with the training columns in
    any order; and, if it has one column, a list or a Series of its values, or a folder of
    images. `encoding` and `header` are those of `read_dataset`. What is dropped or assumed in
    reading gives a warning.

    Attributes
    ----------
    expected : for each metric, what `evaluate` will give on new rows, as far as the training rows
        can tell.
    suspects : a DataFrame of the training cells that are most likely mislabelled: `row` (from 0),
        `label`, the value that was `given`, and the label's `probability`. After `fit_model` it
        also has each row's `identifier`, `text` and `picture` (a path), which a saved model does
        not keep.
    """

    def __init__(self, saved: SavedModel, definitions: Definitions) -> None:
        self._saved, self._definitions = saved, definitions
        kind = ExpectedOfTopLabels if saved.has_sparse_labels else dict
        self.expected: dict[str, float] = kind(saved.about.get("expected", {}))
        suspects = pd.DataFrame(saved.about.get("suspects", []), columns=COLUMNS)
        self.suspects = with_names(saved, suspects)

    @property
    def method(self) -> str:
        return self._saved.about["method"]

    @property
    def metric(self) -> str:
        """What it was chosen for."""
        return self._saved.about["metric"]

    @property
    def metric_table(self) -> dict[str, Metric]:
        return metric_table(self._definitions.metrics)

    @property
    def summary(self) -> list[str]:
        """What `bimlc fit` said of it."""
        return self._saved.about.get("summary", [])

    @property
    def label_names(self) -> list[str]:
        return list(self._saved.label_names)

    def suggest(
        self,
        data: Any,
        top_k: int = 5,
        *,
        encoding: str | None = None,
        header: bool | None = None,
    ) -> pd.DataFrame:
        """`top_k` lines for each row, the likeliest label first, under the index of `predict`.

        The columns are `label`, its `name` if the model has a vocabulary, and its `probability`.
        """
        decision = Decision(top_k=top_k)
        rows, index = self._read(data, ReadOptions(encoding=encoding, header=header), decision)
        batches = answer_batches(self._saved, rows, decision)
        best = Answers.stacked([answers.likeliest(top_k) for answers in batches])
        warn_of(probability_notices(best))
        return suggestions(self._saved, best, index)

    def predict(
        self,
        data: Any,
        *,
        precision: float | None = None,
        top_k: int | None = None,
        at_least_one: bool = False,
        encoding: str | None = None,
        header: bool | None = None,
    ) -> pd.DataFrame:
        """A 0/1 column for each label, with the frame's index, or a file's rows counted from 0.

        A model of many labels gives sparse columns, and `suggest` is far quicker.

        Parameters
        ----------
        precision : predict as many labels as will surely keep this share of them right.
        top_k : each row's k likeliest labels; with `precision`, those of them that reach it.
        at_least_one : give a row that would have no label its likeliest.
        """
        decision = Decision(precision, top_k, at_least_one)
        rows, index = self._read(data, ReadOptions(encoding=encoding, header=header), decision)
        answers = answer_all(self._saved, rows, decision)
        return label_columns(self._saved, answers, answers.predicted.astype(int), index)

    def predict_proba(
        self, data: Any, *, encoding: str | None = None, header: bool | None = None
    ) -> pd.DataFrame:
        """Each label's probability, calibrated on held-out rows, in the shape of `predict`.

        A model of many labels gives 0 for all but each row's best 100.
        """
        rows, index = self._read(data, ReadOptions(encoding=encoding, header=header), Decision())
        answers = answer_all(self._saved, rows, Decision())
        return label_columns(self._saved, answers, required_probabilities(answers), index)

    def write_predictions(
        self,
        data: Any,
        path: Path,
        *,
        keep: Sequence[str] = (),
        probabilities: bool = False,
        precision: float | None = None,
        top_k: int | None = None,
        at_least_one: bool = False,
        encoding: str | None = None,
        header: bool | None = None,
    ) -> int:
        """Write the CSV file of `bimlc predict`, a batch at a time. Gives the number of rows."""
        decision = Decision(precision, top_k, at_least_one)
        options = ReadOptions(encoding=encoding, header=header)
        new = read_rows(self._saved, as_rows(data, self._saved.schema), options, keep)
        warn_of(new.notices + recall_notices(self._saved, decision))
        write_labels(self._saved, new, decision, path, probabilities)
        return len(new.positions)

    def evaluate(
        self,
        data: Any,
        labels: Labels = None,
        *,
        precision: float | None = None,
        top_k: int | None = None,
        at_least_one: bool = False,
        encoding: str | None = None,
        header: bool | None = None,
        tag_separator: str | None = None,
        unknown: str | float | None = None,
        empty_labels: EmptyLabels | None = None,
    ) -> Review:
        """Score `predict` on labelled rows: `.metrics`, `.labels`, `.calibration`, `.mistakes`.

        With many labels, `.bands` has their scores by frequency.
        `labels`, and `tag_separator` and all after it, are needed only where they differ from those
        of training.
        """
        options = ReadOptions(
            labels, {}, encoding, header, tag_separator, unknown=unknown, empty_labels=empty_labels
        )
        decision = Decision(precision, top_k, at_least_one)
        rows = as_rows(data, self._saved.schema)
        found = review_rows(self._saved, rows, options, decision, self.metric_table)
        warn_of(found.notices)
        return found

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file that `load_model`, `bimlc predict` and `bimlc evaluate` read."""
        write_model(Path(path).expanduser(), self._saved, self._definitions.methods)

    def __repr__(self) -> str:
        return f"Model({self.method!r}, {len(self.label_names)} labels)"

    def _read(
        self, data: Any, options: ReadOptions, decision: Decision
    ) -> tuple[Dataset, pd.Index]:
        new = read_rows(self._saved, data := as_rows(data, self._saved.schema), options)
        warn_of(new.notices + recall_notices(self._saved, decision), depth=2)
        is_frame = isinstance(data, pd.DataFrame)
        index = data.index[new.positions] if is_frame else pd.Index(new.positions)
        return new.as_dataset(), index


def load_model(
    path: str | PathLike[str], config: GivenConfig = None, *, encoders: Encoders | None = None
) -> Model:
    """Open a file of `bimlc fit` or `Model.save`.

    `config` must name an estimator of your own, and `encoders` a pretrained model that is neither
    a default nor on this machine under its old name.
    """
    definitions = define(given_settings(config))
    saved = with_embedders_here(
        read_model(Path(path).expanduser(), definitions.methods), encoders or {}
    )
    warn_of(saved.notices)
    return Model(saved, definitions)
