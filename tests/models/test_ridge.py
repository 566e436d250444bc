import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from support import learnable

from bimlc.evaluation import tf_idf
from bimlc.models import ridge


@pytest.mark.parametrize("shape", [(60, 10), (10, 60)])
@pytest.mark.parametrize("centre", [True, False])
@pytest.mark.parametrize("route", ["dense", "sparse", "iterative"])
def test_every_route_matches_scikit_learn(shape, centre, route, monkeypatch):
    X, Y = learnable(*shape, density=0.5)
    if route == "iterative":
        monkeypatch.setattr(ridge, "_LARGEST_FACTOR", 0)
    mean = X.mean(axis=0) * centre
    solve = ridge.ridge_solver(X if route == "dense" else sparse.csr_array(X), 0.3, mean)
    expected = Ridge(0.3, fit_intercept=centre).fit(X, Y).coef_.T
    np.testing.assert_allclose(solve((X - mean).T @ Y), expected, atol=1e-6)


def test_the_two_blocks_of_a_text_column_and_an_intercept_are_few_enough_to_factor():
    assert 2 * tf_idf._MOST_TERMS + 1 <= ridge._LARGEST_FACTOR
