"""LightGBM for each label. The features are binned once for all of them.

The trees are kept as plain arrays, so that a saved model hands nothing to LightGBM's parser.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.base import MultiLabelClassifier, TrainingSet, draw_seed
from bimlc.models.compiling import compiled
from bimlc.models.parameters import COUNT, FLAG, POSITIVE, Rule

try:
    import lightgbm
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("It needs LightGBM: pip install lightgbm") from error

_SETTINGS = {
    "objective": "binary",
    "min_data_in_leaf": 3,
    "min_sum_hessian_in_leaf": 0.01,
    "lambda_l2": 1,  # without it, a rare label's leaves get huge values
    "bagging_fraction": 0.8,
    "num_threads": 1,
    "deterministic": True,
    "force_row_wise": True,
    "verbosity": -1,
}
_FEATURE_SHARE = 0.3
_HELD_ONE_IN, _LEAST_ROWS_TO_STOP, _USUAL_ROUNDS = 5, 20, 100
_FIELDS = ("split_feature", "threshold", "left_child", "right_child", "leaf_value")
_TREE = re.compile(".*?".join(rf"^{name}=([^\n]*)" for name in _FIELDS), re.MULTILINE | re.DOTALL)


@dataclass
class Trees:
    """The trees of all labels, end to end. A child or a root below 0 is the leaf ~child."""

    labels: Array  # of each tree
    roots: Array
    features: Array  # of each branch
    cuts: Array
    children: Array  # (n_branches, 2)
    values: Array  # of each leaf

    @classmethod
    def of(cls, boosters: list[str]) -> "Trees":
        """From LightGBM's text, in which each tree counts its branches and leaves from 0."""
        parts, n_branches, n_leaves = [], 0, 0
        for label, text in enumerate(boosters):
            for found in _TREE.findall(text):
                features, cuts, left, right, values = (np.array(s.split(), float) for s in found)
                children = np.c_[left, right].astype(np.int64)
                children += np.where(children < 0, -n_leaves, n_branches)
                root = n_branches if len(cuts) else ~n_leaves
                parts.append(([label], [root], features.astype(np.int64), cuts, children, values))
                n_branches, n_leaves = n_branches + len(cuts), n_leaves + len(values)
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def sums(self, X: Matrix) -> Array:
        used, features = np.unique(self.features, return_inverse=True)
        sums = np.zeros((self.labels.max() + 1, X.shape[0]))
        nodes = self.roots, features, self.cuts, self.children, self.values
        _add_leaves(sums, dense(X[:, used]).astype(np.float64), self.labels, *nodes)
        return sums.T


@compiled(boundscheck=True)  # the arrays may come from a stranger's file
def _add_leaves(
    sums: Array,
    X: Array,
    labels: Array,
    roots: Array,
    features: Array,
    cuts: Array,
    children: Array,
    values: Array,
) -> None:
    for tree in range(len(roots)):
        for row in range(len(X)):
            node, parent = roots[tree], -1
            while node > parent:  # a branch follows its parent, so every descent ends
                node, parent = children[node, int(X[row, features[node]] > cuts[node])], node
            sums[labels[tree], row] += values[~node]


def best_rounds(settings: dict[str, Any], rows: Any, most: int, patience: int) -> int | None:
    """By the log-loss of a fifth of the rows with the label, and of those without.

    None if either are too few to tell.
    """
    y = rows.get_label()
    if min(y.sum(), len(y) - y.sum()) < _LEAST_ROWS_TO_STOP:
        return None
    held = np.sort(np.argsort(y, kind="stable")[::_HELD_ONE_IN])
    rest, held = (rows.subset(part.tolist()) for part in (np.delete(np.arange(len(y)), held), held))
    stop = lightgbm.early_stopping(patience, verbose=False)
    return _boost(settings, rest, most, valid_sets=[held], callbacks=[stop]).best_iteration


def _boost(settings: dict[str, Any], rows: Any, n_rounds: int, **options: Any) -> Any:
    bagging = {"bagging_freq": int(rows.construct().num_data() > 1)}  # a share of one row is none
    return lightgbm.train(settings | bagging, rows, n_rounds, keep_training_booster=True, **options)


def _problems(data: TrainingSet, settings: dict[str, Any]) -> Iterator[Any]:
    """Each label's known rows, as LightGBM's Dataset. It is used up before the next."""
    X = sparse.csr_matrix(data.X) if sparse.issparse(data.X) else data.X
    binned = lightgbm.Dataset(X, params=settings).construct()
    for label, y in enumerate(np.ascontiguousarray(dense(data.Y).T)):
        rows = binned.set_label(y)
        if data.known is not None:
            rows = rows.subset(np.flatnonzero(data.known[:, label]).tolist()).construct()
        yield rows


class BoostedTreesClassifier(MultiLabelClassifier):
    """The parameters are LightGBM's, but for these.

    Parameters
    ----------
    patience : each label stops once so many rounds have not improved a fifth of its rows, and is
        then boosted on all of them for the best number. None gives all `n_estimators` rounds.
    quick : whether each tree draws its share of dense features, where otherwise each node does.
        Sparse rows would be copied for every tree, and so stay with the nodes.
    """

    _rules: ClassVar[dict[str, Rule]] = {
        "num_leaves": COUNT,
        "n_estimators": COUNT,
        "learning_rate": POSITIVE,
        "max_bin": Rule("a whole number from 2 up", lambda v: COUNT.accepts(v) and v >= 2),
        "extra_trees": FLAG,
        "patience": COUNT.or_none(),
        "quick": FLAG,
    }
    takes_known = True
    extra_trees = quick = False  # older saved models have no others
    patience: int | None = None
    max_bin = 63

    def __init__(
        self,
        num_leaves: int = 15,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_bin: int = 63,
        extra_trees: bool = False,
        patience: int | None = None,
        quick: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.num_leaves = num_leaves
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_bin = max_bin
        self.extra_trees = extra_trees
        self.patience = patience
        self.quick = quick
        self.random_state = random_state

    def _fit(self, data: TrainingSet) -> None:
        by_tree = self.quick and not sparse.issparse(data.X)
        settings = _SETTINGS | {
            "num_leaves": self.num_leaves,
            "learning_rate": self.learning_rate,
            "max_bin": self.max_bin,
            "extra_trees": self.extra_trees,
            "feature_fraction" if by_tree else "feature_fraction_bynode": _FEATURE_SHARE,
            "seed": draw_seed(self.random_state),
        }
        rounds = self._rounds(data, settings)
        problems = zip(_problems(data, settings), rounds, strict=True)
        self.trees_ = Trees.of(
            [_boost(settings, *problem).model_to_string() for problem in problems]
        )
        if self.patience:
            converged = max(rounds) < self.n_estimators
            self.diagnostics_ = {"rounds": np.mean(rounds), "converged": converged}

    def _rounds(self, data: TrainingSet, settings: dict[str, Any]) -> list[int]:
        """A label that is too rare to stop on gets the median of the others."""
        if self.patience is None:
            return [self.n_estimators] * data.Y.shape[1]
        limits = self.n_estimators, self.patience
        found = [best_rounds(settings, rows, *limits) for rows in _problems(data, settings)]
        usual = median_low([*filter(None, found)] or [min(self.n_estimators, _USUAL_ROUNDS)])
        return [n_rounds or usual for n_rounds in found]

    def _scores(self, X: Matrix) -> Array:
        return self.trees_.sums(X)
