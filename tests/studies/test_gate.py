from dataclasses import replace

import numpy as np
import pytest
from support import MIRROR, ROOT

from bimlc.models import binary_relevance
from bimlc.models.bidirectional import objective
from bimlc.models.label_space import core
from bimlc.studies.results.about import TUNED
from bimlc.studies.results.frames import KEY, SCORE_COLUMNS
from bimlc.studies.results.results import Results, load_results
from bimlc.studies import gate
from bimlc.studies.config.loading import load_config
from bimlc.studies.workspace import REFERENCE
from bimlc.studies.planning.plan import make_plan
from bimlc.studies.preparation import ensure_prepared


@pytest.fixture(autouse=True)
def in_the_clone(monkeypatch):
    monkeypatch.chdir(ROOT)


def failures(method, study="replication"):
    plan, reference = make_plan(load_config({}), study), load_results(REFERENCE / study)
    yeast = {"yeast": gate.SLICES[study]["yeast"]}
    refits = [r for r in gate.plan_refits(plan, reference, yeast) if r.run.method == method]
    ensure_prepared(refits[0].run.split.data, MIRROR)
    return [str(check) for refit in refits for check in gate.check_refit(refit) if not check.passes]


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
    load, rng = gate.load_dataset, np.random.default_rng(seed)

    def load_with_noise(path):
        data = load(path)
        return replace(data, X=data.X * rng.normal(1, 1e-7, data.X.shape))

    monkeypatch.setattr(gate, "load_dataset", load_with_noise)
    assert failures(method, "extended") == []


def test_right_predictions_in_a_wrong_order_fail(monkeypatch):
    model = binary_relevance.BinaryRelevanceClassifier
    scores = model._scores
    monkeypatch.setattr(model, "_scores", lambda self, X: np.sign(scores(self, X)))
    assert any("ranking_loss" in failure for failure in failures("br", "extended"))


def test_a_moved_or_missing_mean_fails():
    reference = load_results(REFERENCE / "replication")
    scores = reference.scores[reference.scores["method"] != "csrl"].copy()
    scores.loc[scores["method"] == "br", "value"] += 0.02
    checks = gate.check_means(replace(reference, scores=scores), reference)
    assert {check.cell.split()[3] for check in checks if not check.passes} == {"br", "csrl"}
