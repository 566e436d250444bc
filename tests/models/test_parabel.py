import numpy as np
import omikuji
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from support import learnable, tagged_rows
from threadpoolctl import threadpool_limits

from bimlc.models import threads
from bimlc.models.parabel import OmikujiClassifier
from bimlc.models.top_labels import listed_cells


def test_its_defaults_are_omikujis():
    theirs, ours = omikuji.Model.default_hyper_param(), OmikujiClassifier()
    assert (ours.n_trees, ours.C) == (theirs.n_trees, theirs.linear_c)
    assert ours.beam_size == omikuji.Model.predict.__defaults__[0]


def test_it_scores_as_omikuji_does_on_a_file_of_scikit_learns(tmp_path, monkeypatch):
    # Its SVMs take the rows in a random order, so two fits agree only if they run to the optimum.
    exact = omikuji.Model.default_hyper_param()
    exact.linear_eps, exact.linear_max_iter, exact.linear_weight_threshold = 1e-5, 1000, 0
    monkeypatch.setattr(omikuji.Model, "default_hyper_param", lambda: exact)
    X, Y = tagged_rows(300, 30)  # too few labels for a tree, whose clusters would be random
    file = tmp_path / "rows.txt"
    dump_svmlight_file(X.toarray(), Y.toarray(), str(file), multilabel=True)
    file.write_text(f"300 {X.shape[1]} 30\n{file.read_text()}")
    trees, expected = omikuji.Model.train_on_data(str(file), n_threads=1), np.zeros((20, 30))
    for row in range(20):
        features = zip(X[[row]].indices, X[[row]].data, strict=True)
        for label, score in trees.predict(features, top_k=30):
            expected[row, label] = score
    found = OmikujiClassifier().fit(X * 7, Y).decision_function(X[:20] * 3) + 0.5
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_it_learns_many_labels_in_silence(capfd):
    X, Y = tagged_rows(1200, 300)
    top = OmikujiClassifier().fit(X[:1000], Y[:1000]).top_labels(X[1000:])
    assert listed_cells(Y[1000:], top.labels[:, :1]).mean() > 3 * Y.mean(axis=0).max()
    print("said")
    assert tuple(capfd.readouterr()) == ("said\n", "")


def test_it_takes_the_threads_of_blas(monkeypatch):
    asked, train = [], omikuji.Model.train_on_data
    monkeypatch.setattr(omikuji.Model, "train_on_data", lambda *a: asked.append(a[2]) or train(*a))
    for limit in (1, 2):
        with threadpool_limits(limit, "blas"):
            OmikujiClassifier().fit(*learnable())
            assert asked[-1] == threads.n_threads() <= limit


def _awkward_problems():
    X, Y = tagged_rows(400, 250)
    every_other = sparse.diags_array(np.arange(400) % 2.0)
    return {
        "rows without labels": (X, every_other @ Y),
        "rows without features": (every_other @ X, Y),
        "rows without either": (every_other @ X, every_other @ Y),
        "no feature at all": (0 * X, Y),
        "no label at all": (X, 0 * Y),
        "few labels that occur": (X, Y * (np.arange(250) % 50 == 1)),
        "one label": (X, Y[:, :1]),
        "dense and negative": learnable(),
    }


@pytest.mark.parametrize("problem", _awkward_problems())
def test_awkward_problems(problem):
    X, Y = _awkward_problems()[problem]
    top = OmikujiClassifier(1).fit(X, Y).top_labels(X[:20])
    assert top.labels.shape == (20, min(Y.shape[1], 100))
    assert np.diff(np.sort(top.labels)).all()
    assert (np.abs(top.scores) <= 0.5).all()
    assert (top.scores[Y.sum(axis=0)[top.labels] == 0] == -0.5).all()
