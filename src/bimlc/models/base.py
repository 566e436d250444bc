"""The contract that every estimator keeps: input checks, prediction, and sharing along a grid."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from bimlc.models.arrays import Array, Matrix, best_storage, dense
from bimlc.models.label_matrix import LabelMatrix
from bimlc.models.parameters import Rule
from bimlc.models.top_labels import TopLabels

T = TypeVar("T")

_BATCH_ROWS, _BATCH_CELLS = 2048, 20_000_000
_ZERO_OR_ONE = (
    "Labels must be 0 or 1. To convert a list of labels for each row, use "
    "sklearn.preprocessing.MultiLabelBinarizer().fit_transform(Y)."
)


@dataclass(frozen=True)
class Block:
    """Adjacent columns of X that come from one source."""

    width: int
    is_matches: bool = False  # a column for each label, with how well a row matches its name
    names: Array | None = None  # the labels' names in the block's own features


@dataclass
class TrainingSet:
    """Checked training data, with the work that several grid points have in common."""

    X: Matrix
    Y: Matrix
    groups: Array | None = None
    known: Array | None = None  # like Y, which is 0 where this is False; None if all are known
    blocks: list[Block] | None = None  # from left to right
    _done: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def labels(self) -> LabelMatrix:
        return LabelMatrix(self.Y, self.known)

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute a value on first use. `key` must hold every parameter that it depends on."""
        if key not in self._done:
            self._done[key] = compute()
        return self._done[key]


class MultiLabelClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A subclass supplies `_fit` and `_scores`, and lists its parameters in `_rules`."""

    _rules: ClassVar[dict[str, Rule]]
    takes_groups: ClassVar[bool] = False
    takes_known: ClassVar[bool] = False
    takes_blocks: ClassVar[bool] = False
    takes_sparse_labels: ClassVar[bool] = False  # whether it fits without a dense Y

    def fit(self, X: Matrix, y: Matrix, groups: Any = None, known: Any = None) -> Self:
        """Fit to X of shape (n_samples, n_features) and 0/1 y of shape (n_samples, n_labels).

        An estimator that `takes_groups` accepts an integer for each row, and lets no row's
        held-out scores learn from the rows with the same one. One that `takes_known` accepts a
        boolean matrix like y, and learns only from the cells where that is True.
        """
        return self.fit_cached(X, y, {}, groups, known)

    def fit_cached(
        self,
        X: Matrix,
        Y: Matrix,
        cache: dict[Hashable, Any],
        groups: Any = None,
        known: Any = None,
        blocks: list[Block] | None = None,
    ) -> Self:
        """The same as `fit`, but fits on the same data share work through `cache`."""
        if groups is not None and not self.takes_groups:
            raise TypeError(f"{type(self).__name__} takes no groups.")
        if known is not None and not self.takes_known:
            raise TypeError(f"{type(self).__name__} cannot leave unknown labels out.")
        for name, rule in self._rules.items():
            if not rule.accepts(value := getattr(self, name)):
                raise ValueError(f"{name} must be {rule.description}, not {value!r}.")
        if TrainingSet not in cache:
            cache[TrainingSet] = replace(_check_training_set(X, Y, known), blocks=blocks)
        data = cache[TrainingSet]
        if groups is not None:
            data = replace(data, groups=_check_groups(groups, data.X.shape[0]))
        validate_data(self, X, skip_check_array=True)
        self._fit(data)
        # scikit-learn takes one label for two classes, and the last of them for the positive one.
        self.classes_ = np.arange(max(data.Y.shape[1], 2))
        return self

    def decision_function(self, X: Matrix) -> Array:
        """Scores of shape (n_samples, n_labels), positive exactly where `predict` gives 1."""
        return self._in_batches(self._scores, X)

    def predict(self, X: Matrix) -> Array:
        """A dense 0/1 array of shape (n_samples, n_labels)."""
        return self._in_batches(lambda rows: (self._scores(rows) > 0).astype(np.int8), X)

    def top_labels(self, X: Matrix) -> TopLabels:
        """Each row's best labels with their `decision_function`, without the memory for all."""
        checked = self._checked(X)
        n_rows = min(max(_BATCH_CELLS // len(self.classes_), 1), _BATCH_ROWS)
        batches = (best_storage(checked[rows]) for rows in gen_batches(checked.shape[0], n_rows))
        return TopLabels.stacked(list(map(self._top_labels, batches)))

    @abstractmethod
    def _fit(self, data: TrainingSet) -> None: ...

    @abstractmethod
    def _scores(self, X: Matrix) -> Array: ...

    def _top_labels(self, X: Matrix) -> TopLabels:
        return TopLabels.of(self._scores(X))

    def _checked(self, X: Matrix) -> Matrix:
        check_is_fitted(self, "classes_")
        checked = _check_features(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return checked

    def _in_batches(self, function: Callable[[Matrix], Array], X: Matrix) -> Array:
        checked, result = self._checked(X), np.empty(0)
        for rows in gen_batches(checked.shape[0], _BATCH_ROWS):
            batch = function(best_storage(checked[rows]))
            if rows.start == 0:
                result = np.empty((checked.shape[0], batch.shape[1]), batch.dtype)
            result[rows] = batch
        return result

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.multi_label = True
        return tags


class TopLabelsClassifier(MultiLabelClassifier):
    """One that finds each row's best labels, and never scores the others.

    A subclass supplies `_top_labels`, with scores from −½ to ½, and sets `n_labels_`.
    """

    takes_sparse_labels = True
    n_labels_: int

    @abstractmethod
    def _top_labels(self, X: Matrix) -> TopLabels: ...

    def _scores(self, X: Matrix) -> Array:
        return self._top_labels(X).spread(self.n_labels_)


def draw_seed(random_state: Any) -> int:
    """A seed for compiled code and cache keys, from anything scikit-learn takes as random_state."""
    return int(check_random_state(random_state).randint(2**31 - 1))


def _check_training_set(X: Matrix, Y: Matrix, known: Any) -> TrainingSet:
    if Y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    features = _check_features(X)
    try:
        labels = check_array(
            Y, accept_sparse="csr", ensure_2d=False, ensure_all_finite=False, input_name="Y"
        )
        labels = labels.astype(float) if labels.dtype == object else labels
    except (TypeError, ValueError) as error:
        raise ValueError(f"Y is no matrix of numbers ({error}). {_ZERO_OR_ONE}") from error
    if labels.ndim == 1:
        labels = labels.reshape(-1, 1)
    if known is not None:
        known = _check_known(known, labels.shape)
        labels = np.where(known, dense(labels), 0)
        # A label of which nothing is known is learnt as one that no row has.
        known = None if (known := known | ~known.any(axis=0)).all() else known
    _reject_cells(labels, lambda v: (v != 0) & (v != 1), "Y", Y, _ZERO_OR_ONE)
    if features.shape[0] != labels.shape[0]:
        raise ValueError(f"X has {features.shape[0]} rows, but Y has {labels.shape[0]}.")
    return TrainingSet(best_storage(features), best_storage(labels), known=known)


def _check_known(known: Any, shape: tuple[int, int]) -> Array:
    mask = dense(known)
    mask = mask[:, None] if mask.ndim == 1 else mask
    if mask.shape != shape or not np.isin(mask, (0, 1)).all():
        raise ValueError(
            f"known must hold True or False for each cell of Y, whose shape is {shape}, but has "
            f"the shape {mask.shape} and the type {mask.dtype}."
        )
    return mask.astype(bool)


def _check_groups(groups: Any, n_rows: int) -> Array:
    codes = np.asarray(groups)
    if codes.shape != (n_rows,) or codes.dtype.kind not in "iu":
        raise ValueError(
            f"groups must hold one integer for each of the {n_rows} rows, but has the shape "
            f"{codes.shape} and the type {codes.dtype}."
        )
    return codes


def _check_features(X: Matrix) -> Matrix:
    checked = check_array(
        X, accept_sparse="csr", dtype=[np.float64, np.float32], ensure_all_finite=False
    )
    remedy = "Impute or drop every NaN and infinity."
    _reject_cells(checked, lambda v: ~np.isfinite(v), "X", X, remedy)
    return checked


def _reject_cells(
    matrix: Matrix, is_bad: Callable[[Array], Array], name: str, original: Any, remedy: str
) -> None:
    values = matrix.data if sparse.issparse(matrix) else matrix
    bad = is_bad(values)
    if not bad.any():
        return
    first = int(bad.argmax())
    if sparse.issparse(matrix):
        row, column = np.searchsorted(matrix.indptr, first, "right") - 1, matrix.indices[first]
    else:
        row, column = np.unravel_index(first, matrix.shape)
    title = f" ({original.columns[column]!r})" if hasattr(original, "columns") else ""
    value = "NaN" if np.isnan(values.flat[first]) else values.flat[first]
    raise ValueError(
        f"{name} has {value} in row {row}, column {column}{title}, counting from 0. {remedy}"
    )
