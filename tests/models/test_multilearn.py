import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from skmultilearn import problem_transform
from support import learnable

from bimlc.models.adapter import Adapter
from bimlc.models.multilearn import LabelPowerset, Rakel


def test_label_powerset_gives_the_librarys_probabilities():
    X, Y = learnable()
    ours = LabelPowerset(LogisticRegression()).fit(X, Y).predict_proba(X)
    theirs = problem_transform.LabelPowerset(LogisticRegression()).fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(ours, theirs.toarray())


@pytest.mark.parametrize("n_labels", [2, 3, 4, 8])
def test_rakel_votes_as_the_library_does_and_is_seeded(n_labels):
    X, Y = learnable(n_labels=n_labels)
    first, second = (Adapter(Rakel(LogisticRegression())).fit(X, Y) for _ in range(2))
    theirs = first.estimator_.voting_.predict(sparse.csr_matrix(X)).toarray()
    np.testing.assert_array_equal(first.predict(X), theirs)
    np.testing.assert_array_equal(first.decision_function(X), second.decision_function(X))
