"""A fitted model as Python callers see it."""

import warnings
from os import PathLike
from pathlib import Path

import pandas as pd

from bimlc.datasets.formats.known import PathOrFrame
from bimlc.datasets.options import Labels, ReadOptions
from bimlc.evaluation.review import Review
from bimlc.fitted.applying import answer_all, read_rows, review_rows
from bimlc.fitted.decisions import Answers, Decision, required_probabilities
from bimlc.fitted.model_file import SavedModel, write_model
from bimlc.studies.config.sections import Config, metric_table


class Model:
    """What `fit_model` and `load_model` give.

    Its methods take a DataFrame or a path, with the training columns in any order. `encoding` and
    `header` are those of `read_dataset`. What is dropped or assumed in reading gives a warning.
    """

    def __init__(self, saved: SavedModel, config: Config) -> None:
        self._saved, self._config = saved, config

    @property
    def label_names(self) -> list[str]:
        return list(self._saved.label_names)

    def predict(
        self,
        data: PathOrFrame,
        *,
        precision: float | None = None,
        top_k: int | None = None,
        at_least_one: bool = False,
        encoding: str | None = None,
        header: bool | None = None,
    ) -> pd.DataFrame:
        """A 0/1 column for each label, with the frame's index, or a file's rows counted from 0.

        Parameters
        ----------
        precision : predict as many labels as kept this share of them right on held-out rows.
        top_k : each row's k likeliest labels; with `precision`, those of them that reach it.
        at_least_one : give a row that would have no label its likeliest.
        """
        options = ReadOptions(encoding=encoding, header=header)
        answers, index = self._answer(data, options, Decision(precision, top_k, at_least_one))
        return pd.DataFrame(answers.predicted.astype(int), index, self.label_names)

    def predict_proba(
        self, data: PathOrFrame, *, encoding: str | None = None, header: bool | None = None
    ) -> pd.DataFrame:
        """Each label's probability, calibrated on held-out rows, in the shape of `predict`."""
        options = ReadOptions(encoding=encoding, header=header)
        answers, index = self._answer(data, options, Decision())
        return pd.DataFrame(required_probabilities(answers), index, self.label_names)

    def evaluate(
        self,
        data: PathOrFrame,
        labels: Labels = None,
        *,
        precision: float | None = None,
        top_k: int | None = None,
        at_least_one: bool = False,
        encoding: str | None = None,
        header: bool | None = None,
        tag_separator: str | None = None,
    ) -> Review:
        """Score `predict` on labelled rows: `.metrics`, `.labels`, `.calibration`, `.mistakes`.

        `labels` and `tag_separator` are needed only where they differ from those of training.
        """
        options = ReadOptions(labels, {}, encoding, header, tag_separator)
        decision = Decision(precision, top_k, at_least_one)
        found = review_rows(
            self._saved, data, options, decision, metric_table(self._config.metrics)
        )
        warn_of(found.notices)
        return found

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file that `load_model`, `bimlc predict` and `bimlc evaluate` read."""
        write_model(Path(path).expanduser(), self._saved, self._config)

    def __repr__(self) -> str:
        return f"Model({self._saved.about['method']!r}, {len(self.label_names)} labels)"

    def _answer(
        self, data: PathOrFrame, options: ReadOptions, decision: Decision
    ) -> tuple[Answers, pd.Index]:
        new = read_rows(self._saved, data, options)
        warn_of(new.notices, depth=2)
        index = data.index if isinstance(data, pd.DataFrame) else pd.Index(new.positions)
        return answer_all(self._saved, new, decision), index


def warn_of(notices: list[str], depth: int = 1) -> None:
    """At the user's line, which is `depth` calls above the caller."""
    for notice in notices:
        warnings.warn(notice, stacklevel=2 + depth)
