"""CSRL as a scikit-learn estimator."""

from typing import Any, ClassVar

import numpy as np

from bimlc.models.arrays import Array, Matrix, dense, is_small
from bimlc.models.base import MultiLabelClassifier, TrainingSet, draw_seed
from bimlc.models.csrl.dual_ascent import solve_dual
from bimlc.models.kernels import gaussian, natural_gamma, require_kernel_memory, squared_distances
from bimlc.models.parameters import COUNT, NON_NEGATIVE, POSITIVE, Rule, one_of
from bimlc.models.svm.labels import label_signs


class CSRLClassifier(MultiLabelClassifier):
    """A large-margin model in which a row pays for its worst relevant and irrelevant label.

    The formulas are a reconstruction that no source confirms: see docs/models/csrl.md.

    Parameters
    ----------
    C : the weight of the loss.
    kernel : "rbf", exp(−γ‖x − x′‖²); or "linear", x·x′ + 1.
    gamma_scale : γ, times the sum of the features' variances.
    smoothing : lowers each maximum by at most half of this, and makes the solution unique.
    tol : the duality gap to stop at, as a share of the gain over the all-zero model.
    max_iter : most passes over the rows.
    random_state : seeds the order of the rows.

    Attributes
    ----------
    dual_coef_ : the weight of each training row in each score, of shape (n_samples, n_labels)
    diagnostics_ : convergence, the objective, the duality gap, and the objective as a share of
        the all-zero model's, which is near 1 when the model has collapsed.
    """

    _rules: ClassVar[dict[str, Rule]] = {
        "C": POSITIVE,
        "kernel": one_of("rbf", "linear"),
        "gamma_scale": POSITIVE,
        "smoothing": NON_NEGATIVE,
        "tol": NON_NEGATIVE,
        "max_iter": COUNT,
    }
    gamma_scale = 1.0  # for models that were saved without it

    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: str = "rbf",
        gamma_scale: float = 1.0,
        smoothing: float = 0.1,
        tol: float = 0.01,
        max_iter: int = 300,
        random_state: Any = 0,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma_scale = gamma_scale
        self.smoothing = smoothing
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def _fit(self, data: TrainingSet) -> None:
        require_kernel_memory(data.X.shape[0], bytes_per_entry=20)
        self.X_fit_ = data.X
        self.gamma_ = self.gamma_scale * natural_gamma(data.X) if self.kernel == "rbf" else None
        kernel = self._training_kernel(data)
        signs = np.ascontiguousarray(label_signs(data.Y).T)
        settings = float(self.C), float(self.smoothing), self.tol, self.max_iter
        solution = solve_dual(kernel, signs, *settings, draw_seed(self.random_state))

        self.dual_coef_ = solution.weights.astype(np.float64)
        self.n_iter_ = solution.n_passes
        primal, dual = solution.history[-1]
        self.diagnostics_ = {
            "converged": solution.converged,
            "iterations": solution.n_passes,
            "objective": primal,
            "duality_gap": 1 - dual / primal,
            "share_of_zero_model": primal / solution.primal_at_zero,
        }

    def _training_kernel(self, data: TrainingSet) -> Array:
        X, key = data.X, (CSRLClassifier, self.kernel)
        dtype = np.float64 if is_small(data.Y) else np.float32
        if self.gamma_ is None:
            return data.once(key, lambda: np.ascontiguousarray(self._kernel(X), dtype))
        # A grid keeps only the distances: a kernel takes as much memory, and is quick to make.
        distances = data.once(key, lambda: squared_distances(X, X).astype(dtype, copy=False))
        return gaussian(distances, self.gamma_, dtype)

    def _kernel(self, X: Matrix) -> Array:
        if self.gamma_ is None:
            return dense(X @ self.X_fit_.T) + 1
        return gaussian(squared_distances(X, self.X_fit_), self.gamma_)

    def _scores(self, X: Matrix) -> Array:
        return self._kernel(X) @ self.dual_coef_
