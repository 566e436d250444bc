"""Store another program's scores as a cell, once they are shown to be for exactly its test rows."""

from collections import Counter
from pathlib import Path

import numpy as np

from bimlc.archives import load_header
from bimlc.datasets.dataset import Dataset
from bimlc.datasets.formats.raw_table import some
from bimlc.errors import DatasetError
from bimlc.evaluation.fold_data import fold_data
from bimlc.evaluation.folds import Folds
from bimlc.evaluation.outcome import Outcome, Trial, Winner
from bimlc.evaluation.predictions import Predictions
from bimlc.studies.exchange.score_files import READERS
from bimlc.studies.execution.cell_file import Receipt, save_cell
from bimlc.studies.execution.dependencies import Dependencies
from bimlc.studies.execution.fingerprints import fingerprint
from bimlc.studies.planning.cells import Cell, Elsewhere
from bimlc.studies.workspace import Workspace


def import_cell(
    cell: Cell, source: Elsewhere, data: Dataset, folds: Folds, workspace: Workspace
) -> None:
    series = cell.series
    stem = Path(source.folder).expanduser() / series.subfolder / f"fold-{cell.fold}"
    # The absent ones count too, so that a file in another format does not go unnoticed.
    files = {f"{stem}.{suffix}": fingerprint(Path(f"{stem}.{suffix}")) for suffix in READERS}
    path = _the_one_file(stem, [name for name, found in files.items() if found], series.method)

    parts = fold_data(series.recipe, data, folds, cell.fold)
    rows, scores = READERS[path.suffix[1:]](path, parts.test.label_names)
    _require_rows(path, rows.tolist(), parts.test_rows.tolist())
    scores = scores[np.argsort(rows)]
    for row, label in np.argwhere(~np.isfinite(scores))[:1]:
        raise DatasetError(
            f"{path}: row {parts.test_rows[row]} has no finite score for "
            f"{parts.test.label_names[label]!r}."
        )

    predicted = (scores > source.threshold).astype(np.int8)
    predictions = Predictions(parts.test_rows, parts.test.Y, predicted, scores, *parts.frequencies)
    winner = Winner(0, [], False, {"predicted_labels": predictions.labels_a_row}, predictions)
    data_digest = load_header(workspace.root / series.task.folds_path)["data_digest"]
    receipt = Receipt(data_digest, Dependencies(files=files), provenance={})
    save_cell(workspace.root / cell.path, receipt, Outcome({}, [Trial({})], [winner], np.nan))


def _the_one_file(stem: Path, found: list[str], method: str) -> Path:
    if not found:
        raise DatasetError(
            f"The method {method!r} has no scores in {stem}.csv, .npz or .mat. Folds count from 0, "
            "and `bimlc splits` exports them."
        )
    if len(found) > 1:
        raise DatasetError(f"{' and '.join(found)} are for the same fold. Keep one.")
    return Path(found[0])


def _require_rows(path: Path, given: list[float], wanted: list[int]) -> None:
    counts = Counter(int(row) if float(row).is_integer() else row for row in given)
    faults: dict[str, list[float]] = {
        "lacks the test rows": [row for row in wanted if row not in counts],
        "has the surplus rows": sorted(set(counts) - set(wanted)),
        "repeats the rows": sorted(row for row, count in counts.items() if count > 1),
    }
    if problems := [f"{fault} {some(rows)}" for fault, rows in faults.items() if rows]:
        is_shifted = sorted(given) == [row + 1 for row in wanted]
        remedy = "Its rows count from 1; count from 0." if is_shifted else "Export the folds again."
        raise DatasetError(f"{path} {', and '.join(problems)}. {remedy}")
