"""CI runs these on the newest scikit-learn too, which spells the penalty otherwise."""

import numpy as np
import pytest
from scipy import optimize, sparse
from support import learnable

from bimlc.evaluation.estimators import build_estimator
from bimlc.models.adapter import Adapter
from bimlc.models.logistic import PenalisedInterceptLogistic
from bimlc.studies.config.loading import load_config


def liblinear_scores(X, y, C):
    ones, signs = np.c_[X, np.ones(len(X))], 2 * y - 1

    def objective(w):
        return w @ w / 2 + C * np.logaddexp(0, -signs * (ones @ w)).sum()

    return ones @ optimize.minimize(objective, np.zeros(ones.shape[1])).x


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_it_minimises_liblinears_objective(container):
    X, Y = learnable()
    scores = Adapter(PenalisedInterceptLogistic(0.3)).fit(container(X), Y).decision_function(X)
    np.testing.assert_allclose(scores[:, 2], liblinear_scores(X, Y[:, 2], 0.3), atol=1e-3)


@pytest.mark.filterwarnings("error::FutureWarning")
@pytest.mark.parametrize(("name", "parameter"), [("logistic", "C"), ("chain", "classifier__C")])
def test_the_shipped_methods_mean_the_same_in_any_version(name, parameter):
    (X, Y), method = learnable(), load_config({}).methods[name]
    estimator = build_estimator(method.estimator, method.params | {parameter: 0.3}, seed=0)
    scores = Adapter(estimator).fit(X, Y).decision_function(X)[:, 0]
    expected = liblinear_scores(X, Y[:, 0], 0.3)
    if name == "chain":  # its scores are probabilities, less ½
        expected = 1 / (1 + np.exp(-expected)) - 0.5
    np.testing.assert_allclose(scores, expected, atol=2e-3)
