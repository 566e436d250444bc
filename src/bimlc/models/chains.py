"""An ensemble of classifier chains (Read, Pfahringer, Holmes & Frank 2011)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit
from sklearn.utils import check_random_state

from bimlc.models.arrays import Array, Matrix, append_columns, append_ones, dense
from bimlc.models.base import MultiLabelClassifier, TrainingSet
from bimlc.models.newton import Design, base_rates, newton
from bimlc.models.parameters import COUNT, POSITIVE, Rule

_FORBIDDING_PENALTY = 1e15
_TOLERANCE = 1e-4


@dataclass
class Chain:
    """Label j has the log-odds x·coefⱼ + Σₖ yₖ linksₖⱼ + interceptⱼ, over the k before it."""

    order: Array
    coef: Array
    links: Array
    intercept: Array

    def probabilities(self, X: Matrix) -> Array:
        logits = X @ self.coef + self.intercept
        for label in self.order:
            logits[logits[:, label] > 0] += self.links[label]
        return expit(logits)


def fit_chain(X: Matrix, Y: Array, order: Array, C: float) -> Chain:
    """Training uses the true earlier labels, so all the links can be fitted at once."""
    design, Y = append_ones(append_columns(X, Y)).astype(np.float32), Y.astype(np.float32)
    n_features, place = X.shape[1], np.argsort(order)
    is_earlier = place[:, None] < place
    penalty = np.full((design.shape[1], Y.shape[1]), 1 / C, np.float32)
    penalty[n_features:-1][~is_earlier] = _FORBIDDING_PENALTY
    penalty[-1] = 0
    weights, _ = newton(Design.of(design), Y, penalty, base_rates(design, Y), _TOLERANCE)
    return Chain(order, weights[:n_features], weights[n_features:-1] * is_earlier, weights[-1])


class ChainEnsembleClassifier(MultiLabelClassifier):
    """The mean probability of logistic chains, each in a random order on a bootstrap sample.

    Parameters
    ----------
    C : weight of the log-loss against the squared weights.
    n_chains : how many chains.
    """

    _rules: ClassVar[dict[str, Rule]] = {"C": POSITIVE, "n_chains": COUNT}

    def __init__(self, C: float = 1.0, *, n_chains: int = 10, random_state: Any = 0) -> None:
        self.C = C
        self.n_chains = n_chains
        self.random_state = random_state

    def _fit(self, data: TrainingSet) -> None:
        rng, Y = check_random_state(self.random_state), dense(data.Y)
        self.chains_ = []
        for _ in range(self.n_chains):
            rows, order = rng.randint(len(Y), size=len(Y)), rng.permutation(Y.shape[1])
            self.chains_.append(fit_chain(data.X[rows], Y[rows], order, self.C))

    def _scores(self, X: Matrix) -> Array:
        return np.mean([chain.probabilities(X) for chain in self.chains_], axis=0) - 0.5
