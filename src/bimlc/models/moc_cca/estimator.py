"""MOC-CCA as a scikit-learn estimator."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.base import MultiLabelClassifier, TrainingSet, draw_seed
from bimlc.models.moc_cca.logistic import fit_logistic
from bimlc.models.moc_cca.mean_field import decode
from bimlc.models.moc_cca.spectrum import (
    Spectrum,
    canonical_directions,
    decompose,
    ridge_by_leave_one_out,
)
from bimlc.models.parameters import COUNT, COUNT_OR_ZERO, NON_NEGATIVE, POSITIVE, Rule


class CCAOutputCodeClassifier(MultiLabelClassifier):
    """Zhang & Schneider's output code: the labels, and their most predictable projections.

    Parameters
    ----------
    n_components : d, the most canonical directions to use. None is all of them.
    classifier_weight : λ, the weight of the logistic models in decoding.
    C : the logistic models' inverse penalty. None chooses it by held-out log-loss.
    alpha : the ridge models' penalty. None chooses each one's by leave-one-out error.
    kappa : the CCA's regularisation, as a share of the mean eigenvalue.
    max_sweeps, tol : a row's decoding stops once a sweep moves no marginal by `tol`.
    random_state : seeds the folds that choose C.

    Attributes
    ----------
    directions_ : V, of shape (n_labels, d)
    correlations_ : ρ, of shape (d,)
    variances_ : σ², of shape (d,)
    diagnostics_ : the logistic models' convergence and median C, and the d in use.
    """

    _rules: ClassVar[dict[str, Rule]] = {
        "n_components": COUNT_OR_ZERO.or_none(),
        "classifier_weight": POSITIVE,
        "C": POSITIVE.or_none(),
        "alpha": POSITIVE.or_none(),
        "kappa": NON_NEGATIVE,
        "max_sweeps": COUNT,
        "tol": NON_NEGATIVE,
    }

    def __init__(
        self,
        n_components: int | None = None,
        classifier_weight: float = 1.0,
        *,
        C: float | None = None,
        alpha: float | None = None,
        kappa: float = 1e-6,
        max_sweeps: int = 100,
        tol: float = 1e-4,
        random_state: Any = 0,
    ) -> None:
        self.n_components = n_components
        self.classifier_weight = classifier_weight
        self.C = C
        self.alpha = alpha
        self.kappa = kappa
        self.max_sweeps = max_sweeps
        self.tol = tol
        self.random_state = random_state

    def _fit(self, data: TrainingSet) -> None:
        # Nothing here depends on d or λ, so a grid over those fits once and only decodes.
        Y, seed = dense(data.Y), draw_seed(self.random_state)
        scale, x = data.once(_scaled_spectrum, lambda: _scaled_spectrum(data.X))
        V, correlations = data.once(
            (canonical_directions, self.kappa),
            lambda: canonical_directions(x, decompose(data.Y), self.kappa),
        )
        ridge_weights, variances = data.once(
            (ridge_by_leave_one_out, self.kappa, self.alpha),
            lambda: ridge_by_leave_one_out(x, data.Y @ V, self.alpha),
        )
        logistic = data.once((fit_logistic, self.C, seed), lambda: fit_logistic(x, Y, self.C, seed))

        kept = slice(self.n_components)
        self.directions_ = V[:, kept]
        self.correlations_, self.variances_ = correlations[kept], variances[kept]
        weights = np.hstack([logistic.weights, ridge_weights[:, kept]])
        at_mean = np.concatenate([logistic.intercept, Y.mean(axis=0) @ self.directions_])
        self.codeword_coef_ = weights / scale[:, None]
        self.codeword_intercept_ = at_mean - x.mean @ weights
        self.diagnostics_ = {
            "converged": logistic.converged,
            "directions": len(self.variances_),
            "median_C": float(np.median(logistic.C)),
        }

    def _scores(self, X: Matrix) -> Array:
        codewords = X @ self.codeword_coef_ + self.codeword_intercept_
        logits, codes = np.hsplit(codewords, [len(self.directions_)])
        settings = self.classifier_weight, self.max_sweeps, self.tol
        return decode(logits, codes, self.directions_, self.variances_, *settings)


def _scaled_spectrum(X: Matrix) -> tuple[Array, Spectrum]:
    """Standardise dense features. Mostly-zero ones stay, or rare words would outweigh the rest."""
    if sparse.issparse(X):
        return np.ones(X.shape[1]), decompose(X)
    scale = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    return scale, decompose(X / scale)
