"""What the reports look up in a study's results."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from bimlc.evaluation.methods import metric_table
from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.outcome import UNKNOWN_AS_0
from bimlc.names import DEFAULT_METRIC
from bimlc.studies.config.sections import Study, is_experiment
from bimlc.studies.results.about import (
    TUNED,
    About,
    Hole,
    is_tuned,
    with_tuning,
)
from bimlc.studies.results.collapses import Collapse, find_collapses


@dataclass(repr=False)
class Lookup:
    about: About
    scores: pd.DataFrame
    fits: pd.DataFrame
    folder: Path = Path()

    @property
    def study(self) -> Study:
        return self.about.study

    @property
    def datasets(self) -> list[str]:
        return self.study.datasets

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return metric_table(self.about.metrics)

    @property
    def ranked_by(self) -> Metric:
        return self.metrics[self.study.rank_by]

    def label(self, method: str) -> str:
        return (self.about.methods[method].label or method) + self._caveat(method)

    def latex_label(self, method: str) -> str | None:
        return (own := self.about.methods[method].latex) and own + self._caveat(method)

    def _caveat(self, method: str) -> str:
        return " (unknown as 0)" if method in self._took_unknown_as_0 else ""

    @cached_property
    def _took_unknown_as_0(self) -> set[str]:
        return set(self.fits["method"][self.fits["diagnostics"].str.contains(f'"{UNKNOWN_AS_0}"')])

    def hole(self, dataset: str, method: str, setting: str) -> Hole | None:
        return self.about.hole(dataset, method, self._own(method, setting))

    def is_borrowed(self, dataset: str, method: str, setting: str) -> bool:
        return self.about.is_borrowed(dataset, method, self._own(method, setting))

    @cached_property
    def wholly_borrowed(self) -> set[str]:
        """The methods that have results at the usual setting, and all of them borrowed."""
        setting = self.main_settings[0]

        def is_wholly_borrowed(method: str) -> bool:
            finished = [name for name in self.datasets if not self.hole(name, method, setting)]
            return {self.is_borrowed(name, method, setting) for name in finished} == {True}

        return set(filter(is_wholly_borrowed, self.about.methods))

    def methods(self, setting: str) -> list[str]:
        """Those that the study runs at this setting, whether or not they finished."""
        methods = self.about.methods
        return [name for name in methods if self._own(name, setting) in methods[name].settings]

    @property
    def settings(self) -> list[str]:
        return list(dict.fromkeys(s for m in self.about.methods.values() for s in m.settings))

    @cached_property
    def main_settings(self) -> list[str]:
        """Those that get tables of their own: the most usual one, and tuned thresholds."""
        counts = Counter(s for m in self.about.methods.values() for s in m.settings)
        # An experiment's other data or variants are no place to compare with the plain runs.
        by_use = [setting for setting, _ in counts.most_common() if not is_tuned(setting)]
        usual = sorted(by_use, key=is_experiment)[:1]
        return usual + [s for s in (TUNED, *map(with_tuning, usual)) if s in counts][:1]

    def with_study(self, **changes: object) -> Self:
        study = self.study.model_copy(update=changes)
        return replace(self, about=self.about.model_copy(update={"study": study}))

    def on_common_splits(self) -> Self:
        """At the main settings, only the splits that every method has on a data set."""
        is_main = self.scores["setting"].isin(["", *self.main_settings])
        lasts = self.scores[is_main].groupby(["dataset", "method", "setting"])["fold"].max()
        last = self.scores["dataset"].map(lasts.groupby("dataset").min()).astype(float)
        return replace(self, scores=self.scores[~is_main | (self.scores["fold"] <= last)])

    def values(self, dataset: str, method: str, metric: str, setting: str = "") -> np.ndarray:
        """One value a fold, or none. Unless the study shows `one_model`, a metric that selects
        shows the models that it selected."""
        by_selector = self._values.get((dataset, method, self._own(method, setting), metric), {})
        if not by_selector:
            return np.empty(0)
        return by_selector[self.shown_selector(dataset, method, metric, setting)]

    def shown_selector(self, dataset: str, method: str, metric: str, setting: str = "") -> str:
        """The metric that selected the models behind `values`."""
        by_selector = self._values[dataset, method, self._own(method, setting), metric]
        return self._selector(
            self.study.rank_by if self.study.one_model else metric, [*by_selector]
        )

    def mean(self, dataset: str, method: str, metric: str, setting: str = "") -> float:
        values = self.values(dataset, method, metric, setting)
        return float(values.mean()) if len(values) else np.nan

    def means(self, methods: list[str], metric: str, setting: str = "") -> np.ndarray:
        """Of shape (data sets, methods), with NaN where there is no result."""
        cells = [self.mean(d, method, metric, setting) for d in self.datasets for method in methods]
        return np.reshape(cells, (len(self.datasets), len(methods)))

    @cached_property
    def collapsed(self) -> dict[tuple[str, str, str, str], list[Collapse]]:
        """By data set, method, setting and selecting metric."""
        return find_collapses(self.about, self.fits)

    @cached_property
    def untried_points(self) -> dict[tuple[str, str], int]:
        """By data set and method, the most grid points that a fold had no time for, if any."""
        counts = self.fits["diagnostics"].map(
            lambda text: json.loads(text).get("untried_points", 0)
        )
        most = counts.groupby([self.fits["dataset"], self.fits["method"]], sort=False).max()
        return most[most > 0].to_dict()

    def winner(self) -> tuple[str, str] | None:
        """Of the methods that are fitted here, the one and its setting with the best mean."""
        metric = self.ranked_by
        merits = {
            (method, setting): metric.sign * self.means([method], metric.name, setting).mean()
            for setting in self.main_settings
            for method in self.methods(setting)
            if self.about.methods[method].is_fitted_here
        }
        complete = [entrant for entrant, merit in merits.items() if not np.isnan(merit)]
        return max(complete, key=merits.__getitem__, default=None)

    def seconds(self, dataset: str, method: str, setting: str = "") -> float:
        """Processor time for one fold: selection, refits and testing."""
        return self._seconds.get((dataset, method, self._own(method, setting)), np.nan)

    def _own(self, method: str, setting: str) -> str:
        """Where the main setting is a swept one, a method that is not swept stands beside it."""
        record = self.about.methods.get(method)
        is_plain = record is not None and record.settings == [""]
        return "" if is_plain and setting == self.main_settings[0] else setting

    def _selector(self, metric: str, selectors: list[str]) -> str:
        preferred = metric, self.study.rank_by, DEFAULT_METRIC, *sorted(selectors)
        return next(selector for selector in preferred if selector in selectors)

    @cached_property
    def _values(self) -> dict[tuple[str, ...], dict[str, np.ndarray]]:
        index: dict[tuple[str, ...], dict[str, np.ndarray]] = {}
        grouping = ["dataset", "method", "setting", "metric", "selected_by"]
        by_fold = self.scores.sort_values("fold")
        values = by_fold["value"].to_numpy()
        for (*key, selector), rows in by_fold.groupby(grouping).indices.items():
            index.setdefault(tuple(key), {})[selector] = values[rows]
        return index

    @cached_property
    def _seconds(self) -> dict[tuple[str, ...], float]:
        return self.fits.groupby(["dataset", "method", "setting"])["seconds"].mean().to_dict()
