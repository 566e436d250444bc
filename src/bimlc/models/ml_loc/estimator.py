"""ML-LOC as a scikit-learn estimator: block descent on

J = Σᵢₗ max(0, 1 − yᵢₗ fₗ(xᵢ, cᵢ)) + Σₗ ‖vₗ‖²/(2λ₁) + λ₂ Σᵢⱼ cᵢⱼ ‖yᵢ − pⱼ‖²
"""

from typing import Any, ClassVar

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import euclidean_distances

from bimlc.models.arrays import Array, Matrix, append_columns, append_ones, dense, inner
from bimlc.models.base import MultiLabelClassifier, TrainingSet, draw_seed
from bimlc.models.kernels import gaussian, natural_gamma, require_kernel_memory, squared_distances
from bimlc.models.ml_loc.codes import solve_codes
from bimlc.models.parameters import COUNT, NON_NEGATIVE, POSITIVE, Rule
from bimlc.models.ridge import cholesky, solve_factored
from bimlc.models.svm.labels import SVMs, default_tolerance, fit_svms, label_signs, primal_objective

_SVM_PASSES = 1000
_CODES_AT_REST = 1e-6


class MLLOCClassifier(MultiLabelClassifier):
    """Huang & Zhou's model: linear SVMs on the features and on a code of local label correlation.

    Parameters
    ----------
    C : λ₁, the weight of the hinge loss.
    locality : λ₂, how strongly a row's code is tied to the label prototypes near it.
    n_clusters : m, the number of prototypes; at most the number of distinct label vectors.
    max_iter : most rounds of block descent.
    tol : stop once a round moves J by less than this share.
    svm_tol : as `tol` of `BinaryRelevanceClassifier`.
    random_state : seeds k-means and the SVMs.

    Attributes
    ----------
    codes_ : the training rows' codes, of shape (n_samples, m)
    objective_history_ : J at the start and after each round that moved a code.
    diagnostics_ : convergence, the rounds and the final J.
    """

    _rules: ClassVar[dict[str, Rule]] = {
        "C": POSITIVE,
        "locality": NON_NEGATIVE,
        "n_clusters": COUNT,
        "max_iter": COUNT,
        "tol": NON_NEGATIVE,
        "svm_tol": POSITIVE.or_none(),
    }

    def __init__(
        self,
        C: float = 1.0,
        locality: float = 100.0,
        n_clusters: int = 15,
        *,
        max_iter: int = 10,
        tol: float = 1e-3,
        svm_tol: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.C = C
        self.locality = locality
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.tol = tol
        self.svm_tol = svm_tol
        self.random_state = random_state

    def _fit(self, data: TrainingSet) -> None:
        require_kernel_memory(data.X.shape[0], bytes_per_entry=16)
        weights = self._descend(data)
        m = self.codes_.shape[1]
        self.coef_, self.code_coef_ = weights[:, : -m - 1], weights[:, -m:]
        self.intercept_ = weights[:, -m - 1]

        # A new row's code comes from kernel ridge: c̄ + k(x)ᵀ(K + I)⁻¹(codes − c̄).
        self.X_fit_, self.gamma_ = data.X, natural_gamma(data.X)
        factor = data.once(
            MLLOCClassifier,
            lambda: cholesky(gaussian(squared_distances(data.X, data.X), self.gamma_), 1.0),
        )
        self.dual_coef_ = solve_factored(factor, self.codes_ - self.codes_.mean(axis=0))

    def _descend(self, data: TrainingSet) -> Array:
        """Set the codes and the history, and return the SVMs' weights on [x, 1, c]."""
        seed, svm_tol = draw_seed(self.random_state), self.svm_tol or default_tolerance(data.Y)
        X, signs = append_ones(data.X), label_signs(data.Y)
        labels = signs.T.astype(np.float64, order="C")

        def classify(codes: Array, duals: Array | None) -> tuple[SVMs, float]:
            Z = append_columns(X, codes)
            svms = fit_svms(Z, signs, self.C, svm_tol, _SVM_PASSES, seed, duals)
            return svms, primal_objective(Z, signs, svms.weights, self.C) / self.C

        def code_costs(prototypes: Array) -> Array:
            return self.locality * euclidean_distances(labels, prototypes, squared=True)

        clustering = (_cluster, self.n_clusters, seed)
        codes = data.once(clustering, lambda: _cluster(data.Y, self.n_clusters, seed))
        svms, loss = data.once((*clustering, self.C, svm_tol), lambda: classify(codes, None))
        m = codes.shape[1]
        prototypes = _move_prototypes(np.zeros((m, len(signs))), codes, labels)
        costs = code_costs(prototypes)
        history, converged = [loss + inner(codes, costs)], False
        self.n_iter_ = 0
        while not converged and self.n_iter_ < self.max_iter:
            self.n_iter_ += 1
            margins_left = 1 - labels * (X @ svms.weights[:, :-m].T)
            new_codes = solve_codes(margins_left, labels, svms.weights[:, -m:], costs)
            if converged := bool(np.abs(new_codes - codes).max() <= _CODES_AT_REST):
                break
            codes = new_codes
            prototypes = _move_prototypes(prototypes, codes, labels)
            costs = code_costs(prototypes)
            svms, loss = classify(codes, svms.duals)
            history.append(loss + inner(codes, costs))
            converged = bool(abs(history[-2] - history[-1]) < self.tol * history[-2])

        self.codes_, self.objective_history_ = codes, np.array(history)
        self.diagnostics_ = {
            "converged": converged and bool(svms.converged.all()),
            "unconverged_labels": int((~svms.converged).sum()),
            "iterations": self.n_iter_,
            "objective": history[-1],
        }
        return svms.weights.astype(np.float64)

    def _scores(self, X: Matrix) -> Array:
        kernel = gaussian(squared_distances(X, self.X_fit_), self.gamma_)
        codes = self.codes_.mean(axis=0) + kernel @ self.dual_coef_
        return X @ self.coef_.T + codes @ self.code_coef_.T + self.intercept_


def _cluster(Y: Matrix, n_clusters: int, seed: int) -> Array:
    """One-hot codes from k-means on the label vectors."""
    labels = dense(Y)
    n_distinct = len(np.unique(np.packbits(labels > 0, axis=1), axis=0))
    k_means = KMeans(min(n_clusters, n_distinct), n_init=1, random_state=seed)
    return np.eye(k_means.n_clusters)[k_means.fit_predict(labels)]


def _move_prototypes(prototypes: Array, codes: Array, labels: Array) -> Array:
    """pⱼ = Σᵢ cᵢⱼyᵢ / Σᵢ cᵢⱼ. A prototype without weight stays where it is."""
    weight = codes.sum(axis=0)[:, None]
    return np.divide(codes.T @ labels, weight, out=prototypes.copy(), where=weight > 1e-12)
