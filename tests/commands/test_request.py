"""What the options of `bimlc run` select."""

from pathlib import Path

import pytest

from bimlc.commands.grammar import make_parser
from bimlc.commands.studies import request_of
from bimlc.studies.config.loading import load_config
from bimlc.studies.config.request import Request, settle


def requested(options):
    config = settle(request_of(make_parser().parse_args(["run", *options.split()])))
    (name,) = config.default_studies
    return name, config.studies[name]


@pytest.mark.parametrize("name", ["yeast", "replication", "label-space", "extended"])
def test_a_whole_study_is_the_one_that_snakemake_runs(name):
    assert requested(name) == (name, load_config({}).studies[name])


def test_the_default_is_yeast():
    assert requested("") == requested("yeast")


def test_a_slice_gets_a_folder_of_its_own():
    name, study = requested("label-space --datasets yeast,scene --methods cplst")
    assert (name, study.datasets) == ("label-space-yeast-scene-cplst", ["yeast", "scene"])
    assert (study.methods, [sweep.methods for sweep in study.sweeps]) == ([], [["cplst"]])


@pytest.mark.parametrize("options", ["--data yeast", "--data reference", "--config my.yaml"])
def test_own_data_keep_every_row_and_label_and_take_no_other_folder(folder, options):
    Path("my.yaml").write_text("datasets: {songs: {path: songs.csv}}")
    name, study = requested(options)
    assert name not in [*load_config({}).studies, "reference"]
    assert (study.protocol.drop_absent_labels, study.protocol.sample_above) == (False, None)


def test_a_new_method_joins(folder):
    Path("my.yaml").write_text("methods: {svm: {estimator: sklearn.svm.LinearSVC}}")
    assert requested("--config my.yaml")[1].methods[-2:] == ["bidirectional-z", "svm"]


def test_another_protocol_does_not_pass_for_the_replication():
    assert requested("--scale")[0] == "yeast-scale-true"


def test_any_metric_can_count_most():
    name, study = requested("--metric coverage")
    assert (study.rank_by, study.metrics[-1], study.protocol.select_by[-1]) == ("coverage",) * 3
    assert name != "yeast"
    assert requested("--metric macro_f1")[1].protocol == requested("")[1].protocol


def test_several_studies_on_other_data_stay_several():
    settings = {"studies": {"a": {"methods": ["br"]}, "b": {"methods": ["cplst"]}}}
    config = settle(Request(datasets=["yeast"], settings=settings))
    assert config.default_studies == ["a-yeast", "b-yeast"]


def test_a_test_file_in_the_config_replaces_the_folds(folder):
    Path("my.yaml").write_text("datasets: {songs: {path: a.csv, test_path: b.csv}}")
    assert requested("--config my.yaml")[1].protocol.splits == "predefined"
