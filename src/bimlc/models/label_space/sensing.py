"""Compressive sensing of the labels (Hsu et al. 2009), decoded by CoSaMP."""

import math
from typing import Any, ClassVar

import numpy as np
from scipy.linalg import hadamard

from bimlc.models.arrays import Array, Matrix
from bimlc.models.base import TrainingSet, draw_seed
from bimlc.models.label_space.core import LabelSpaceClassifier
from bimlc.models.parameters import COUNT, POSITIVE, Rule


class CompressiveSensingClassifier(LabelSpaceClassifier):
    """Regress M random Hadamard projections of the labels, and recover a sparse label vector.

    Parameters
    ----------
    n_components, alpha, regressor : as for `PLSTClassifier`.
    sparsity : k, the most labels of one prediction. None is the mean count, rounded up.
    sparsity_scale : a factor on k, so that one grid suits any data.
    random_state : seeds the choice of projections.
    """

    _rules: ClassVar[dict[str, Rule]] = LabelSpaceClassifier._rules | {
        "sparsity": COUNT.or_none(),
        "sparsity_scale": POSITIVE,
    }

    def __init__(
        self,
        n_components: float = 0.8,
        alpha: float = 0.1,
        *,
        regressor: Any = None,
        sparsity: int | None = None,
        sparsity_scale: float = 1.0,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.regressor = regressor
        self.sparsity = sparsity
        self.sparsity_scale = sparsity_scale
        self.random_state = random_state

    def _fit(self, data: TrainingSet) -> None:
        super()._fit(data)
        n_samples, n_labels = data.Y.shape
        sparsity = self.sparsity or math.ceil(data.Y.sum() / n_samples)
        self.sparsity_ = min(max(1, math.ceil(self.sparsity_scale * sparsity)), n_labels)

    def _encoding(self, data: TrainingSet, n_codes: int) -> tuple[Array, Array]:
        n_labels = data.Y.shape[1]
        order = 1 << (n_labels - 1).bit_length()
        chosen = np.random.default_rng(draw_seed(self.random_state)).permutation(order)[:n_codes]
        return hadamard(order, dtype=float)[chosen, :n_labels], np.zeros(n_labels)

    def _scores(self, X: Matrix) -> Array:
        return cosamp(self.components_, self._predict_codes(X), self.sparsity_) - 0.5


def cosamp(A: Array, codes: Array, sparsity: int) -> Array:
    """For each row h of `codes`, a vector y with `sparsity` non-zero entries and Ay ≈ h."""
    gram, correlations = A.T @ A, codes @ A
    norms = np.sqrt(gram.diagonal())
    rows = np.arange(len(codes))[:, None]
    y = np.zeros_like(correlations)
    kept = np.empty((len(codes), 0), dtype=int)
    for _ in range(sparsity):
        residual_match = np.abs(correlations - y @ gram) / norms
        support = np.sort(np.hstack([_largest(residual_match, 2 * sparsity), kept]))
        # Every row keeps the same width: a repeated index counts as a column of zeros.
        is_new = np.diff(support, prepend=-1) > 0
        normal = gram[support[:, :, None], support[:, None, :]]
        normal *= is_new[:, :, None] & is_new[:, None, :]
        right = (correlations[rows, support] * is_new)[:, :, None]
        solution = (np.linalg.pinv(normal, rtol=1e-10, hermitian=True) @ right)[:, :, 0]

        best = _largest(np.where(is_new, np.abs(solution), -1), sparsity)
        kept = support[rows, best]
        y[:] = 0
        y[rows, kept] = solution[rows, best]
    return y


def _largest(values: Array, count: int) -> Array:
    # Hadamard columns tie exactly; rounding lets the first win on any processor.
    return np.argsort(-values.round(9), axis=1, kind="stable")[:, :count]
