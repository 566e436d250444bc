from itertools import product

import numpy as np
import pytest
from scipy.special import expit, logit, logsumexp, xlogy
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict
from support import learnable

from bimlc import CCAOutputCodeClassifier
from bimlc.models.moc_cca.logistic import fit_logistic
from bimlc.models.moc_cca.mean_field import decode
from bimlc.models.moc_cca.spectrum import canonical_directions, decompose, ridge_by_leave_one_out


def marginals(s, m, V, variances, weight=1.0, sweeps=1000):
    return expit(decode(s[None], m[None], V, variances, weight, sweeps, tol=1e-13))[0]


def random_decoding(seed, n_labels=5, n_codes=3):
    rng = np.random.default_rng(seed)
    s, m = rng.normal(size=n_labels), rng.normal(size=n_codes)
    V, variances = rng.normal(size=(n_labels, n_codes)), rng.uniform(0.5, 2, n_codes)
    vectors = np.array(list(product([0, 1], repeat=n_labels)))
    log_p = -((vectors @ V - m) ** 2 / (2 * variances)).sum(axis=1) + 0.7 * vectors @ s
    return (s, m, V, variances, 0.7), vectors, log_p


def test_decoding_by_hand():
    problem = logit(np.array([0.6, 0.45])), np.ones(1), np.ones((2, 1)), np.array([0.25])
    assert marginals(*problem, sweeps=1) == pytest.approx([0.64690564, 0.31253526])
    assert marginals(*problem) == pytest.approx([0.84987733, 0.16795645])


@pytest.mark.parametrize("seed", range(5))
def test_a_sweep_matches_enumeration(seed):
    problem, vectors, log_p = random_decoding(seed)
    mu = expit(problem[0])
    for j in range(5):
        others = np.delete(np.where(vectors, mu, 1 - mu), j, axis=1).prod(axis=1)
        mu[j] = expit(np.sum(others * log_p * (2 * vectors[:, j] - 1)))
    np.testing.assert_allclose(marginals(*problem, sweeps=1), mu)


@pytest.mark.parametrize("seed", range(5))
def test_the_free_energy_falls_toward_its_bound(seed):
    problem, vectors, log_p = random_decoding(seed)
    energies = []
    for sweeps in range(1, 8):
        mu = marginals(*problem, sweeps=sweeps)
        q = np.where(vectors, mu, 1 - mu).prod(axis=1)
        energies.append(np.sum(xlogy(q, q) - q * log_p))
    assert (np.diff(energies) <= 1e-12).all()
    assert energies[-1] >= -logsumexp(log_p)


def test_limits_of_decoding():
    (s, m, V, variances, weight), _, _ = random_decoding(0)
    assert marginals(s, m[:0], V[:, :0], variances[:0], weight) == pytest.approx(expit(weight * s))
    c = np.array([2, -3, 0.5])
    scaled = marginals(s, c * m, c * V, c**2 * variances)
    assert scaled == pytest.approx(marginals(s, m, V, variances))
    exact = expit(s[:3] + (m - 0.5) / variances)
    assert marginals(s[:3], m, np.eye(3), variances) == pytest.approx(exact)


def test_canonical_codes_are_white_and_as_predictable_as_claimed():
    X, Y = learnable()
    V, correlations = canonical_directions(decompose(X), decompose(Y.astype(float)), kappa=0)
    codes = Y @ V
    np.testing.assert_allclose(np.cov(codes.T, bias=True), np.eye(5), atol=1e-10)
    fitted = LinearRegression().fit(X, codes).predict(X)
    assert [
        np.corrcoef(a, b)[0, 1] for a, b in zip(codes.T, fitted.T, strict=True)
    ] == pytest.approx(correlations)


@pytest.mark.parametrize("shape", [(25, 6), (12, 30)])
def test_leave_one_out_equals_explicit_refits(shape):
    X, Y = learnable(*shape)
    weights, variances = ridge_by_leave_one_out(decompose(X), Y, alpha=2.0)
    held_out = cross_val_predict(Ridge(2.0), X, Y, cv=LeaveOneOut())
    np.testing.assert_allclose(variances, np.mean((held_out - Y) ** 2, axis=0))
    np.testing.assert_allclose(weights, Ridge(2.0).fit(X, Y).coef_.T, atol=1e-10)


def test_logistic_models_and_their_penalties_match_scikit_learn():
    X, Y = learnable(n_labels=2)
    ours = fit_logistic(decompose(X), Y, C=None, seed=3)
    Cs, folds = 10 ** np.arange(-3, 2.25, 0.5), KFold(5, shuffle=True, random_state=3)
    for y, weights, chosen in zip(Y.T, ours.weights.T, ours.C, strict=True):
        models = [LogisticRegression(C=C, tol=1e-10, solver="newton-cholesky") for C in Cs]
        logits = [cross_val_predict(m, X, y, cv=folds, method="decision_function") for m in models]
        best = np.argmin([np.sum(np.logaddexp(0, s) - y * s) for s in logits])
        assert chosen == Cs[best]
        np.testing.assert_allclose(weights, models[best].fit(X, y).coef_[0], atol=1e-5)


def test_a_constant_label_gets_its_smoothed_rate():
    X, Y = learnable(9)
    scores = CCAOutputCodeClassifier().fit(X, np.c_[Y, np.zeros(9)]).decision_function(X)
    assert expit(scores[:, -1]) == pytest.approx(0.5 / 10)


@pytest.mark.parametrize(
    ("d", "weight", "wrong_cells", "right_rows", "first_row"),
    [
        (0, 1, 251, 48, [0.068868, 0.104854, 0.542600, 0.774097, 0.638705, 0.146930]),
        (6, 0.25, 265, 65, [0.008603, 0.010982, 0.813496, 0.897732, 0.871467, 0.011369]),
        (6, 1, 259, 61, [0.000991, 0.001692, 0.838276, 0.960907, 0.922579, 0.002469]),
        (6, 4, 256, 55, [0.000000, 0.000002, 0.896501, 0.999082, 0.985656, 0.000009]),
    ],
)
def test_reference_values_on_emotions(
    emotions_standard, d, weight, wrong_cells, right_rows, first_row
):
    X, Y, X_test, Y_test = emotions_standard
    model = CCAOutputCodeClassifier(
        d, weight, C=0.1, alpha=100, kappa=0, tol=1e-10, max_sweeps=9999
    )
    wrong = model.fit(X, Y).predict(X_test) != Y_test
    assert (wrong.sum(), (~wrong.any(axis=1)).sum()) == (wrong_cells, right_rows)
    assert expit(model.decision_function(X_test)[0]) == pytest.approx(first_row, abs=2e-6)
    correlations = [0.848723, 0.674451, 0.552522, 0.519985, 0.456332, 0.408713]
    variances = [0.394542, 0.763437, 0.927246, 1.016328, 1.032448, 1.076998]
    assert model.correlations_ == pytest.approx(correlations[:d], abs=1e-6)
    assert model.variances_ == pytest.approx(variances[:d], abs=1e-6)
