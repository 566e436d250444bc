"""Extra trees on the labels' leading components. A leaf predicts its rows' mean labels."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import sparse
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.utils import gen_batches
from sklearn.utils.extmath import randomized_svd

from bimlc.models.arrays import Array, Matrix, dense

_N_TREES = 100
_MOST_TARGETS = 32
_MOST_ROWS_A_TREE = 10_000
_BATCH_ROWS = 512
_FLOAT32_MAX = float(np.finfo(np.float32).max)


@dataclass
class Forest:
    """All trees' nodes in plain arrays, so that a saved model needs none of scikit-learn's."""

    used: Array  # the features that some node tests
    roots: Array
    children: Array  # (n_nodes, 2), negative at a leaf
    features: Array  # indices into `used`
    cuts: Array
    leaf_means: Matrix  # (n_nodes, n_labels)

    def predict(self, X: Matrix) -> Array:
        return self.average(self.leaves(X), np.ones((X.shape[0], len(self.roots)), bool))

    def leaves(self, X: Matrix) -> Array:
        nodes = self.roots, self.children, self.features, self.cuts
        batches = (X[rows][:, self.used] for rows in gen_batches(X.shape[0], _BATCH_ROWS))
        return np.vstack([_descend(as_float32(dense(batch)), *nodes) for batch in batches])

    def average(self, leaves: Array, counts: Array) -> Array:
        """For each row, the mean over the trees that count."""
        weights = counts / counts.sum(axis=1, keepdims=True, dtype=np.float32)
        starts = np.arange(len(leaves) + 1) * leaves.shape[1]
        shape = len(leaves), len(self.cuts)
        choice = sparse.csr_array((weights.ravel(), leaves.ravel(), starts), shape)
        return dense(choice @ self.leaf_means)


def fit_forest(X: Matrix, Y: Matrix, seed: int) -> tuple[Forest, Array, Array]:
    """The forest, its out-of-bag predictions, and the features' importances."""
    n_samples, n_features = X.shape
    targets = dense(Y) if Y.shape[1] <= _MOST_TARGETS else _leading_components(Y, seed)
    trees = ExtraTreesRegressor(
        _N_TREES,
        min_samples_leaf=2,
        max_features=min(1.0, max(0.05, 2 / np.sqrt(n_features))),
        bootstrap=True,
        max_samples=min(n_samples, _MOST_ROWS_A_TREE),
        random_state=seed,
    ).fit(as_float32(X), targets if targets.shape[1] > 1 else targets.ravel())

    forest = _flatten([estimator.tree_ for estimator in trees.estimators_])
    leaves, drawn = forest.leaves(X), np.array(trees.estimators_samples_)
    tree_of, row_of = np.repeat(np.arange(_N_TREES), drawn.shape[1]), drawn.ravel()
    leaf_of = leaves[row_of, tree_of]
    shares = (1 / np.bincount(leaf_of)[leaf_of]).astype(np.float32)
    members = sparse.csr_array((shares, (leaf_of, row_of)), (len(forest.cuts), n_samples))
    forest.leaf_means = members @ sparse.csr_array(Y, dtype=np.float32)

    is_unseen = np.ones(leaves.shape, bool)
    is_unseen[row_of, tree_of] = False
    is_unseen[~is_unseen.any(axis=1)] = True  # only among a handful of rows
    out_of_bag = np.empty(Y.shape, np.float32)
    for rows in gen_batches(n_samples, _BATCH_ROWS):
        out_of_bag[rows] = forest.average(leaves[rows], is_unseen[rows])
    return forest, out_of_bag, np.nan_to_num(trees.feature_importances_).clip(min=0)


def _leading_components(Y: Matrix, seed: int) -> Array:
    return Y @ randomized_svd(Y, _MOST_TARGETS, random_state=seed)[2].T


def as_float32(X: Matrix) -> Matrix:
    """scikit-learn's trees work in float32, with 32-bit indices."""
    if not sparse.issparse(X):
        return X.clip(-_FLOAT32_MAX, _FLOAT32_MAX).astype(np.float32, order="C")
    parts = as_float32(X.data), X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return sparse.csr_array(parts, X.shape)


def _flatten(trees: list) -> Forest:
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    own = [np.c_[tree.children_left, tree.children_right] for tree in trees]
    children = np.vstack([np.where(c < 0, c, c + root) for c, root in zip(own, roots, strict=True)])
    tested = np.concatenate([tree.feature for tree in trees]).clip(min=0)
    used, features = np.unique(tested, return_inverse=True)
    cuts = np.concatenate([tree.threshold for tree in trees])
    return Forest(used, roots, children, features, cuts, leaf_means=None)


@njit(cache=True, nogil=True, boundscheck=True)  # the arrays may come from a file
def _descend(X: Array, roots: Array, children: Array, features: Array, cuts: Array) -> Array:
    leaves = np.empty((len(X), len(roots)), np.int32)
    for tree, root in enumerate(roots):
        for row in range(len(X)):
            node = root
            while children[node].min() > node:
                node = children[node, 1 if X[row, features[node]] > cuts[node] else 0]
            leaves[row, tree] = node
    return leaves
