import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors
from support import learnable, three_metrics

from bimlc import MLkNNClassifier


def test_matches_a_literal_transcription():
    (X, Y), k = learnable(60), 4
    neighbours = NearestNeighbors(n_neighbors=k).fit(X)
    counts = Y[neighbours.kneighbors(return_distance=False)].sum(axis=1)
    new_counts = Y[neighbours.kneighbors(X + 0.2, return_distance=False)].sum(axis=1)
    scores = MLkNNClassifier(k).fit(X, Y).decision_function(X + 0.2)
    for (row, label), count in np.ndenumerate(new_counts):
        joint = []
        for value in (0, 1):
            own = counts[Y[:, label] == value, label]
            joint.append((1 + len(own)) / 62 * (1 + np.sum(own == count)) / (k + 1 + len(own)))
        assert scores[row, label] == pytest.approx(np.log(joint[1] / joint[0]))


def test_beats_the_label_frequencies_on_yeast(yeast_standard):
    X, Y, X_test, Y_test = yeast_standard
    loss = three_metrics(Y_test, MLkNNClassifier().fit(X, Y).predict(X_test))[0]
    assert loss < np.mean((Y.mean(axis=0) > 0.5) != Y_test) - 0.03
