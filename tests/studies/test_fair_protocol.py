"""A budget of grid points, and folds that keep twins together."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import plan_of, toy_dataset

from bimlc.archives import load_header
from bimlc.errors import ConfigError
from bimlc.evaluation.estimators import first_estimator
from bimlc.evaluation.fitting import FoldFitter
from bimlc.evaluation.folds import Role, make_folds
from bimlc.evaluation.metrics.table import METRICS
from bimlc.evaluation.recipe import SplitRule, points_to_try
from bimlc.evaluation.training import Trainer
from bimlc.models.adapter import takes_known
from bimlc.models.arrays import dense
from bimlc.studies.stages.data import data_and_folds

MINE = {
    "estimator": "bimlc.LEMLClassifier",
    "grid": {"n_components": [2, 50], "alpha": [1, 2, 3]},
    "at_most": {"n_components": "labels"},
    "shortlist": [{"n_components": 50, "alpha": 7}, {"n_components": 9, "alpha": 7}, {"alpha": 2}],
}


def series_of(protocol, datasets=("yeast",), method=MINE, root=".", **more):
    study = {"datasets": list(datasets), "methods": ["m"], "protocol": protocol, **more}
    return plan_of("s", {"methods": {"m": method}, "studies": {"s": study}}, root).series


def test_a_budget_goes_to_the_shortlist_and_then_the_grid_and_no_point_counts_twice():
    (series,), data = series_of({"search_points": 4}), toy_dataset(60)
    fitter = FoldFitter(series.recipe, data, make_folds(data, SplitRule()), 0)
    outcome = fitter.fit({}, [METRICS["micro_f1"]], tune_thresholds=False)
    assert [(*t.params.values(),) for t in outcome.trials] == [(5, 7), (2, 2), (2, 1), (2, 3)]
    assert outcome.grid == {"n_components": [5, 2], "alpha": [7, 2, 1, 3]}
    assert "untried_points" not in outcome.winners[0].diagnostics


def test_the_budget_follows_the_size_of_the_data_alone():
    protocol = {"search_points": 8, "one_split_above": 5000, "one_split_points": 4}
    found = series_of(protocol, ["flags", "corel5k", "reuters-k500"])
    assert [len(points_to_try(series.recipe)) for series in found] == [8, 8, 4]


def test_a_shortlist_changes_no_cell_without_a_budget():
    bare = MINE | {"shortlist": []}
    assert series_of({})[0].key == series_of({}, method=bare)[0].key
    budget = {"search_points": 2}
    assert series_of(budget)[0].key != series_of(budget, method=bare)[0].key


def test_a_shortlist_yields_to_another_grid_and_to_fixed_or_swept_parameters():
    def points(**more):
        return points_to_try(series_of({"search_points": 2}, **more)[-1].recipe)

    own = {"grid": {"alpha": [5, 6, 8]}}
    assert points(overrides={"m": own}) == [{"alpha": 5}, {"alpha": 6}]
    assert points(sweeps=[own | {"methods": ["m"], "name": "x"}]) == [{"alpha": 5}, {"alpha": 6}]
    sweep = {"methods": ["m"], "settings": {"n_components": [3]}}
    fixed = MINE | {"params": {"n_components": 3}}
    assert points(sweeps=[sweep]) == points(method=fixed) == [{"alpha": 7}, {"alpha": 2}]


def test_slips_in_a_budget_are_named():
    with pytest.raises(ConfigError, match="`shortlist` names 'C', which the `grid`"):
        series_of({}, method=MINE | {"shortlist": [{"C": 1}]})
    with pytest.raises(ConfigError, match="`one_split_points` needs `one_split_above`"):
        series_of({"one_split_points": 4})


@pytest.mark.parametrize("splits", ["folds", "repeated", "predefined"])
def test_twins_stay_on_one_side_of_every_split_but_a_published_one(tmp_path, public, splits):
    kinds = pd.DataFrame(dense(public("virus-go").X)).apply(tuple, axis=1).factorize()[0]
    seen = {}
    for together in (False, True):
        study = {"datasets": ["virus-go"], "methods": ["kernel-ridge"]}
        study["protocol"] = {"splits": splits, "twins_together": together}
        plan = plan_of("s", {"studies": {"s": study}}, tmp_path)
        (series,) = plan.series
        data, folds = data_and_folds(series.task, plan.workspace)
        tests, inner = [], []
        for fold in range(series.n_folds):
            fit, held, test = (kinds[folds.rows_for(fold, role)] for role in list(Role)[:3])
            assert len(fit) + len(held) + len(test) == 207
            tests += np.isin(test, [*fit, *held]).tolist()
            inner += np.isin(held, fit).tolist()
        seen[together] = load_header(tmp_path / series.task.folds_path)["record"]["tested_twins"]
        assert seen[together] == np.mean(tests)
        assert any(inner) != together
        assert Trainer(replace(series.recipe, grid={}), data).leaves_out({}) != together
    assert seen[False] > 0.1
    assert seen[True] == (seen[False] if splits == "predefined" else 0)


def test_the_standard_gives_every_grid_the_same_points_and_reads_no_clock():
    plan = plan_of("standard")
    assert len(plan.series) == 40 * 19
    for series in plan.series:
        rows, features, labels = series.task.data.shape
        sizes = {"features": features or np.inf, "labels": labels}
        n_points = 1 if not series.recipe.grid else 4 if rows > 5000 else 8
        assert len(points_to_try(series.recipe, sizes)) == n_points, (series.dataset, series.method)
        assert (series.recipe.search_seconds, series.max_seconds) == (None, None)
        assert series.task.rule.twins_together
        assert len(series.members) == 16 * (series.method == "blend")


def test_missing_labels_has_every_method_that_takes_a_mask_and_shares_its_whole_cells():
    standard, missing = (plan_of(name).series for name in ("standard", "missing-labels"))
    recipes = {series.method: series.recipe for series in standard if not series.members}
    able = {name for name, recipe in recipes.items() if takes_known(first_estimator(recipe, {}))}
    assert {series.method for series in missing} == able | {"random-forest", "camel"}
    assert not able & {"random-forest", "camel"}
    keys = {series.key for series in standard}
    for series in missing:
        is_whole = not series.recipe.unknown_labels and not series.dataset.startswith("tox")
        assert (series.key in keys) == is_whole
