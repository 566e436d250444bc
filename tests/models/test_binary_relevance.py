import numpy as np
import pytest
from sklearn.svm import LinearSVC
from skmultilearn.problem_transform import BinaryRelevance
from support import learnable, three_metrics

from bimlc import BinaryRelevanceClassifier


@pytest.mark.parametrize("C", [0.1, 1, 10])
@pytest.mark.parametrize("name", ["yeast", "medical"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_matches_scikit_multilearn(public, name, C):
    data = public(name)
    X, X_test = data.X[:600], data.X[600:]
    Y = data.Y[:600, data.Y[:600].any(axis=0)]
    svm = LinearSVC(C=C, loss="hinge", max_iter=20_000, random_state=0)
    dense = [part.toarray() if name == "medical" else part for part in (X, X_test)]
    theirs = BinaryRelevance(svm, require_dense=[True, True]).fit(dense[0], Y)
    ours = BinaryRelevanceClassifier(C).fit(X, Y)

    expected = theirs.predict(dense[1]).toarray()
    assert expected.any()
    assert (ours.predict(X_test) == expected).mean() > 0.998
    objective = 0
    for model, y in zip(theirs.classifiers_, Y.T, strict=True):
        hinge = np.maximum(0, 1 - (2 * y - 1) * model.decision_function(dense[0]))
        objective += (np.sum(model.coef_**2) + model.intercept_[0] ** 2) / 2 + C * hinge.sum()
    assert ours.diagnostics_["objective"] == pytest.approx(objective, rel=0.02)


def test_the_duality_gap_closes_with_the_tolerance():
    fits = [BinaryRelevanceClassifier(tol=tol).fit(*learnable(200)) for tol in (1, 0.1, 1e-4)]
    loose, usual, tight = (fit.diagnostics_["duality_gap"] for fit in fits)
    assert loose > usual > tight > -1e-6
    assert tight < 1e-4


def test_an_unfinished_fit_says_so():
    assert (
        not BinaryRelevanceClassifier(100, max_iter=2).fit(*learnable()).diagnostics_["converged"]
    )


def test_reference_scores(yeast_standard, emotions_min_max):
    for (X, Y, X_test, Y_test), expected in (
        (yeast_standard, [0.199, 0.323, 0.631]),
        (emotions_min_max, [0.215, 0.585, 0.629]),
    ):
        predicted = BinaryRelevanceClassifier().fit(X, Y).predict(X_test)
        assert three_metrics(Y_test, predicted) == pytest.approx(expected, abs=0.004)


def test_a_large_penalty_leaves_a_small_gap_on_text(public):
    data = public("delicious")
    X, Y = data.X[:3200], data.Y[:3200, ::100]
    diagnostics = BinaryRelevanceClassifier(100).fit(X, Y).diagnostics_
    assert 0 < diagnostics["duality_gap"] < 0.05  # plain coordinate descent leaves about 0.3
