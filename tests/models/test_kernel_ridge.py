import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from support import learnable

from bimlc import KernelRidgeClassifier
from bimlc.models.kernel_ridge import fit_on_landmarks

X, Y = learnable(50)
MEAN = Y.mean(axis=0)


@pytest.mark.parametrize("alpha", [0.001, 0.5])
def test_matches_scikit_learn_and_real_leaving_out(alpha):
    model = KernelRidgeClassifier(alpha, gamma_scale=2).fit(X, Y)
    oracle = KernelRidge(alpha, kernel="rbf", gamma=2 / X.var(axis=0).sum()).fit(X, Y - MEAN)
    expected = oracle.predict(X + 0.3) + MEAN - 0.5
    np.testing.assert_allclose(model.decision_function(X + 0.3), expected, atol=1e-5)
    left_out = cross_val_predict(oracle, X, Y - MEAN, cv=LeaveOneOut()) + MEAN - 0.5
    np.testing.assert_allclose(model.held_out_scores(), left_out, atol=1e-5)


def test_landmarks_match_ridge_on_nystroem_features():
    model, left_out = fit_on_landmarks(X, Y, X[:15], gamma=0.2, alpha=0.5)
    features = Nystroem(gamma=0.2, n_components=15).fit(X[:15]).transform(X)
    oracle = Ridge(0.5, fit_intercept=False).fit(features, Y - MEAN)
    np.testing.assert_allclose(model.predict(X), oracle.predict(features) + MEAN, atol=1e-3)
    expected = cross_val_predict(oracle, features, Y - MEAN, cv=LeaveOneOut()) + MEAN
    np.testing.assert_allclose(left_out, expected, atol=1e-3)
