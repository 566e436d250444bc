import numpy as np
import pytest
from sklearn import metrics
from support import three_metrics

from bimlc.evaluation.metrics import score_predictions, score_rankings, score_rows


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_scikit_learn_also_under_ties_and_empty_rows(seed):
    rng = np.random.default_rng(seed)
    shape = 25, rng.integers(2, 9)
    Y = (rng.random(shape) < rng.random((25, 1))).astype(int)
    scores = rng.normal(size=shape).round(seed % 3)
    predicted = (scores > 0).astype(int)
    assert list(score_predictions(Y, predicted).values()) == pytest.approx(
        three_metrics(Y, predicted)
    )
    assert score_rows(Y, predicted) == pytest.approx(
        {
            "subset_accuracy": metrics.accuracy_score(Y, predicted),
            "example_f1": metrics.f1_score(Y, predicted, average="samples", zero_division=0),
        }
    )
    ranked = score_rankings(Y, scores)
    assert ranked["ranking_loss"] == pytest.approx(metrics.label_ranking_loss(Y, scores))
    precision = metrics.label_ranking_average_precision_score(Y, scores)
    assert ranked["ranking_average_precision"] == pytest.approx(precision)


def test_precision_at_k_gives_no_credit_for_a_tie():
    Y = np.array([[1, 0, 1, 0], [1, 0, 0, 0]])
    ranked = score_rankings(Y, np.array([[0.9, 0.5, 0.2, 0.1], [0.0, 0.0, 0.0, 0.0]]))
    assert [ranked[f"precision_at_{k}"] for k in (1, 3, 5)] == [1 / 2, 2 / 6, 3 / 10]


def test_one_label_is_not_taken_for_two_classes():
    Y, predicted = np.array([[1], [0], [0], [0]]), np.array([[1], [1], [0], [0]])
    assert score_predictions(Y, predicted)["micro_f1"] == 2 / 3
