"""PLST, CPLST, OCCA and partial binary relevance."""

from typing import Any

import numpy as np

from bimlc.models.arrays import Array, append_ones, dense
from bimlc.models.base import TrainingSet, draw_seed
from bimlc.models.label_space.core import PrincipalClassifier, ProjectionClassifier, label_scatter
from bimlc.models.ridge import ridge_solver


class PLSTClassifier(PrincipalClassifier):
    """Principal label space transformation: G = ZᵀZ, for the least encoding error.

    Parameters
    ----------
    n_components : M, as a count (int) or as a share of the labels (float), rounded down.
    alpha : the ridge penalty λ.
    regressor : a scikit-learn regressor, fitted to each code in the place of ridge.

    Attributes
    ----------
    components_ : V, of shape (M, n_labels)
    """

    def __init__(
        self, n_components: float = 0.8, alpha: float = 0.1, *, regressor: Any = None
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.regressor = regressor

    def _criterion(self, data: TrainingSet) -> Array:
        return label_scatter(data)


class CPLSTClassifier(PrincipalClassifier):
    """Conditional PLST: G = ZᵀHZ, for the least sum of prediction and encoding error.

    Parameters
    ----------
    n_components, alpha, regressor : as for `PLSTClassifier`.
    hat_intercept : add a column of ones to X in the hat matrix H. The authors' code does not.
    """

    def __init__(
        self,
        n_components: float = 0.8,
        alpha: float = 0.1,
        *,
        regressor: Any = None,
        hat_intercept: bool = False,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.regressor = regressor
        self.hat_intercept = hat_intercept

    def _criterion(self, data: TrainingSet) -> Array:
        # ZᵀHZ = Cᵀ(XᵀX + λI)⁻¹C with C = XᵀZ, so the N×N matrix H is never formed.
        X = append_ones(data.X) if self.hat_intercept else data.X
        cross = dense(X.T @ data.Y) - np.outer(X.sum(axis=0), data.Y.mean(axis=0))
        return cross.T @ ridge_solver(X, self.alpha, np.zeros(X.shape[1]))(cross)


class OCCAClassifier(CPLSTClassifier):
    """Orthogonally constrained CCA: G = Zᵀ(H − I)Z, for the least prediction error.

    The parameters are those of `CPLSTClassifier`.
    """

    def _criterion(self, data: TrainingSet) -> Array:
        return super()._criterion(data) - label_scatter(data)


class PBRClassifier(ProjectionClassifier):
    """Partial binary relevance: regress M random labels, and never predict the others.

    Parameters
    ----------
    n_components, alpha, regressor : as for `PLSTClassifier`.
    shuffle : draw the labels at random; otherwise keep the first M.
    random_state : seeds the draw.
    """

    def __init__(
        self,
        n_components: float = 0.8,
        alpha: float = 0.1,
        *,
        regressor: Any = None,
        shuffle: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.regressor = regressor
        self.shuffle = shuffle
        self.random_state = random_state

    def _encoding(self, data: TrainingSet, n_codes: int) -> tuple[Array, Array]:
        V = np.eye(data.Y.shape[1])
        if self.shuffle:
            V = np.random.default_rng(draw_seed(self.random_state)).permutation(V)
        # An offset of ½ on the kept labels is the authors' uncentred ±1 coding.
        return V[:n_codes], V[:n_codes].sum(axis=0) / 2
