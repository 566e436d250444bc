"""Boosted trees that correct single labels, where sharp cut-offs escape the smooth predictor."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.plus.forest import Forest, as_float32
from bimlc.models.plus.growing import ShallowTree, SortedColumns, grow, sort_columns

_N_CANDIDATE_FEATURES = 48
_N_FEATURES_A_LABEL = 6
_LEAST_POSITIVES = 5
_DEPTH = 3
_RATE = 0.7
_N_FOLDS = 3
_MOST_ROUNDS = 60
_PATIENCE, _PROGRESS = 2, 0.02  # stop after two rounds that take under 2 % off the loss
_LEAST_SHARE, _LEAST_GAIN = 0.1, 5.0  # of a label's log loss; less is often luck
_MOST_FAILURES_IN_A_ROW = 8


@dataclass
class Correction:
    labels: Array
    trees: Forest  # predicts a shift of those labels' log-odds

    def apply(self, X: Matrix, probabilities: Array) -> Array:
        corrected = probabilities.copy()
        log_odds = _log_odds(probabilities[:, self.labels])
        corrected[:, self.labels] = expit(log_odds + self.trees.predict(X))
        return corrected


def fit_correction(X: Matrix, Y: Matrix, held_out: Array, importances: Array) -> Correction | None:
    """None if no label gains. The labels that do get new probabilities in `held_out`."""
    used = np.argsort(-importances, kind="stable")[:_N_CANDIDATE_FEATURES]
    columns, by_label = sort_columns(as_float32(dense(X[:, used]))), sparse.csc_array(Y)

    def problem(label: int) -> tuple[Array, Array]:
        return dense(by_label[:, [label]]).ravel().astype(float), _log_odds(held_out[:, label])

    def promise(label: int) -> float:
        return grow(columns, *_gradients(*problem(label)), 1).gains.max()

    found: dict[int, list[ShallowTree]] = {}
    n_failures = 0
    candidates = np.flatnonzero(by_label.sum(axis=0) >= _LEAST_POSITIVES).tolist()
    for label in sorted(candidates, key=promise, reverse=True):
        trees, log_odds = _boost(columns, *problem(label))
        if trees:
            found[label], held_out[:, label], n_failures = trees, expit(log_odds), 0
        elif (n_failures := n_failures + 1) == _MOST_FAILURES_IN_A_ROW:
            break
    if not found:
        return None
    return Correction(np.array(list(found)), _as_forest(list(found.values()), used))


def _boost(columns: SortedColumns, y: Array, start: Array) -> tuple[list[ShallowTree], Array]:
    """As many trees as cross-validation asks for, perhaps none, and its log-odds."""
    constant = np.full(len(y), _log_odds(y.mean()))
    gains = grow(columns, *_gradients(y, constant), _DEPTH).gains
    chosen = np.argsort(-gains, kind="stable")[:_N_FEATURES_A_LABEL]
    columns = columns.take(chosen)

    rounds = _cross_validate(columns, y, start)
    losses = np.array([_loss(y, log_odds) for log_odds in rounds])
    if losses[0] - losses.min() < max(_LEAST_SHARE * losses[0], _LEAST_GAIN):
        return [], start
    trees, log_odds = [], start.copy()
    for _ in range(losses.argmin()):
        tree = grow(columns, *_gradients(y, log_odds), _DEPTH)
        log_odds += _RATE * tree.row_values
        trees.append(tree._replace(features=chosen[tree.features], row_values=np.empty(0)))
    return trees, rounds[losses.argmin()]


def _cross_validate(columns: SortedColumns, y: Array, start: Array) -> list[Array]:
    """Every row's held-out log-odds after 0, 1, 2… rounds."""
    rows, fold_of = np.arange(len(y)), np.empty(len(y), int)
    fold_of[np.argsort(y, kind="stable")] = rows % _N_FOLDS
    models, rounds = np.tile(start, (_N_FOLDS, 1)), [start]
    to_beat, last_progress = _loss(y, start), 0
    while len(rounds) <= min(last_progress + _PATIENCE, _MOST_ROUNDS):
        for fold, log_odds in enumerate(models):
            errors, curvatures = (part * (fold_of != fold) for part in _gradients(y, log_odds))
            log_odds += _RATE * grow(columns, errors, curvatures, _DEPTH).row_values
        rounds.append(models[fold_of, rows])
        if (loss := _loss(y, rounds[-1])) < (1 - _PROGRESS) * to_beat:
            to_beat, last_progress = loss, len(rounds) - 1
    return rounds


def _as_forest(by_label: list[list[ShallowTree]], used: Array) -> Forest:
    """A forest takes the mean of its trees, so the values are scaled to make that their sum."""
    trees = [tree for own in by_label for tree in own]
    n_branches, n_leaves = 2**_DEPTH - 1, 2**_DEPTH
    roots = np.arange(len(trees)) * (n_branches + n_leaves)
    shape = np.arange(1, n_branches + n_leaves).reshape(n_branches, 2)
    children = np.vstack([np.r_[root + shape, np.full((n_leaves, 2), -1)] for root in roots])
    features = np.concatenate([np.pad(tree.features, (0, n_leaves)) for tree in trees])
    cuts = np.concatenate([np.pad(tree.cuts, (0, n_leaves)) for tree in trees])
    values = np.concatenate([np.pad(tree.leaf_values, (n_branches, 0)) for tree in trees])
    labels = np.repeat(
        range(len(by_label)), [len(own) * (n_branches + n_leaves) for own in by_label]
    )
    shifts = sparse.csr_array((_RATE * len(trees) * values, (np.arange(len(cuts)), labels)))
    return Forest(used, roots, children, features, cuts, shifts)


def _gradients(y: Array, log_odds: Array) -> tuple[Array, Array]:
    probabilities = expit(log_odds)
    return y - probabilities, probabilities * (1 - probabilities)


def _loss(y: Array, log_odds: Array) -> float:
    return float(np.sum(np.logaddexp(0, log_odds) - y * log_odds))


def _log_odds(probabilities: Array) -> Array:
    return logit(np.clip(probabilities, 1e-4, 1 - 1e-4, dtype=np.float64))
