"""A study's results: its scores and fits as tables, and the predictions behind them."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from bimlc.errors import UserError
from bimlc.evaluation.metrics.counts import Counts
from bimlc.evaluation.metrics.table import USUAL_METRICS
from bimlc.evaluation.predictions import Predictions
from bimlc.evaluation.review import label_table
from bimlc.places import REFERENCE, reference_folders
from bimlc.settings import require_known
from bimlc.studies.results.about import (
    About,
    load_about,
    save_about,
)
from bimlc.studies.results.frames import KEY, read_frame, write_frame
from bimlc.studies.results.lookup import Lookup
from bimlc.studies.results.retrieval import label_names, stored_predictions


class Results(Lookup):
    """What `run_study` and `load_results` give.

    Attributes
    ----------
    scores : a DataFrame with the columns of scores.csv, one row for each fold and metric.
    fits : a DataFrame with the columns of fits.csv, one row for each tested model.
    folder : where the result files and the report are.
    """

    def table(self, metric: str | None = None, setting: str | None = None) -> pd.DataFrame:
        """Means over the folds, of data sets × methods, with NaN where there is no result.

        `metric` is the study's `rank_by` by default. `setting` is spelled as in `scores`.
        """
        metric, setting = metric or self.study.rank_by, self._known_setting(setting)
        require_known([metric], self.study.metrics, "metric in these results named")
        methods = self.methods(setting)
        means = self.on_common_splits().means(methods, metric, setting)
        index, columns = pd.Index(self.datasets, name="dataset"), pd.Index(methods, name="method")
        return pd.DataFrame(means, index, columns)

    def predictions(
        self,
        dataset: str,
        method: str,
        fold: int = 0,
        selected_by: str | None = None,
        setting: str | None = None,
    ) -> Predictions:
        """`.rows`, `.Y`, `.predicted` and `.scores` of one fold's test rows.

        They are those of the model that `selected_by` chose: by default, the study's `rank_by`.
        """
        setting, selector, folds = self._locate(dataset, method, selected_by, setting)
        if fold not in folds:
            raise UserError(f"There is no fold {fold!r}. Choose from 0 to {folds[-1]}.")
        return stored_predictions(self.folder, self.about, dataset, method, setting, selector, fold)

    def label_scores(
        self, dataset: str, method: str, selected_by: str | None = None, setting: str | None = None
    ) -> pd.DataFrame:
        """Each label's support, precision, recall and F1, over the test rows of all folds."""
        setting, selector, folds = self._locate(dataset, method, selected_by, setting)
        place = self.folder, self.about, dataset, method, setting, selector
        by_fold = [stored_predictions(*place, fold).counts_of_every_label for fold in folds]
        names = label_names(self.folder, self.about, dataset)
        return label_table(Counts(*np.sum(by_fold, axis=0)), names)

    def __repr__(self) -> str:
        sizes = f"data sets: {len(self.datasets)}, methods: {len(self.about.methods)}"
        return f"Results({self.about.name!r}, {sizes})"

    def _known_setting(self, setting: str | None) -> str:
        if setting is None:
            return self.main_settings[0]
        require_known([setting], self.settings, "setting in these results named")
        return setting

    def _locate(
        self, dataset: str, method: str, selected_by: str | None, setting: str | None
    ) -> tuple[str, str, list[int]]:
        """The setting, the selecting metric and the folds of the models that a caller means."""
        require_known([dataset], self.datasets, "data set in these results named")
        require_known([method], self.about.methods, "method in these results named")
        setting, fits = self._own(method, self._known_setting(setting)), self.fits
        if hole := self.hole(dataset, method, setting):
            raise UserError(f"{method} has no result on {dataset} ({hole.kind}). {hole.reason}")
        fits = fits[
            (fits[["dataset", "method", "setting"]] == [dataset, method, setting]).all(axis=1)
        ]
        if fits.empty:
            raise UserError(f"The study did not run {method} on {dataset} at {setting!r}.")
        selectors = list(fits["selected_by"].unique())
        if selected_by and selectors != [""]:
            require_known([selected_by], selectors, "selecting metric named")
        return setting, self._selector(selected_by or "", selectors), sorted(set(fits["fold"]))


def load_results(study: str | PathLike[str]) -> Results:
    """Open a study's folder, such as "results/yeast", or a shipped study by its name."""
    folder = Path(study).expanduser()
    if not (folder / "study.json").exists() and len(folder.parts) == 1:
        shipped = [reference.name for reference in reference_folders()]
        if folder.name not in shipped:
            raise UserError(
                f"There are no results at {study}. Give a study's folder, such as "
                f"results/{folder.name}, or a shipped study: {', '.join(shipped)}."
            )
        folder = REFERENCE / folder.name
    about = load_about(folder)
    scores, fits = (read_frame(folder / name) for name in ("scores.csv", "fits.csv"))
    if not _are_whole(about, scores, fits):
        raise UserError(
            f"scores.csv or fits.csv in {folder} has lost or gained rows. Run the study again, "
            "which fits nothing that is stored."
        )
    return Results(about, scores, fits, folder.resolve())


def _are_whole(about: About, scores: pd.DataFrame, fits: pd.DataFrame) -> bool:
    if about.n_rows:
        return about.n_rows == (len(scores), len(fits))
    always_defined = set(USUAL_METRICS) & set(about.study.metrics)
    n_scored = len(scores[KEY].drop_duplicates())
    return {n_scored, *((scores["metric"] == m).sum() for m in always_defined)} == {len(fits)}


def save_results(folder: Path, results: Results) -> None:
    write_frame(folder / "scores.csv", results.scores)
    write_frame(folder / "fits.csv", results.fits)
    n_rows = len(results.scores), len(results.fits)
    save_about(folder, results.about.model_copy(update={"n_rows": n_rows}))
