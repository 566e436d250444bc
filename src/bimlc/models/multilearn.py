"""scikit-multilearn's label powerset and RAkEL, trained by it, but with scores at NumPy's speed."""

import random
from math import comb
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from skmultilearn import ensemble, problem_transform

from bimlc.models.arrays import Array, Matrix

_LABELS_A_MODEL = 3


class LabelPowerset(problem_transform.LabelPowerset):
    """One class for each label set. A label's probability is the sum over the sets that have it."""

    def predict_proba(self, X: Matrix) -> Array:
        return self.classifier.predict_proba(self._ensure_input_format(X)) @ _label_sets(self)


class Rakel(ensemble.RakelO):
    """RAkEL with twice as many models as labels, each on three labels. Scores are vote shares."""

    def __init__(self, classifier: Any = None, random_state: int = 0) -> None:
        super().__init__(classifier, base_classifier_require_dense=[False, False])
        self.classifier, self.random_state = classifier, random_state
        self.copyable_attrs = ["classifier", "random_state"]

    def fit(self, X: Matrix, Y: Array) -> Self:
        size = min(_LABELS_A_MODEL, Y.shape[1])
        # It draws one model more than it is asked for, and for ever if there are too few sets.
        count = min(2 * Y.shape[1], comb(Y.shape[1], size)) - 1
        voting = ensemble.RakelO(clone(self.classifier), count, size, [False, False])
        random.seed(self.random_state)  # it draws from the global generator
        self.voting_ = voting.fit(X, Y)
        return self

    def decision_function(self, X: Matrix) -> Array:
        partition = self.voting_.partition_
        votes = np.zeros((X.shape[0], partition.max() + 1))
        for labels, model in zip(partition, self.voting_.classifiers_, strict=True):
            votes[:, labels] += _label_sets(model)[model.classifier.predict(X)]
        return votes / np.bincount(partition.ravel()) - 0.5

    def predict(self, X: Matrix) -> Array:
        return (self.decision_function(X) > 0).astype(np.int8)


def _label_sets(model: problem_transform.LabelPowerset) -> Array:
    """0/1, of shape (n_classes, n_labels)."""
    sets = np.zeros((len(model.reverse_combinations_), model._label_count))
    for row, labels in zip(sets, model.reverse_combinations_, strict=True):
        row[labels] = 1
    return sets
