"""Sample the rows, split them, and filter the labels. All methods of a study share the result."""

import hashlib
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np

from bimlc.archives import load_arrays, save_archive
from bimlc.datasets.dataset import Dataset, content_digest
from bimlc.errors import DatasetError
from bimlc.evaluation.specs import Splitting


class Role(IntEnum):
    FIT = 0
    VALIDATION = 1
    TEST = 2


@dataclass(frozen=True)
class Splits:
    rows: np.ndarray  # the sampled rows of the data set
    labels: np.ndarray  # the labels that are kept
    roles: np.ndarray  # (n_splits, len(rows))

    def rows_for(self, fold: int, *roles: Role) -> np.ndarray:
        return self.rows[np.isin(self.roles[fold], roles)]


def make_splits(data: Dataset, how: Splitting) -> Splits:
    # RandomState's stream is frozen, so a seed gives the same splits with any NumPy.
    rng = np.random.RandomState(how.seed)
    rows = np.arange(len(data.Y))
    if how.sample_above is not None and len(rows) > how.sample_above and how.splits != "predefined":
        rows = np.sort(rng.permutation(rows)[: how.sample_rows])
    Y = data.Y[rows]
    tests = _test_rows(Y, how, data.n_train, rng)
    if any(not 0 < len(test) < len(rows) - 1 for test in tests):
        raise DatasetError(
            f"{len(rows)} rows are too few for these splits. Add rows, or use fewer folds."
        )

    roles = np.full((len(tests), len(rows)), Role.TEST, np.int8)
    for fold, test in zip(roles, tests, strict=True):
        training = np.setdiff1d(np.arange(len(rows)), test)
        fit, validation = hold_out(training, how.validation_share, rng)
        fold[fit], fold[validation] = Role.FIT, Role.VALIDATION

    labels = np.arange(Y.shape[1])
    if how.drop_absent_labels:
        labels = np.flatnonzero(np.all([Y[test].any(axis=0) for test in tests], axis=0))
        if not len(labels):
            raise DatasetError("No label occurs in every fold. Set drop_absent_labels to false.")
    return Splits(rows, labels, roles)


def hold_out(rows: np.ndarray, share: float, rng: np.random.RandomState) -> tuple[np.ndarray, ...]:
    """The remaining rows, and a random share of them. Of two rows or more, each side gets one."""
    shuffled = rng.permutation(rows)
    n_held = min(max(round(share * len(rows)), 1), len(rows) - 1)
    return np.sort(shuffled[n_held:]), np.sort(shuffled[:n_held])


def save_splits(path: Path, splits: Splits, data: Dataset) -> None:
    """The header describes the data as the methods see them."""
    arrays = vars(splits)
    indices = np.concatenate([array.ravel() for array in arrays.values()]).astype("<i8")
    summary = {
        "rows": len(splits.rows),
        "features": data.X.shape[1],
        "text_columns": len(data.texts),
        "labels": len(splits.labels),
        "cardinality": float(data.Y[splits.rows][:, splits.labels].sum(axis=1).mean()),
        "test_share": float(np.mean(splits.roles == Role.TEST)),
        "content": content_digest(data),
        "splits": hashlib.sha256(indices.tobytes()).hexdigest()[:16],
        "positive_shares": [
            float(data.Y[splits.rows_for(fold, Role.TEST)][:, splits.labels].mean())
            for fold in range(len(splits.roles))
        ],
    }
    save_archive(path, summary, arrays)


def load_splits(path: Path) -> Splits:
    return Splits(**load_arrays(path))


def _test_rows(
    Y: np.ndarray, how: Splitting, n_train: int | None, rng: np.random.RandomState
) -> list[np.ndarray]:
    rows = np.arange(len(Y))
    if how.splits == "predefined":
        return [rows[n_train:]]
    if how.splits == "repeated":
        return [hold_out(rows, how.test_share, rng)[1] for _ in range(how.n_splits)]
    shuffled = rng.permutation(rows)
    if how.splits == "stratified":
        return [shuffled[test] for test in _stratify(Y[shuffled], how.n_splits)]
    return np.array_split(shuffled, how.n_splits)


def _stratify(Y: np.ndarray, n_splits: int) -> list[np.ndarray]:
    """Iterative stratification (Sechidis et al. 2011): deal out the rarest label's rows first.

    scikit-multilearn's takes the labels in their order of appearance, so rare ones clump.
    """
    counts = np.c_[Y, np.ones(len(Y), int)]  # the last column places the rows without labels
    left = counts.sum(axis=0)
    wanted = np.tile(left / n_splits, (n_splits, 1))
    fold_of = np.full(len(Y), -1)
    while left.any():
        label = np.where(left > 0, left, np.inf).argmin()
        for row in np.flatnonzero((counts[:, label] == 1) & (fold_of < 0)):
            fold_of[row] = np.lexsort((wanted[:, -1], wanted[:, label]))[-1]
            wanted[fold_of[row]] -= counts[row]
            left -= counts[row]
    return [np.flatnonzero(fold_of == fold) for fold in range(n_splits)]
