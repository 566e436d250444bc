from dataclasses import replace

import pytest
import yaml
from support import plan_of

from bimlc.errors import ConfigError
from bimlc.places import SHIPPED
from bimlc.settings import read_settings
from bimlc.studies.config.loading import load_config
from bimlc.studies.config.request import Request, settle


def grids(settings, study, method):
    series = plan_of(study, settings).series
    return {s.dataset: s.recipe.grid for s in series if s.method == method and not s.setting}


def test_the_shipped_config_has_no_anchors():
    tokens = yaml.scan((SHIPPED / "config.yaml").read_text())
    assert not [token for token in tokens if isinstance(token, yaml.AnchorToken)]


def test_a_method_extends_another_and_a_change_to_a_shipped_one_stays_with_it():
    changes = {"bidirectional": {"params": {"alpha": 1}}, "mine": {"extends": "bidirectional"}}
    methods = load_config({"methods": changes}).methods
    assert (methods["mine"].params, methods["mine"].label) == ({"alpha": 1}, None)
    assert methods["bidirectional-s"].params == {"n_label_codes": 0}


def test_the_bidirectional_grids_are_the_papers():
    weights = {"eta": [0.1, 1, 10, 100], "rho": [0.1, 1, 10, 100]}
    widths = {
        "corel5k": ([20, 50, 100], [20, 60, 80]),
        "corel5k-gist": ([20, 50, 100], [20, 60, 80]),
        "delicious": ([20, 50, 100], [20, 50, 100]),
        "yeast": ([20, 50], [5, 10]),
        "genbase": ([20, 50, 100], [5, 10]),
        "mirflickr": ([20, 50, 100], [5, 15, 25]),
    }
    assert grids({}, "replication", "bidirectional") == {
        name: weights | {"n_feature_codes": m, "n_label_codes": n}
        for name, (m, n) in widths.items()
    }
    assert list(grids({}, "yeast", "bidirectional-z")["yeast"]) == ["eta", "n_label_codes"]


def test_a_users_grid_replaces_ours_and_exponents_are_numbers():
    settings = {"methods": {"bidirectional": {"grid": {"eta": ["1e-3"]}}}}
    assert grids(settings, "yeast", "bidirectional") == {"yeast": {"eta": [0.001]}}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"studies": {"mine": {"metrics": ["micro-f1"]}}}, "Did you mean 'micro_f1'"),
        ({"studies": {"mine": {"metrics": ["macro_f1"]}}}, "`rank_by` is micro_f1"),
        ({"studies": {"mine": {"protocol": {"select_by": ["auc"]}}}}, "no metric 'auc'"),
        ({"studies": {"mine": {"paper": "li-guo"}}}, "no paper 'li-guo'"),
        ({"metrics": {"jaccard": {"function": "a.b", "better": "lower"}}}, "a built-in one's"),
        ({"metrics": {"cost": {"function": "a.b"}}}, "metrics.cost.better"),
        ({"methods": {"new": {"predictions": "a", "grid": {"b": [1]}}}}, "take no parameters"),
        ({"methods": {"br": {"threshold": 0.5}}}, "only for `predictions`"),
        ({"studies": {"label-space": {"protocol": {"n_repeats": 2}}}}, "`n_repeats` is for"),
        ({"studies": {"a": {"tables": {"t": {"metrics": ["coverage"]}}}}}, "study's `metrics`"),
        ({"studies": {"a": {"tables": {"../t": {}}}}}, "should match pattern"),
        (
            {"studies": {"a": {"sweeps": [{"methods": [], "tune_thresholds": True}]}}},
            "protocol too",
        ),
        ({"studies": {"a": {"sweeps": [{"methods": ["br"], "variants": {"v": {}}}]}}}, "List 'br'"),
        ({"studies": {"replication": {"tables": {"t": {"tuned": True}}}}}, "`paper: null`"),
        (
            {
                "methods": {"bidirectional-plus": {"has_scores": False}},
                "studies": {"extended": {"tables": {"t": {"tuned": True}}}},
            },
            "'bidirectional-plus' has no tuned thresholds",
        ),
        ({"studies": {"a": {"overrides": {"bee": {}}}}}, "no method to override named 'bee'"),
        ({"studies": {"a": {"overrides": {"br": {"gird": {}}}}}}, "br.gird: unknown key"),
        ({"studies": []}, "studies: Input should be a valid dictionary"),
        ({"methods": None}, "methods: Input should be a valid dictionary"),
        ({"method": {}}, "method: unknown key"),
        ({"methods": {"br": {"gird": {}}}}, "methods.br.gird: unknown key"),
        ({"methods": {"br": {"grid": {"C": []}}}}, "methods.br.grid.C"),
        ({"methods": {"new": {}}}, "methods.new: .*either an `estimator` or"),
        ({"studies": {"replication": {"protocol": {"n_splits": 1}}}}, "n_splits"),
        ({"studies": {"mine": {"methods": ["cplsd"]}}}, "Did you mean 'cplst'"),
        ({"studies": {"mine": {"datasets": ["yeest"]}}}, "Did you mean 'yeast'"),
        ({"studies": {"../up": {}}}, "cannot be named"),
        ({"studies": {"reference": {}}}, "cannot be named"),
        ({"studies": {"a": {"extends": "b"}, "b": {"extends": "a"}}}, "extends itself"),
        ({"datasets": {"yeast": {"path": "a.csv"}}}, "is the catalogue's"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(ConfigError, match=message):
        load_config(settings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mirror: a\nmirror: b\n", "occurs twice"),
        ("a: [1\n", "not valid YAML"),
        ("a: 2024-13-01\n", "not valid YAML"),
        ("- a\n", "keys"),
        (f"a: {'[' * 5000}{']' * 5000}", "nested more than"),
        ("a: &a [*a]\n", "refers to itself"),
        (
            "a0: &a0 [0]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "aliases",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_file_is_named(tmp_path, text, message):
    (tmp_path / "my.yaml").write_text(text)
    with pytest.raises(ConfigError, match=f"(?s)my.yaml.*{message}"):
        read_settings(tmp_path / "my.yaml")


def test_a_users_grid_overrules_a_shipped_parameter():
    settings = {"methods": {"extra-trees": {"grid": {"n_estimators": [50, 300]}}}}
    assert grids(settings, "extended", "extra-trees")["corel5k"] == {"n_estimators": [50, 300]}


def test_a_name_that_looks_like_a_number_stays_a_name():
    config = load_config({"datasets": {"enzymes": {"path": "a.csv", "labels": ["2E1", "3A4"]}}})
    assert config.datasets["enzymes"].labels == ["2E1", "3A4"]


def test_a_users_names_win_over_those_that_no_paper_uses():
    forest = {"estimator": "sklearn.ensemble.RandomForestRegressor"}
    settings = {"datasets": {"birds": {"path": "mine.csv"}}, "methods": {"random-forest": forest}}
    config = settle(Request(settings=settings))
    study = config.studies[config.default_studies[0]]
    assert (study.datasets, study.one_model) == (["birds"], True)
    assert "random-forest" in study.methods
    assert config.methods["random-forest"].grid == {}

    own_study = {"studies": {"image": {"datasets": ["scene"], "methods": ["br"]}}}
    assert settle(Request(settings=own_study)).default_studies == ["image"]


def recipes(study, settings=None):
    return {(s.method, s.setting): s.recipe for s in plan_of(study, settings).series}


def test_a_name_means_the_same_method_in_any_study_and_any_sweep():
    names = load_config({}).studies["standard"].methods[2:]
    sweeps = [{"methods": names, "settings": {"hidden_labels": [0.0]}}]
    study = {"datasets": ["emotions"], "methods": names, "sweeps": sweeps}
    study["protocol"] = {"search_points": 8, "keep_validation": True}
    settings = {"studies": {"s": study, "standard": {"datasets": ["flags"]}}}
    own, standard = recipes("s", settings), recipes("standard", settings)
    assert len(own) == 34
    for (name, _), recipe in own.items():
        assert recipe == standard[name, ""]
    assert own["ml-knn", ""].unit_rows


def test_a_papers_overrides_reach_variants_and_heirs_but_yield_to_the_user():
    methods = {"wide": {"extends": "bidirectional"}, "br": {"grid": {"C": [7]}}}
    study = {"extends": "replication", "datasets": ["yeast"], "methods": ["wide", "br", "cplst"]}
    study["overrides"] = {"cplst": {"unit_rows": True}}
    own, paper = recipes("s", {"methods": methods, "studies": {"s": study}}), recipes("yeast")
    assert own["wide", ""] == paper["bidirectional", ""]
    assert own["br", ""] == replace(paper["br", ""], grid={"C": [7]})
    assert own["cplst", ""] == replace(paper["cplst", ""], unit_rows=True)
    assert not any(recipe.unit_rows for recipe in paper.values())


def test_a_swept_scale_takes_the_place_of_a_methods_own():
    sweeps = [{"methods": ["br"], "settings": {"scale": [False, True]}}]
    found = recipes("s", {"studies": {"s": {"datasets": ["yeast"], "sweeps": sweeps}}})
    assert [(r.unit_rows, r.scale) for r in found.values()] == [(False, False), (False, True)]
