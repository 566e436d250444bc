"""The baselines of the standard benchmark, against literal versions of them."""

import numpy as np
import pytest
from lightgbm import LGBMClassifier
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.metrics import log_loss
from sklearn.multioutput import ClassifierChain
from sklearn.preprocessing import StandardScaler
from support import hidden, learnable

from bimlc import KernelRidgeClassifier
from bimlc.models import boosted_trees, network
from bimlc.models.arrays import dense
from bimlc.models.chains import ChainEnsembleClassifier, ChainFitter
from bimlc.models.label_matrix import LabelMatrix
from bimlc.models.lift import LIFTClassifier, fit_label, sparse_kmeans
from bimlc.models.logistic import logistic_regression


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_a_chain_is_scikit_learns(container, monkeypatch):
    monkeypatch.setattr("bimlc.models.chains._TOLERANCE", 1e-7)
    monkeypatch.setattr("bimlc.models.newton._BATCH_LABELS", 2)
    (X, Y), order = learnable(300), np.array([3, 0, 4, 2, 1])
    theirs = ClassifierChain(logistic_regression(2, tol=1e-9), order=order).fit(X[:200], Y[:200])
    ours = ChainFitter(container(X[:200]), Y[:200], C=2).fit(order)
    np.testing.assert_allclose(
        ours.probabilities(X[200:]), theirs.predict_proba(X[200:]), atol=2e-3
    )


def test_a_soft_chain_passes_on_probabilities_through_scaled_links(monkeypatch):
    monkeypatch.setattr("bimlc.models.chains._TOLERANCE", 1e-7)
    X, Y = learnable(300)
    model = ChainEnsembleClassifier(2, n_chains=2, link_scale=0.5, bootstrap=False, soft=True)
    model.fit(X[:200], Y[:200])
    expected = np.zeros((2, 100, 5))
    for chain, found in zip(model.chains_, expected, strict=True):
        for place, label in enumerate(chain.order):
            earlier = chain.order[:place]
            link = logistic_regression(2, tol=1e-9)
            link.fit(np.c_[X[:200], Y[:200, earlier] / 2], Y[:200, label])
            found[:, label] = link.predict_proba(np.c_[X[200:], found[:, earlier] / 2])[:, 1]
    scores = model.decision_function(X[200:])
    np.testing.assert_allclose(scores, expected.mean(axis=0) - 0.5, atol=2e-3)


def test_the_quick_k_means_is_scikit_learns_from_the_same_start():
    X = learnable(300, 40, density=0.3)[0]
    start = X[np.random.RandomState(3).permutation(300)[:6]]
    expected = KMeans(6, init=start, max_iter=20, tol=0).fit(X).cluster_centers_
    np.testing.assert_allclose(sparse_kmeans(sparse.csr_array(X), 6, 3), expected, atol=1e-5)


@pytest.mark.parametrize("shape", [{}, {"n_features": 60, "density": 0.1}], ids=["dense", "sparse"])
def test_lift_is_a_logistic_model_on_distances_to_both_sides_clusters(shape):
    X, Y = learnable(200, **shape)
    model = LIFTClassifier(C=5).fit(X, Y)
    all_centres = map(dense, model.centres_)
    for y, centres, scores in zip(Y.T, all_centres, model.decision_function(X).T, strict=True):
        assert len(centres) == 2 * np.ceil(0.1 * min(y.sum(), 200 - y.sum()))
        for side, own in zip((X[y == 1], X[y == 0]), np.split(centres, 2), strict=True):
            nearest = cdist(side, own).argmin(axis=1)
            means = [side[nearest == k].mean(axis=0) for k in range(len(own))]
            np.testing.assert_allclose(own, means, atol=1e-9)
        features = StandardScaler().fit_transform(cdist(X, centres)) / np.sqrt(len(centres))
        expected = logistic_regression(5, tol=1e-9).fit(features, y).decision_function(features)
        np.testing.assert_allclose(scores, expected, atol=5e-3)


def test_lift_solves_for_equal_distances_with_next_to_no_penalty():
    X, Y = learnable(300)
    y = Y[:, 0] ^ (np.arange(300) % 4 == 0)  # so that no plane separates them
    repeated = np.tile(X + 10, 20)
    weights = fit_label(repeated, y, C=1e12)
    expected = logistic_regression(1e12, tol=1e-9).fit(X, y).decision_function(X)
    np.testing.assert_allclose(repeated @ weights[:-1] + weights[-1], expected, atol=1e-3)


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_the_networks_gradients_are_those_of_its_loss(container):
    (X, Y), rng = learnable(10), np.random.default_rng(0)
    layers = [rng.normal(size=shape) for shape in [(7, 4), 4, (4, 5), 5]]
    kept = 2.0 * rng.integers(2, size=(10, 4))

    def loss(values, which):
        W, b, V, c = (values.reshape(a.shape) if j == which else a for j, a in enumerate(layers))
        logits = (np.clip(X @ W + b, 0, None) * kept) @ V + c
        return np.sum(np.logaddexp(0, logits) - Y * logits)

    passed_back, *others = network.gradients(layers, container(X), LabelMatrix(Y), kept)
    for which, found in enumerate([X.T @ passed_back, *others]):
        expected = approx_fprime(layers[which].ravel(), loss, 1e-7, which)
        np.testing.assert_allclose(found.ravel(), expected, atol=1e-4)


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_a_step_of_the_network_is_adagrads(container):
    rng, shapes = np.random.default_rng(0), [(30, 9), 9, (9, 5), 5]
    X = rng.random((6, 30), np.float32) * (rng.random((6, 30)) < 0.2)
    assert not X.any(axis=0).all()  # a sparse step skips such columns
    layers, squares, found = (
        [rng.random(shape, np.float32) for shape in own]
        for own in (shapes, shapes, [(6, 9), *shapes[1:]])
    )
    slopes = [X.T @ found[0], *found[1:]]
    sums = [old + slope**2 for old, slope in zip(squares, slopes, strict=True)]
    moved = [w - 0.03 * g / np.sqrt(s) for w, g, s in zip(layers, slopes, sums, strict=True)]
    network.descend(layers, squares, container(X), found, np.float32(0.03))
    for ours, expected in zip([*layers, *squares], [*moved, *sums], strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-6)


def test_the_network_stops_early_on_noise():
    X, Y = learnable(200)
    model = network.NetworkClassifier(n_hidden=32).fit(X, np.random.default_rng(0).permutation(Y))
    assert model.diagnostics_["epochs"] < 50


@pytest.fixture
def undrawn(monkeypatch):
    """LightGBM's settings, with all rows and all features for every tree."""
    monkeypatch.setitem(boosted_trees._SETTINGS, "bagging_fraction", 1)
    monkeypatch.setattr(boosted_trees, "_FEATURE_SHARE", 1)
    return boosted_trees._SETTINGS


@pytest.mark.parametrize("max_bin", [63, 7])
@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
def test_sharing_lightgbms_bins_and_copying_its_trees_change_no_score(undrawn, container, max_bin):
    X, Y = learnable(200, density=0.1 if container is sparse.csr_matrix else 1)
    X = container(X)
    model = boosted_trees.BoostedTreesClassifier(n_estimators=10, max_bin=max_bin)
    scores = model.fit(X, Y).decision_function(X)
    alone = LGBMClassifier(n_estimators=10, num_leaves=15, max_bin=max_bin, **undrawn)
    expected = [clone(alone).fit(X, y).predict(X, raw_score=True) for y in Y.T]
    np.testing.assert_allclose(scores.T, expected)


@pytest.mark.parametrize("unknown", [0, 0.3])
def test_each_label_is_boosted_for_its_best_rounds_on_its_known_rows(undrawn, unknown):
    X, Y = learnable(400, n_labels=4)
    X = X.clip(-1, 1).round()  # so that any part of the rows has the same bins
    Y[:, 2], Y[:, 3] = np.random.default_rng(1).integers(2, size=400), np.arange(400) < 9
    Y, known = hidden(Y, unknown)
    model = boosted_trees.BoostedTreesClassifier(n_estimators=200, patience=5)
    scores = model.fit(X, Y, known=known).decision_function(X)
    rounds = np.bincount(model.trees_.labels)
    for label in range(3):
        rows = slice(None) if known is None else known[:, label]
        own, y = X[rows], Y[rows, label]
        is_held = np.isin(np.arange(len(y)), np.argsort(y, kind="stable")[::5])
        alone = LGBMClassifier(n_estimators=200, num_leaves=15, **undrawn)
        stages = clone(alone).fit(own[~is_held], y[~is_held])
        tried = range(1, rounds[label] + 6)
        held = (stages.predict_proba(own[is_held], num_iteration=n) for n in tried)
        assert rounds[label] == 1 + np.argmin([log_loss(y[is_held], found) for found in held])
        alone.set_params(n_estimators=rounds[label]).fit(own, y)
        np.testing.assert_allclose(scores[:, label], alone.predict(X, raw_score=True))
    assert rounds[2] < min(rounds[:2])  # the label of noise
    assert rounds[3] == np.median(rounds[:3])  # too rare to stop on


def test_kernel_ridge_on_all_rows_as_landmarks_is_exact(monkeypatch):
    X, Y = learnable(100)
    exact = KernelRidgeClassifier().fit(X, Y).decision_function(X)
    approximate = KernelRidgeClassifier(max_exact_rows=50)
    np.testing.assert_allclose(approximate.fit(X, Y).decision_function(X), exact, atol=1e-3)
    monkeypatch.setattr("bimlc.models.kernel_ridge._LANDMARKS", 20)
    assert approximate.fit(X, Y).ridge_.anchors.shape == (20, 7)
