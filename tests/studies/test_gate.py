from dataclasses import replace

import gate
import numpy as np
import pytest
from support import ROOT, plan_of

from bimlc.models import binary_relevance
from bimlc.models.bidirectional import objective
from bimlc.models.label_space import core
from bimlc.studies.results.results import load_results


def failures(method, study="replication"):
    plan, yeast = plan_of(study, root=ROOT), {"yeast": gate.SLICES[study]["yeast"]}
    refits = gate.plan_refits(plan, load_results(study), yeast)
    checks = (gate.check_refit(refit) for refit in refits if refit.cell.series.method == method)
    return [str(check) for own in checks for check in own if not check.passes]


def halve_C(monkeypatch):
    fit = binary_relevance.fit_svms
    monkeypatch.setattr(
        binary_relevance, "fit_svms", lambda Z, y, C, *rest: fit(Z, y, C / 2, *rest)
    )


def lose_one_code(monkeypatch):
    count = core.count_codes
    monkeypatch.setattr(core, "count_codes", lambda *sizes: max(count(*sizes) - 1, 1))


def forget_the_feature_decoder(monkeypatch):
    start = objective.Objective.__post_init__
    monkeypatch.setattr(
        objective.Objective, "__post_init__", lambda o: start(o) or setattr(o, "rho", 0)
    )


@pytest.mark.parametrize(
    ("method", "break_it"),
    [("br", halve_C), ("cplst", lose_one_code), ("bidirectional", forget_the_feature_decoder)],
)
def test_a_subtly_wrong_model_fails(monkeypatch, method, break_it):
    assert failures(method) == []
    break_it(monkeypatch)
    assert failures(method)[0].startswith(f"yeast {method} fold ")


@pytest.mark.parametrize("method", ["br", "ml-loc"])
@pytest.mark.parametrize("seed", range(2))
def test_noise_in_the_last_digit_passes(monkeypatch, method, seed):
    prepare, rng = gate.data_and_folds, np.random.default_rng(seed)

    def prepare_with_noise(*arguments):
        data, folds = prepare(*arguments)
        return replace(data, X=data.X * rng.normal(1, 1e-7, data.X.shape)), folds

    monkeypatch.setattr(gate, "data_and_folds", prepare_with_noise)
    assert failures(method, "extended") == []


def test_right_predictions_in_a_wrong_order_fail(monkeypatch):
    model = binary_relevance.BinaryRelevanceClassifier
    scores = model._scores
    monkeypatch.setattr(model, "_scores", lambda self, X: np.sign(scores(self, X)))
    assert any("ranking_loss" in failure for failure in failures("br", "extended"))


def test_the_brief_gate_keeps_each_method_of_the_papers_tables_on_a_large_set():
    plan, reference = plan_of("replication", root=ROOT), load_results("replication")
    refits = gate.plan_refits(plan, reference, gate.SLICES["replication"])
    kept = [refit.cell.series for refit in refits if not gate.is_slow(refit)]
    assert {one.method for one in kept if one.dataset == "corel5k"} == set(reference.methods(""))


def test_a_moved_or_missing_mean_fails():
    reference = load_results("replication")
    scores = reference.scores[reference.scores["method"] != "csrl"].copy()
    scores.loc[scores["method"] == "br", "value"] += 0.02
    checks = gate.check_means(replace(reference, scores=scores), reference)
    assert {check.name.split()[3] for check in checks if not check.passes} == {"br", "csrl"}
