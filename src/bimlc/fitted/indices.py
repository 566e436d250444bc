"""Check the indices in a loaded estimator. Compiled code follows them without looking."""

import gc
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import ensemble
from sklearn.ensemble._forest import BaseForest
from sklearn.ensemble._hist_gradient_boosting.predictor import TreePredictor
from sklearn.neighbors import BallTree, KDTree
from sklearn.tree import BaseDecisionTree
from sklearn.tree._tree import Tree

from bimlc.models.arrays import Array
from bimlc.models.plus.forest import Forest

# These check the rows' width once, and hand them to all their trees unchecked.
_TREE_OWNERS = (
    BaseDecisionTree,
    BaseForest,
    ensemble.GradientBoostingClassifier,
    ensemble.GradientBoostingRegressor,
    ensemble.HistGradientBoostingClassifier,
    ensemble.HistGradientBoostingRegressor,
    ensemble.IsolationForest,
)
_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType)


def check_indices(estimator: Any) -> None:
    """Raises ValueError if a tree or a sparse matrix, at any depth, points outside itself."""
    waiting, seen = [(estimator, np.inf)], set()
    while waiting:
        part, width = waiting.pop()
        if isinstance(part, _CODE) or (id(part), width) in seen:
            continue
        seen.add((id(part), width))
        if isinstance(part, _TREE_OWNERS):
            width = min(width, getattr(part, "n_features_in_", 0))
        if not _is_sound(part, width):
            raise ValueError(f"a {type(part).__name__} in it has an index out of range")
        holds_objects = isinstance(part, np.ndarray) and part.dtype == object
        inside = part.ravel() if holds_objects else gc.get_referents(part)
        waiting += [(inner, width) for inner in inside]


def _is_sound(part: Any, width: float) -> bool:
    if isinstance(part, Tree):
        return _is_sound_tree(part, min(width, part.n_features))
    if isinstance(part, TreePredictor):
        return _is_sound_boosted_tree(part, width)
    if isinstance(part, Forest):
        return _is_sound_forest(part)
    if isinstance(part, KDTree | BallTree):
        return _is_sound_search_tree(part)
    if sparse.issparse(part) and hasattr(part, "check_format"):
        part.check_format(full_check=True)
    return True


def _is_sound_tree(tree: Any, width: float) -> bool:
    if not 0 < tree.node_count <= tree.capacity:
        return False
    children = np.c_[tree.children_left, tree.children_right]
    return _branches_are_sound(children, tree.children_left != -1, tree.feature, width)


def _is_sound_boosted_tree(tree: Any, width: float) -> bool:
    nodes = tree.nodes
    children, is_branch = np.c_[nodes["left"], nodes["right"]], nodes["is_leaf"] == 0
    bitsets = nodes["bitset_idx"][is_branch & (nodes["is_categorical"] != 0)]
    n_bitsets = min(len(tree.raw_left_cat_bitsets), len(tree.binned_left_cat_bitsets))
    return _within(bitsets, n_bitsets) and _branches_are_sound(
        children, is_branch, nodes["feature_idx"], width
    )


def _is_sound_forest(forest: Forest) -> bool:
    """`used` indexes the rows through NumPy, which checks its upper bound."""
    n_nodes, children = len(forest.cuts), forest.children
    return (
        children.shape == (n_nodes, 2)
        and len(forest.features) == forest.leaf_means.shape[0] == n_nodes
        and _within(forest.roots, n_nodes)
        and _within(forest.used, np.inf)
        and _branches_are_sound(
            children, children.max(axis=1) >= 0, forest.features, len(forest.used)
        )
    )


def _is_sound_search_tree(tree: Any) -> bool:
    """Node i has the children 2i + 1 and 2i + 2, and a range of the rows' order."""
    rows, order, nodes, bounds, _, _, n_nodes, *_ = tree.__getstate__()
    return (
        0 < n_nodes == len(nodes)
        and bounds.shape == (2 if isinstance(tree, KDTree) else 1, n_nodes, rows.shape[1])
        and _within(order, len(rows))
        and _within(np.r_[nodes["idx_start"], nodes["idx_end"]], len(order) + 1)
        and _within(2 * np.flatnonzero(nodes["is_leaf"] == 0) + 2, n_nodes)
    )


def _branches_are_sound(children: Array, is_branch: Array, features: Array, width: float) -> bool:
    """A child must follow its parent, so that every descent ends."""
    branches = np.flatnonzero(is_branch)
    return (
        len(children) > 0
        and bool((children[branches] > branches[:, None]).all())
        and _within(children[branches], len(children))
        and _within(features[branches], width)
    )


def _within(indices: Array, size: float) -> bool:
    return indices.dtype.kind in "iu" and bool(((indices >= 0) & (indices < size)).all())
