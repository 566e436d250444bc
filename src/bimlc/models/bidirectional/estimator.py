"""The bi-directional model as a scikit-learn estimator."""

from typing import Any, ClassVar

import numpy as np
from scipy.special import expit
from sklearn.base import TransformerMixin

from bimlc.models.arrays import Array, Matrix, best_storage
from bimlc.models.base import MultiLabelClassifier, TrainingSet, draw_seed
from bimlc.models.bidirectional.alternating import solve_alternating
from bimlc.models.bidirectional.lbfgs import solve_lbfgs
from bimlc.models.bidirectional.objective import Objective, Problem
from bimlc.models.parameters import COUNT, COUNT_OR_ZERO, NON_NEGATIVE, POSITIVE, Rule, one_of
from bimlc.models.threads import without_blas_threads

_SOLVERS = {"lbfgs": solve_lbfgs, "alternating": solve_alternating}
_FLOAT32_UP_TO = 100  # larger features leave too few of float32's digits for α


class BiDirectionalClassifier(TransformerMixin, MultiLabelClassifier):
    """Li & Guo's model: labels are decoded from a feature code S and a predicted label code Z.

    Parameters
    ----------
    n_feature_codes : m, the width of S. 0 gives the paper's "Z" model.
    n_label_codes : n, the width of Z. 0 gives the paper's "S" model.
    eta : η, the weight of decoding the labels.
    rho : ρ, the weight of decoding the features. 0 gives the model "without g".
    alpha : the penalty on every weight matrix; the decoders' is scaled by η and ρ.
    activation : "sigmoid", or "linear" for the model "without σ".
    init_scale : a factor on the initial weights. At 1, the pre-activations have variance 1.
    solver : "lbfgs", or "alternating" for the paper's Algorithm 1.
    max_iter : most iterations, or rounds of Algorithm 1.
    tol : stop once an iteration lowers the objective by less than this share.
    random_state : seeds the initial weights.

    Attributes
    ----------
    objective_history_ : array of shape (n_iter_,), Eq. (7) after each iteration.
    diagnostics_ : convergence, the iterations and the final objective.
    """

    _rules: ClassVar[dict[str, Rule]] = {
        "n_feature_codes": COUNT_OR_ZERO,
        "n_label_codes": COUNT_OR_ZERO,
        "eta": POSITIVE,
        "rho": NON_NEGATIVE,
        "alpha": POSITIVE,
        "activation": one_of("sigmoid", "linear"),
        "init_scale": POSITIVE,
        "solver": one_of(*_SOLVERS),
        "max_iter": COUNT,
        "tol": NON_NEGATIVE,
    }
    init_scale = 1.0  # for models that were saved without it

    def __init__(
        self,
        n_feature_codes: int = 50,
        n_label_codes: int = 20,
        *,
        eta: float = 1.0,
        rho: float = 1.0,
        alpha: float = 0.05,
        activation: str = "sigmoid",
        init_scale: float = 1.0,
        solver: str = "lbfgs",
        max_iter: int = 50,
        tol: float = 1e-5,
        random_state: Any = 0,
    ) -> None:
        self.n_feature_codes = n_feature_codes
        self.n_label_codes = n_label_codes
        self.eta = eta
        self.rho = rho
        self.alpha = alpha
        self.activation = activation
        self.init_scale = init_scale
        self.solver = solver
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def transform(self, X: Matrix) -> Array:
        """The codes [S, Ẑ], of shape (n_samples, n_feature_codes + n_label_codes)."""
        return self._in_batches(self._codes, X)

    def _fit(self, data: TrainingSet) -> None:
        m, n = self.n_feature_codes, self.n_label_codes
        if m + n == 0:
            raise ValueError("n_feature_codes and n_label_codes cannot both be 0.")
        used, problem = data.once((Problem, self.alpha), lambda: _prepare(data, self.alpha))
        sigmoid = self.activation == "sigmoid"
        objective = Objective(problem, m, n, float(self.eta), float(self.rho), sigmoid)
        start = objective.random_start(np.random.default_rng(draw_seed(self.random_state)))
        start *= self.init_scale
        with without_blas_threads():
            solution = _SOLVERS[self.solver](objective, start, self.max_iter, self.tol)
            objective.encode(solution.point)
            A_t, _, omega, code_mean, _ = objective.solve_decoders()

        W_x, _, bias = objective.split(solution.point)
        self.code_coef_ = np.zeros((data.X.shape[1], m + n))
        self.code_coef_[used] = np.hstack([W_x, omega])
        self.code_intercept_ = np.concatenate([bias[:m], code_mean[m:] - problem.x_mean @ omega])
        self.n_sigmoid_codes_ = m if sigmoid else 0
        self.decoder_coef_ = A_t.T.astype(np.float64, order="C")
        self.decoder_intercept_ = problem.y_mean - code_mean @ self.decoder_coef_

        self.objective_history_ = np.array(solution.history[1:])
        self.n_iter_ = len(self.objective_history_)
        self.diagnostics_ = {
            "converged": solution.converged,
            "iterations": self.n_iter_,
            "objective": solution.history[-1],
            "last_decrease": 1 - solution.history[-1] / (solution.history[-2] or 1),
        }

    def _codes(self, X: Matrix) -> Array:
        codes = X @ self.code_coef_ + self.code_intercept_
        squashed = codes[:, : self.n_sigmoid_codes_]
        expit(squashed, out=squashed)
        return codes

    def _scores(self, X: Matrix) -> Array:
        return self._codes(X) @ self.decoder_coef_ + (self.decoder_intercept_ - 0.5)


def _prepare(data: TrainingSet, alpha: float) -> tuple[Array, Problem]:
    """The features that ever occur, and the problem on them: the others' best weights are 0."""
    magnitude = abs(data.X)
    used = np.flatnonzero(magnitude.sum(axis=0)) if magnitude.max() else np.array([0])
    dtype = np.float32 if magnitude.max() <= _FLOAT32_UP_TO else np.float64
    X = data.X if len(used) == data.X.shape[1] else best_storage(data.X[:, used])
    return used, Problem(X, data.Y, alpha, dtype)
