"""PLST and CPLST with Gaussian kernel ridge regression."""

from typing import ClassVar

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.base import TrainingSet
from bimlc.models.kernels import gaussian, natural_gamma, require_kernel_memory, squared_distances
from bimlc.models.label_space.core import PrincipalClassifier, label_scatter
from bimlc.models.parameters import POSITIVE, Rule
from bimlc.models.ridge import cholesky, solve_factored


class KernelPLSTClassifier(PrincipalClassifier):
    """PLST's codes, predicted by kernel ridge regression.

    Parameters
    ----------
    n_components : M, as a count (int) or as a share of the labels (float), rounded down.
    alpha : the ridge penalty λ.
    gamma : γ of the kernel exp(−γ‖x − x′‖²). None is 1 / the sum of the features' variances.
    gamma_scale : a factor on γ, so that one grid suits data of any scale.
    """

    _rules: ClassVar[dict[str, Rule]] = PrincipalClassifier._rules | {
        "gamma": POSITIVE.or_none(),
        "gamma_scale": POSITIVE,
    }

    def __init__(
        self,
        n_components: float = 0.8,
        alpha: float = 1.0,
        *,
        gamma: float | None = None,
        gamma_scale: float = 1.0,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.gamma = gamma
        self.gamma_scale = gamma_scale

    def _fit(self, data: TrainingSet) -> None:
        require_kernel_memory(data.X.shape[0], bytes_per_entry=24)
        self.X_fit_ = data.X
        self.gamma_ = self.gamma_scale * (self.gamma or natural_gamma(data.X))
        super()._fit(data)

    def _criterion(self, data: TrainingSet) -> Array:
        return label_scatter(data)

    def _fit_codes(self, data: TrainingSet) -> None:
        self.dual_coef_ = self._label_duals(data) @ self.components_.T

    def _predict_codes(self, X: Matrix) -> Array:
        return gaussian(squared_distances(X, self.X_fit_), self.gamma_) @ self.dual_coef_

    def _label_duals(self, data: TrainingSet) -> Array:
        """α = (Φ + λI)⁻¹Z."""

        def solve() -> Array:
            distances = data.once(squared_distances, lambda: squared_distances(data.X, data.X))
            factor = cholesky(gaussian(distances, self.gamma_), self.alpha)
            return solve_factored(factor, dense(data.Y) - data.Y.mean(axis=0))

        return data.once((KernelPLSTClassifier, self.gamma_, self.alpha), solve)


class KernelCPLSTClassifier(KernelPLSTClassifier):
    """Kernel-CPLST: G = Zᵀ(2H − H²)Z = ZᵀZ − λ²αᵀα, with H the kernel's hat matrix.

    The parameters are those of `KernelPLSTClassifier`.
    """

    def _criterion(self, data: TrainingSet) -> Array:
        duals = self._label_duals(data)
        return label_scatter(data) - self.alpha**2 * duals.T @ duals
