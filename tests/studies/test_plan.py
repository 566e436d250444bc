"""A change reruns just what depends on it."""

import pytest

from bimlc.errors import ConfigError
from bimlc.studies import fingerprints, preflight
from bimlc.studies.config.loading import load_config, merge
from bimlc.studies.workspace import JOBS
from bimlc.studies.planning.plan import make_plan

SETTINGS = {
    "datasets": {"a": {"path": "a.csv", "labels": 1}, "b": {"path": "b.csv", "labels": 1}},
    "methods": {"mine": {"estimator": "mine.py:Mine"}},
    "studies": {"s": {"datasets": ["a", "b"], "methods": ["br", "mine"]}},
}


@pytest.fixture(autouse=True)
def files(folder):
    for name in ("a.csv", "b.csv"):
        (folder / name).write_text("x,y\n1,1\n")
    (folder / "mine.py").write_text("from helper import SIZE\nclass Mine: pass\n")
    (folder / "helper.py").write_text("SIZE = 1\n")


def plan(changes=None):
    for function in vars(fingerprints).values():
        getattr(function, "cache_clear", lambda: None)()
    return make_plan(load_config(merge(SETTINGS, changes or {})), "s")


def rerun(before, after):
    return {f"{run.dataset}/{run.method}" for run in after.runs if run.path not in before.inputs}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "x,y\n2,1\n", {"a/br", "a/mine"}),
        ("helper.py", "SIZE = 2\n", {"a/mine", "b/mine"}),
        ("helper.py", '"""Sizes."""\nSIZE  =  1  # one\n', set()),
    ],
)
def test_an_edited_file(folder, name, text, expected):
    before = plan()
    (folder / name).write_text(text)
    assert rerun(before, plan()) == expected
    assert (before.stamp != plan().stamp) == bool(expected)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"methods": {"br": {"grid": {"C": [1]}}}}, {"a/br", "b/br"}),
        ({"methods": {"br": {"label": "SVM"}}}, set()),
        ({"studies": {"s": {"methods": ["br", "mine", "cplst"]}}}, {"a/cplst", "b/cplst"}),
        ({"studies": {"s": {"protocol": {"seed": 1}}}}, {"a/br", "a/mine", "b/br", "b/mine"}),
    ],
)
def test_a_changed_setting(changes, expected):
    assert rerun(plan(), plan(changes)) == expected
    assert plan().stamp != plan(changes).stamp


def test_one_data_sets_folds_can_share_jobs():
    runs = plan({"studies": {"s": {"protocol": {"splits_per_job": {"a": 3}}}}}).runs
    folds = [(run.dataset, run.job.folds) for run in runs if run.method == "br"]
    assert folds == [("a", [0, 1, 2]), ("a", [3, 4]), *(("b", [fold]) for fold in range(5))]
    with pytest.raises(ConfigError, match="no data set 'c'"):
        plan({"studies": {"s": {"protocol": {"splits_per_job": {"c": 3}}}}})


def test_studies_share_their_jobs():
    config = load_config({})
    replication = make_plan(config, "replication").runs
    for name in ("yeast", "extended"):
        other = make_plan(config, name)
        shared = [
            r for r in replication if r.settings == [""] and r.dataset in other.study.datasets
        ]
        assert {run.path for run in shared if run.method in other.methods} <= set(other.inputs)


def test_reference_scores_stand_in_only_where_everything_matches():
    def borrowed(changes):
        settings = {"studies": {"replication": {"from_reference": ["br", "cplst"]}}}
        runs = make_plan(load_config(merge(settings, changes)), "yeast").runs
        return {run.method for run in runs if run.reference}

    assert borrowed({}) == {"br", "cplst"}
    assert borrowed({"methods": {"br": {"grid": {"C": [1]}}}}) == {"cplst"}
    assert borrowed({"studies": {"replication": {"protocol": {"seed": 7}}}}) == set()


def test_no_name_leaves_the_results_folder():
    name = "../../$(x) y"
    changes = {
        "methods": {name: {"estimator": "mine.py:Mine"}},
        "studies": {"s": {"methods": [name]}},
    }
    assert all(run.path.startswith(f"{JOBS}/{run.dataset}/x-y/") for run in plan(changes).runs)


def test_a_wrong_parameter_name_is_caught_before_any_job():
    changes = {"methods": {"br": {"grid": {"see": [1]}}}, "studies": {"s": {"methods": ["br"]}}}
    with pytest.raises(ConfigError, match=r"'br' cannot be built.*see"):
        preflight.check_methods(plan(changes))
