"""Read predictions from results and jobs of format 1.

There, results/plans/ says which job file holds which folds. A job has no true labels, so they
come from the prepared data, or else from the data set itself.
"""

import json
from pathlib import Path
from typing import Any

from bimlc.archives import is_whole, load_arrays, load_header
from bimlc.datasets.catalogue.public import load_public
from bimlc.datasets.catalogue.public_sets import catalogue
from bimlc.datasets.dataset import Dataset, content_digest, load_dataset, take_labels
from bimlc.datasets.read import read_with_schema
from bimlc.errors import UserError
from bimlc.evaluation.folds import Folds, Role
from bimlc.evaluation.predictions import Predictions
from bimlc.studies.config.loading import load_config
from bimlc.studies.config.sections import OwnData
from bimlc.studies.results.about import TUNED
from bimlc.studies.workspace import DOWNLOADS, PLANS

Run = dict[str, Any]  # one job, as the plan describes it


def predictions(
    folder: Path, dataset: str, method: str, setting: str, selector: str, fold: int
) -> Predictions:
    tuned, root = setting == TUNED, folder.parents[1]
    setting = "" if tuned else setting
    run = next(
        run
        for run in _runs(folder, dataset)
        if run["method"] == method and setting in run["settings"] and fold in run["job"]["folds"]
    )
    job = _whole(root / run["path"])
    names = next(
        winner["arrays"]
        for outcome in load_header(job)["outcomes"]
        if (outcome["fold"], run["settings"][outcome["setting"]]) == (fold, setting)
        for winner in outcome["winners"]
        if winner["tuned"] == tuned and selector in winner["selected_by"]
    )
    arrays, (data, folds) = load_arrays(job), _data_and_folds(root, run)
    rows, training = (
        folds.rows_for(fold, Role.TEST),
        folds.rows_for(fold, Role.FIT, Role.VALIDATION),
    )
    predicted, scores = arrays[names["predictions"]], arrays[names["scores"]]
    frequencies = data.Y[training].sum(axis=0), len(training)
    return Predictions(rows, data.Y[rows], predicted, scores, *frequencies)


def label_names(folder: Path, dataset: str) -> list[str]:
    return _data_and_folds(folder.parents[1], _runs(folder, dataset)[0])[0].label_names


def _runs(folder: Path, dataset: str) -> list[Run]:
    """Of the plan that the folder's stamp names or, after a failure, of the last one."""
    name = json.loads((folder / "study.json").read_bytes())["name"]
    stamp = next(
        (file.name.removeprefix(".complete-") for file in folder.glob(".complete-*")), None
    )
    plans = list((folder.parent / PLANS.name).glob(f"{name}-{stamp or '?' * 16}.json"))
    if not plans:
        raise UserError(f"The plan of {folder} is gone from results/plans. Run the study again.")
    plan = json.loads(max(plans, key=lambda file: file.stat().st_mtime).read_bytes())
    return [run for run in plan["runs"] if run["dataset"] == dataset]


def _data_and_folds(root: Path, run: Run) -> tuple[Dataset, Folds]:
    source, path = run["split"]["data"], _whole(root / run["split"]["path"])
    if is_whole(root / source["path"]):
        data = load_dataset(root / source["path"])
    elif own := source["own"]:
        paths = {key: str(root / own[key]) for key in ("path", "test_path") if own[key]}
        data, _ = read_with_schema(*OwnData(**own | paths).sources)
        if content_digest(data) != load_header(path)["content"]:
            raise UserError(f"{own['path']} has changed since the study ran. Run it again.")
    else:
        data = load_public(catalogue()[source["name"]], root / DOWNLOADS, load_config({}).mirror)
    folds = Folds(**load_arrays(path))
    return take_labels(data, folds.labels), folds


def _whole(path: Path) -> Path:
    if not is_whole(path):
        raise UserError(f"{path} is gone or damaged. Run the study again.")
    return path
