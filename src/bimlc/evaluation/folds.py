"""Sample the rows, split them, and filter the labels. All methods of a study share the result."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.random import RandomState

from bimlc.datasets.dataset import Dataset, split_keys
from bimlc.errors import DatasetError
from bimlc.evaluation.recipe import SplitRule
from bimlc.evaluation.splitters import (
    GivenRows,
    LaterRows,
    RandomFolds,
    RandomShare,
    Splitter,
    StratifiedFolds,
    StratifiedShare,
    WholeGroups,
)

_SPLITTERS: dict[str, Callable[[SplitRule, Dataset, RandomState], Splitter]] = {
    "folds": lambda rule, data, rng: RandomFolds(rule.n_splits, rng),
    "stratified": lambda rule, data, rng: StratifiedFolds(rule.n_splits, rng),
    "repeated": lambda rule, data, rng: RandomShare(rule.test_share, rng, rule.n_splits),
    "predefined": lambda rule, data, rng: GivenRows(
        rule.test_rows or range(len(data.Y))[data.n_train :]
    ),
}

_TESTED_IN_TIME = 0.5  # the share of the rows; with less before them, a fold would say little


class Role(IntEnum):
    FIT = 0
    VALIDATION = 1
    TEST = 2
    UNUSED = 3  # later than the test rows


@dataclass(frozen=True)
class Folds:
    rows: np.ndarray  # the sampled rows of the data set
    labels: np.ndarray  # the labels that are kept
    roles: np.ndarray  # (n_folds, len(rows))

    def rows_for(self, fold: int, *roles: Role) -> np.ndarray:
        return self.rows[np.isin(self.roles[fold], roles)]

    def digest(self) -> str:
        indices = np.concatenate([self.rows, self.labels, self.roles.ravel()]).astype("<i8")
        return hashlib.sha256(indices.tobytes()).hexdigest()[:16]


def make_folds(data: Dataset, rule: SplitRule) -> Folds:
    rng, rows = RandomState(rule.seed), np.arange(len(data.Y))
    if rule.sample_rows is not None:
        rows = np.sort(rng.permutation(rows)[: rule.sample_rows])
    Y = data.Y[rows]
    roles = np.vstack([_one_round(data, rows, rule, rng) for _ in range(rule.n_repeats)])
    labels = np.arange(Y.shape[1])
    if rule.drop_absent_labels:
        labels = np.flatnonzero(
            np.all([Y[fold == Role.TEST].any(axis=0) for fold in roles], axis=0)
        )
        if not len(labels):
            raise DatasetError("No label occurs in every fold. Set drop_absent_labels to false.")
    return Folds(rows, labels, roles)


def _one_round(data: Dataset, rows: np.ndarray, rule: SplitRule, rng: RandomState) -> np.ndarray:
    """Each row's role in each fold."""
    Y = data.Y[rows]
    splits = list(_splitter(data, rows, rule, rng).split(rows, Y))
    if any(len(training) < 2 or not len(test) for training, test in splits):
        raise DatasetError(
            f"{_units(data, rows)} are too few for these splits. Add rows, or use fewer folds."
        )
    roles = np.full((len(splits), len(rows)), Role.UNUSED, np.int8)
    for fold, (training, test) in zip(roles, splits, strict=True):
        is_validation = choose_validation(data, rows[training], rule, rng)
        fold[test] = Role.TEST
        fold[training] = np.where(is_validation, Role.VALIDATION, Role.FIT)
    return roles


def choose_validation(
    data: Dataset, rows: np.ndarray, rule: SplitRule, rng: RandomState
) -> np.ndarray:
    """For each of these training rows, whether it is held out to select parameters."""
    kind = StratifiedShare if rule.splitter == "stratified" else RandomShare
    splitter: Splitter = kind(rule.validation_share, rng)
    if data.groups is not None:
        splitter = WholeGroups(splitter, data.groups[rows])
    if data.times is not None:
        splitter = LaterRows(data.times[rows], rule.validation_share)
    ((kept, held),) = splitter.split(rows, data.Y[rows])
    if not len(kept) or not len(held):
        raise DatasetError(
            f"Training on {_units(data, rows)} leaves none to select with. Add rows, or use fewer "
            "folds."
        )
    return np.isin(np.arange(len(rows)), held)


def _splitter(data: Dataset, rows: np.ndarray, rule: SplitRule, rng: RandomState) -> Splitter:
    splitter = _SPLITTERS[rule.splitter](rule, data, rng)
    if rule.splitter == "predefined":
        return splitter
    if data.times is not None:
        if rule.splitter != "folds" or rule.n_repeats > 1:
            raise DatasetError("Folds by time cannot be stratified or repeated. Use plain folds.")
        return LaterRows(data.times[rows], _TESTED_IN_TIME, rule.n_splits)
    return splitter if data.groups is None else WholeGroups(splitter, data.groups[rows])


def _units(data: Dataset, rows: np.ndarray) -> str:
    counts = (f"{len(set(keys[rows]))} distinct {name}" for name, keys in split_keys(data).items())
    return next(counts, f"{len(rows)} rows")
