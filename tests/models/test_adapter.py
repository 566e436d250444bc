import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR, LinearSVC
from skmultilearn.ensemble import RakelO
from skmultilearn.problem_transform import BinaryRelevance, ClassifierChain, LabelPowerset
from support import learnable, three_metrics

from bimlc.models.adapter import Adapter, has_held_out_scores

FORESTS = [
    RandomForestClassifier(40, oob_score=True, random_state=0),
    ExtraTreesRegressor(40, bootstrap=True, oob_score=True, random_state=0),
]
OTHERS = [
    LogisticRegression(),
    LinearSVC(),
    Ridge(),
    SVR(),
    GaussianNB(),
    KNeighborsClassifier(),
    make_pipeline(StandardScaler(), LogisticRegression()),
    BinaryRelevance(LinearSVC()),
    ClassifierChain(LogisticRegression()),
    LabelPowerset(LogisticRegression()),
    RakelO(LogisticRegression(), model_count=8, labelset_size=2),
]


@pytest.mark.parametrize("estimator", FORESTS + OTHERS, ids=lambda e: type(e).__name__)
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_foreign_estimators_learn_despite_constant_labels(estimator, container):
    X, Y = learnable(200)
    Y = np.c_[np.zeros(200, int), Y, np.ones(200, int)]
    model = Adapter(estimator).fit(container(X[:150]), Y[:150])
    predicted, scores = model.predict(X[150:]), model.decision_function(container(X[150:]))
    assert (predicted[:, [0, -1]] == [0, 1]).all()
    assert three_metrics(Y[150:, 1:-1], predicted[:, 1:-1])[2] > 0.55
    assert np.mean((scores > 0) == predicted) > 0.9


@pytest.mark.parametrize(
    "estimator",
    [LogisticRegression(C=100), LinearSVC(), make_pipeline(StandardScaler(), LinearSVC())],
    ids=lambda e: type(e).__name__,
)
def test_constant_labels_rank_outside_all_margins(estimator):
    X, Y = learnable(200)
    Y = np.c_[np.zeros(200, int), Y, np.ones(200, int)]
    scores = Adapter(estimator).fit(X[:150], Y[:150]).decision_function(X[150:])
    assert (scores.argmin(axis=1) == 0).all()
    assert (scores.argmax(axis=1) == Y.shape[1] - 1).all()


@pytest.mark.filterwarnings("error::sklearn.exceptions.DataConversionWarning")
@pytest.mark.parametrize(
    "estimator", [*FORESTS, KNeighborsClassifier()], ids=lambda e: type(e).__name__
)
def test_a_single_label_is_learned_as_a_vector_is_and_without_a_warning(estimator):
    X, Y = learnable(200)
    predicted = Adapter(estimator).fit(X[:150], Y[:150, :1]).predict(X[150:])
    expected = clone(estimator).fit(X[:150], Y[:150, 0]).predict(X[150:]) > 0.5
    assert (predicted[:, 0] == expected).all()


class Halves(BaseEstimator):
    """Gives its probabilities through `form`."""

    def __init__(self, form=np.array):
        self.form = form

    def fit(self, X, Y):
        return self

    def predict(self, X):
        return np.tile([0, 1], (len(X), 1))

    def predict_proba(self, X):
        return self.form(np.tile([0.25, 0.75], (len(X), 1)))


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        list,
        pd.DataFrame,
        sparse.csr_array,
        lambda P: [np.c_[1 - p, p] for p in P.T],
        lambda P: [np.c_[1 - p, p].tolist() for p in P.T],
    ],
)
@pytest.mark.parametrize("n_rows", [2, 3])
def test_probabilities_count_in_any_container(form, n_rows):
    model = Adapter(Halves(form)).fit(np.eye(2), np.eye(2, dtype=int))
    assert model.decision_function(np.ones((n_rows, 2))).tolist() == [[-0.25, 0.25]] * n_rows


@pytest.mark.parametrize("error", [AttributeError, NotImplementedError, TypeError])
def test_a_fault_in_predict_proba_is_not_taken_for_its_absence(error):
    def fail(probabilities):
        raise error("mine")

    with pytest.raises(error, match="mine"):
        Adapter(Halves(fail)).fit(np.eye(2), np.eye(2, dtype=int)).decision_function(np.eye(2))


def test_only_wrappers_that_cannot_give_probabilities_lack_scores():
    X, Y = learnable()
    lacking = [type(e).__name__ for e in OTHERS if not Adapter(e).fit(X, Y).has_scores()]
    assert lacking == ["BinaryRelevance", "RakelO"]


@pytest.mark.parametrize("forest", FORESTS, ids=lambda e: type(e).__name__)
@pytest.mark.parametrize("n_labels", [1, 2, 5])
def test_out_of_bag_scores_are_informative_but_not_memorised(forest, n_labels):
    X, Y = learnable(200, n_labels=n_labels)
    assert has_held_out_scores(forest)
    assert 0.7 < np.mean((Adapter(forest).fit(X, Y).held_out_scores() > 0) == Y) < 0.97
    assert not any(map(has_held_out_scores, OTHERS))


def test_many_labels_of_a_narrow_type_score_as_wide_ones_do():
    X, Y = learnable(n_labels=140)
    narrow, wide = (Adapter(LinearSVC()).fit(X, Y.astype(kind)) for kind in (np.int8, np.int64))
    np.testing.assert_allclose(narrow.decision_function(X), wide.decision_function(X), atol=1e-3)
