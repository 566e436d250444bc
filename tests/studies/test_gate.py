from dataclasses import replace

import pytest
from support import MIRROR, ROOT

from bimlc.models import binary_relevance
from bimlc.models.bidirectional import objective
from bimlc.models.label_space import core
from bimlc.reporting.results import load_results
from bimlc.studies import gate
from bimlc.studies.config import load_config
from bimlc.studies.layout import REFERENCE
from bimlc.studies.plan import make_plan
from bimlc.studies.preparation import ensure_prepared


def failures(method):
    plan, reference = make_plan(load_config({}), "yeast"), load_results(REFERENCE / "replication")
    ensure_prepared(plan.runs[0].split.data, MIRROR)
    refits = (r for r in gate.plan_refits(plan, reference, {"yeast": 5}) if r.run.method == method)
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
    monkeypatch.chdir(ROOT)
    assert failures(method) == []
    break_it(monkeypatch)
    assert failures(method)[0].startswith(f"yeast {method} fold ")


def test_a_moved_or_missing_mean_fails():
    reference = load_results(REFERENCE / "replication")
    scores = reference.scores[reference.scores["method"] != "csrl"].copy()
    scores.loc[scores["method"] == "br", "value"] += 0.02
    checks = gate.check_means(replace(reference, scores=scores), reference)
    assert {check.cell.split()[3] for check in checks if not check.passes} == {"br", "csrl"}
