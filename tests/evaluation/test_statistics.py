import numpy as np
import pytest
from scipy import stats

from bimlc.evaluation import statistics


def test_the_corrected_t_test_widens_scipys_by_the_known_factor():
    differences = np.array([0.3, 0.1, 0.4, -0.1, 0.2])
    plain = stats.ttest_1samp(differences, 0)
    corrected = statistics.paired_difference(differences, np.zeros(5), test_share=0.2)
    # √((1/5 + 1/4)/(1/5)) = 1.5
    assert corrected.high - 0.18 == pytest.approx(1.5 * (plain.confidence_interval().high - 0.18))
    assert corrected.p_value == pytest.approx(2 * stats.t.sf(plain.statistic / 1.5, 4))


def test_equal_scores_and_a_single_split_decide_nothing():
    assert statistics.paired_difference(np.ones(5), np.ones(5), 0.2) == (0, 0, 0, 1)
    assert statistics.paired_difference(np.ones(1), np.zeros(1), 0.2) == (1, -np.inf, np.inf, 1)


def test_holm():
    assert statistics.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert statistics.holm([0.6, 0.9]) == [1, 1]


def test_ties_share_a_rank_and_a_missing_result_comes_last():
    assert statistics.ranks(np.array([[np.nan, 0.2, 0.7, 0.7]])).tolist() == [[4, 3, 1.5, 1.5]]


@pytest.mark.parametrize("seed", range(5))
def test_ranks_and_friedmans_test_agree_with_scipy_under_ties(seed):
    merits = np.random.default_rng(seed).integers(0, 4, (9, 5)).astype(float)
    ranked = statistics.ranks(merits)
    assert (ranked == stats.rankdata(-merits, axis=1)).all()
    expected = stats.friedmanchisquare(*merits.T).pvalue
    assert statistics.friedman_p_value(ranked) == pytest.approx(expected)


def test_rank_tests_on_a_unanimous_order():
    ranked = np.tile([1.0, 2, 3], (8, 1))
    assert statistics.friedman_p_value(ranked) == pytest.approx(np.exp(-8))  # χ² = 16, 2 degrees


def test_the_critical_differences_are_demsars():
    """His example of 4 methods on 14 data sets, where q is 2.569 and 2.394."""
    error = np.sqrt(4 * 5 / (6 * 14))
    assert statistics.nemenyi_difference(14, 4) == pytest.approx(2.569 * error, abs=1e-3)
    assert statistics.bonferroni_dunn_difference(14, 4) == pytest.approx(2.394 * error, abs=1e-3)


def test_the_signed_rank_test_is_exact_and_leaves_ties_out():
    assert statistics.signed_rank_p_value(np.arange(1, 11) / 100) == 2 / 2**10
    assert statistics.signed_rank_p_value(np.array([0, 0, 0.1, 0.2, 0.3])) == 2 / 2**3
    assert statistics.signed_rank_p_value(np.zeros(4)) == 1


@pytest.mark.parametrize(
    ("rival", "significant"),
    [
        ([0.5, 0.5], False),
        ([0.3, 0.3000001], False),
        ([0.4, 0.41], False),
        ([0.5] * 5, False),
        ([0.5, 0.51, 0.52, 0.49, 0.5], True),
    ],
)
def test_identical_differences_never_give_a_p_of_0(rival, significant):
    p_value = statistics.paired_difference(np.array(rival) + 0.19, np.array(rival), 0.2).p_value
    assert p_value > 1e-6
    assert (p_value < 0.05) == significant
