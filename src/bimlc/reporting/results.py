"""A study's three result files: study.json, scores.csv and fits.csv."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bimlc.errors import UserError
from bimlc.files import write_text
from bimlc.spreadsheets import csv_text, unguard

FORMAT = 1
TUNED = "thresholds=tuned"
KEY = ["dataset", "method", "setting", "selected_by", "fold"]
SCORE_COLUMNS = [*KEY, "metric", "value"]
FIT_COLUMNS = [*KEY, "params", "at_edge", "held_out", "seconds", "failed_points", "diagnostics"]

_NUMBERS = {"fold": int, "value": float, "seconds": float, "failed_points": int}


@dataclass
class Results:
    about: dict[str, Any]  # study.json
    scores: pd.DataFrame
    fits: pd.DataFrame

    @property
    def study(self) -> dict[str, Any]:
        return self.about["study"]

    @property
    def datasets(self) -> list[str]:
        return self.study["datasets"]

    def label(self, method: str) -> str:
        return self.about["methods"][method]["label"]

    def methods(self, setting: str) -> list[str]:
        """Those that the study runs at this setting, whether or not they finished."""
        methods = self.about["methods"]
        return [name for name in methods if self._own(name, setting) in methods[name]["settings"]]

    def hole(self, dataset: str, method: str) -> dict[str, str] | None:
        holes = (h for h in self.about["holes"] if (h["dataset"], h["method"]) == (dataset, method))
        return next(holes, None)

    @property
    def settings(self) -> list[str]:
        return list(dict.fromkeys(s for m in self.about["methods"].values() for s in m["settings"]))

    @cached_property
    def main_settings(self) -> list[str]:
        """Those that get tables of their own: the most usual one, and tuned thresholds."""
        counts = Counter(s for m in self.about["methods"].values() for s in m["settings"])
        return [setting for setting, _ in counts.most_common(1)] + [TUNED] * (TUNED in counts)

    def on_common_splits(self) -> "Results":
        """At the main settings, only the splits that every method has."""
        is_main = self.scores["setting"].isin(["", *self.main_settings])
        last = self.scores[is_main].groupby(["method", "setting"])["fold"].max().min()
        return replace(self, scores=self.scores[~is_main | (self.scores["fold"] <= last)])

    def values(self, dataset: str, method: str, metric: str, setting: str = "") -> np.ndarray:
        """One value a fold, or none. A metric that selects shows the models that it selected."""
        by_selector = self._values.get((dataset, method, self._own(method, setting), metric), {})
        for selector in (metric, self.study["rank_by"], *by_selector):
            if selector in by_selector:
                return by_selector[selector]
        return np.empty(0)

    def mean(self, dataset: str, method: str, metric: str, setting: str = "") -> float:
        values = self.values(dataset, method, metric, setting)
        return float(values.mean()) if len(values) else np.nan

    def means(self, methods: list[str], metric: str, setting: str = "") -> np.ndarray:
        """Of shape (data sets, methods), with NaN where there is no result."""
        cells = [self.mean(d, method, metric, setting) for d in self.datasets for method in methods]
        return np.reshape(cells, (len(self.datasets), len(methods)))

    def seconds(self, dataset: str, method: str, setting: str = "") -> float:
        """Processor time for one fold: selection, refits and testing."""
        return self._seconds.get((dataset, method, self._own(method, setting)), np.nan)

    def _own(self, method: str, setting: str) -> str:
        """Where the main setting is a swept one, a method that is not swept stands beside it."""
        is_plain = self.about["methods"].get(method, {}).get("settings") == [""]
        return "" if is_plain and setting == self.main_settings[0] else setting

    @cached_property
    def _values(self) -> dict[tuple[str, ...], dict[str, np.ndarray]]:
        index: dict[tuple[str, ...], dict[str, np.ndarray]] = {}
        grouping = ["dataset", "method", "setting", "metric", "selected_by"]
        for (*key, selector), values in self.scores.sort_values("fold").groupby(grouping)["value"]:
            index.setdefault(tuple(key), {})[selector] = values.to_numpy()
        return index

    @cached_property
    def _seconds(self) -> dict[tuple[str, ...], float]:
        return self.fits.groupby(["dataset", "method", "setting"])["seconds"].mean().to_dict()


def save_results(
    folder: Path, about: dict[str, Any], scores: list[list[Any]], fits: list[list[Any]]
) -> None:
    write_text(folder / "scores.csv", csv_text([SCORE_COLUMNS, *scores]))
    write_text(folder / "fits.csv", csv_text([FIT_COLUMNS, *fits]))
    write_text(folder / "study.json", json.dumps({"format": FORMAT, **about}, indent=1) + "\n")


def load_results(folder: Path) -> Results:
    about = json.loads((folder / "study.json").read_bytes())
    if about["format"] > FORMAT:
        raise UserError(f"{folder} was written by a newer bimlc. Upgrade to read it.")
    return Results(about, _read(folder / "scores.csv"), _read(folder / "fits.csv"))


def _read(path: Path) -> pd.DataFrame:
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)
    for name in ("dataset", "method", "setting"):
        frame[name] = frame[name].map({text: unguard(text) for text in frame[name].unique()})
    return frame.astype({name: kind for name, kind in _NUMBERS.items() if name in frame})
