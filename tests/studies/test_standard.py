"""What the standard benchmark adds to a protocol."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_up_results import results
from sklearn.preprocessing import Normalizer, StandardScaler
from support import plan_of, toy_dataset

from bimlc import run_study
from bimlc.errors import ConfigError
from bimlc.evaluation.encoders import UnitRows
from bimlc.evaluation.fitting import FoldFitter
from bimlc.evaluation.folds import make_folds
from bimlc.evaluation.metrics.table import METRICS
from bimlc.evaluation.recipe import Recipe, SplitRule
from bimlc.models.arrays import dense
from bimlc.reporting.leaderboard.standings import standings
from bimlc.reporting.render import compose
from bimlc.studies.config.loading import load_config
from bimlc.studies.config.request import Request, settle
from bimlc.studies.config.sections import Study
from bimlc.studies.planning.loans import find_loans


def test_large_sets_get_one_split_and_a_published_one_is_kept():
    plan = plan_of("standard")
    rules = {task.data.name: task.rule for task in plan.tasks}
    assert len(rules) == 40
    folds = SplitRule(twins_together=True)
    assert rules["corel5k"] == rules["flags"] == folds
    assert rules["yelp"] == replace(folds, splitter="repeated", n_splits=1)
    published = {"splitter": "predefined", "n_splits": 1, "test_rows": (*range(21519, 28596),)}
    assert rules["tmc2007-500"] == replace(folds, **published)
    assert {s.key for s in plan_of("standard-small").series} < {s.key for s in plan.series}


def test_a_budget_in_seconds_is_shared_by_the_folds():
    study = {"datasets": ["flags"], "methods": ["br"], "protocol": {"search_seconds": 100}}
    (series,) = plan_of("s", {"studies": {"s": study}}).series
    assert (series.n_folds, series.recipe.search_seconds) == (5, 20)


@pytest.mark.parametrize(("seconds", "tried"), [(1e-9, [-1, 1]), (1000, [-1, 1, 2, 3])])
def test_a_search_that_runs_out_keeps_the_best_point_that_it_fitted(seconds, tried):
    data, grid = toy_dataset(60), {"alpha": [-1, 1, 2, 3]}
    recipe = Recipe("bimlc.KernelRidgeClassifier", grid=grid, search_seconds=seconds)
    fitter = FoldFitter(recipe, data, make_folds(data, SplitRule()), 0)
    outcome = fitter.fit({}, [METRICS["micro_f1"]], tune_thresholds=False)
    assert [trial.params["alpha"] for trial in outcome.trials] == tried
    assert outcome.winners[0].diagnostics.get("untried_points", 0) == 4 - len(tried)


def test_each_kind_of_feature_gets_its_own_scaling():
    counts = np.random.default_rng(0).poisson(0.1, (60, 200)).astype(float)
    for X, scaler, then in [
        (counts, Normalizer(), dense),
        (counts / 7, Normalizer(), dense),
        (counts[:, :16], StandardScaler(), lambda X: X / 4),
        (np.c_[counts[:, :99], 9 + counts[:, 99]], StandardScaler(), lambda X: X / 10),  # a table
        (-counts[:, :100], StandardScaler(), lambda X: X / 10),
    ]:
        training, test = (replace(toy_dataset(30), X=part) for part in np.split(X, 2))
        expected = dense(then(scaler.fit(training.X).transform(test.X)))
        np.testing.assert_allclose(dense(UnitRows().fit(training).transform(test).X), expected)


def test_a_method_is_also_ranked_on_the_data_that_did_not_shape_it():
    found = results({"mine": 0.5, "rival": 0.6}, datasets=5)
    found.scores.loc[found.scores.eval("method == 'mine' and dataset < 'set 3'"), "value"] = 0.9
    shaped = {"shaped_by": ["set 0", "set 1", "set 2", "absent"]}
    found.about.methods["mine"] = found.about.methods["mine"].model_copy(update=shaped)
    findings = compose(found).findings
    assert "mine ranks first by micro-F1, over 5 data sets." in findings
    assert (
        "mine was developed on set 0, set 1 and set 2. On the 2 other data sets, mine has the mean "
        "rank 2.00, and rival the best."
    ) in findings


def test_a_users_study_or_method_may_have_the_benchmarks_names():
    own = {"studies": {"standard": {"datasets": ["emotions"], "methods": ["br"]}}}
    config = settle(Request(settings=own))
    assert config.default_studies == ["standard"]
    assert config.studies["standard"] == Study(**own["studies"]["standard"])
    assert len(load_config(own).studies["standard-small"].all_methods) == 19

    forest = {"methods": {"random-forest": {"estimator": "sklearn.tree.DecisionTreeClassifier"}}}
    study = settle(Request("standard-small", settings=forest)).studies["standard-small"]
    assert len(study.all_methods) == 19


def test_sets_of_one_split_cost_the_others_no_fold_and_are_named():
    found = results({"mine": 0.5, "rival": 0.6}, datasets=2, protocol={"one_split_above": 50})
    whole = found.table().loc["set 0", "mine"]
    mixed = replace(found, scores=found.scores.query("dataset == 'set 0' or fold == 0"))
    (caption,) = (table.caption for table in compose(mixed).tables if table.name == "micro-f1")
    assert "5 folds, or one split above 50 rows" in caption
    assert "A data set with one split is not tested" in caption
    holed = mixed.scores.query("dataset == 'set 1' or method == 'mine'")
    assert replace(mixed, scores=holed).table().loc["set 0", "mine"] == whole


@pytest.mark.parametrize("has_scores", [True, False])
def test_the_leaderboard_takes_a_study_in_which_something_did_not_run(has_scores):
    found = results({"mine": 0.5, "rival": 0.6}, datasets=1).with_study(datasets=["set 0", "idle"])
    board = standings(found if has_scores else replace(found, scores=found.scores[:0]))
    assert [data["key"] for data in board["datasets"]] == ["set 0"]


def test_a_run_records_its_datas_twins_and_sources(folder, public):
    genbase = public("genbase")
    study = {"datasets": ["genbase"], "methods": ["cplst"], "protocol": {"sample_above": 300}}
    study["protocol"] |= {"sample_rows": 200, "n_splits": 2}
    found = run_study(config={"studies": {"s": study}})
    rows = np.concatenate([found.predictions("genbase", "cplst", fold).rows for fold in (0, 1)])
    data = found.about.datasets["genbase"]
    assert data.twins == pd.DataFrame(dense(genbase.X)[rows]).duplicated(keep=False).mean()
    assert (data.rows, data.licence) == (200, "not stated")
    assert "Diplaris" in data.citation
    assert "Feature-aware" in found.about.methods["cplst"].citation


def test_results_name_their_edition_and_what_departs_from_it():
    def said(**changes):
        study = settle(Request("standard-small", protocol=changes)).studies["standard-small"]
        found = results({"mine": 0.5, "rival": 0.6}, edition=study.edition, protocol=study.protocol)
        report = compose(found)
        assert report.opening[-1] in report.tables[0].notes
        assert standings(found)["marks"] == report.opening[-1:]
        return report.opening[-1]

    assert said(splits_per_job=1).startswith("The protocol is that of edition 2 ")
    assert said(seed=3).endswith("from edition 2 of bimlc's standard benchmark: seed is 3, not 0.")
    with pytest.raises(ConfigError, match="no edition '99'"):
        load_config({"studies": {"standard": {"edition": 99}}})


@pytest.mark.parametrize(
    ("protocol", "n_lent"),
    [
        ({}, 12 * 19),
        ({"twins_together": False}, 0),
        ({"search_points": None, "one_split_points": None, "search_seconds": 100}, 0),
    ],
)
def test_scores_are_lent_only_under_the_editions_protocol(protocol, n_lent):
    plan = plan_of("standard-small", {"studies": {"standard": {"protocol": protocol}}})
    study = plan.study.model_copy(update={"from_reference": plan.study.methods})
    assert len(find_loans(study, plan.series, shows_tuned=True).lenders) == n_lent
