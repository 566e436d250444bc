"""The Snakefile, as someone who knows Snakemake would use it."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from snakemake.scheduling.job_scheduler import JobScheduler
from support import ROOT, stored_cells, write_songs

from bimlc import load_results, run_study
from bimlc.studies import machine

RULES = {"download", "prepare", "split", "fit", "score", "render"}
CONFIG = """
datasets: {songs: {path: songs.csv, labels: 3}}
methods: {added: {estimator: sklearn.linear_model.Ridge}}
studies: {mine: {datasets: [songs], methods: [cplst], protocol: {n_splits: 2}}}
"""


@pytest.fixture(autouse=True)
def files(folder):
    write_songs()
    Path("my.yaml").write_text(CONFIG)


def snakemake(*words, succeeds=True):
    command = [sys.executable, "-m", "snakemake", *words, f"--snakefile={ROOT}/Snakefile"]
    command += ["--cores=all", "--configfile=my.yaml"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def jobs(*words):
    return Counter(re.findall(r"^(?:local)?rule (\w+):", snakemake(*words, "-n"), re.MULTILINE))


def test_a_dry_run_lists_the_six_rules_and_writes_nothing():
    listed = snakemake("yeast", "mine", "-n")
    assert set(re.findall(r"^(?:local)?rule (\w+):", listed, re.MULTILINE)) == {
        *RULES,
        "yeast",
        "mine",
    }
    assert "wildcards: dataset=yeast, method=cplst, folds=0-4" in listed
    assert {path.name for path in Path().iterdir()} == {".snakemake", "my.yaml", "songs.csv"}
    assert set(jobs("yeast", "--until", "split")) == {"download", "prepare", "split"}
    assert jobs("data/raw/genbase/download.done") == {"download": 1}
    assert "method: cplst" in snakemake("mine", "--dag")


def test_each_stage_alone_and_then_what_run_study_gives(tmp_path):
    listed = snakemake("mine", "-n")
    snakemake(re.search(r"output: (results/jobs/songs/cplst/\S+)", listed)[1])
    assert jobs("mine") == {"fit": 1, "score": 1, "render": 1, "mine": 1}
    snakemake("results/mine/scores.csv")
    assert not Path("results/mine/report.html").exists()
    assert list(load_results("results/mine").table()) == ["cplst", "added"]
    apart = run_study("mine", config="my.yaml", root=tmp_path / "apart").folder
    assert Path("results/mine/scores.csv").read_text() == (apart / "scores.csv").read_text()


def test_reruns():
    run_study(config="my.yaml")
    cells, scores = stored_cells(), Path("results/mine/scores.csv").read_text()
    assert "Nothing to be done" in snakemake("mine")
    assert jobs("mine", "--forcerun", "render") == {"render": 1, "mine": 1}
    snakemake("mine", "--forcerun", "fit")
    assert stored_cells().keys() == cells.keys()
    assert not stored_cells().items() & cells.items()

    failing = CONFIG.replace("protocol:", "metrics: [micro_f1, bad], protocol:")
    Path("my.yaml").write_text(failing + "metrics: {bad: {function: math.hypot, better: lower}}")
    assert "The metric 'bad' failed" in snakemake("mine", succeeds=False)
    assert Path("results/mine/scores.csv").read_text() == scores
    assert Path("results/mine/tables/micro-f1.tex").exists()


def test_a_failed_method_still_leaves_a_report():
    Path("my.yaml").write_text(CONFIG.replace("Ridge}", "Ridge, params: {alpha: -1}}"))
    snakemake("mine", succeeds=False)
    assert [hole.method for hole in load_results("results/mine").about.failures] == ["added"]
    assert "Missing results" in Path("results/mine/report.html").read_text()


def test_a_local_run_keeps_within_the_containers_limits(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # joblib reads it as it does a container's
    said = snakemake("mine", "--until", "prepare")
    assert "Provided cores: 1 " in said
    assert re.search(rf"Provided resources: mem_mb=.*{machine.megabytes_here()}", said)
    assert "mem_mb=300," in snakemake("mine", "-n", "--resources", "mem_mb=300")

    Path("limit").write_text("2000000000\n")
    Path("none").write_text("max\n")
    monkeypatch.setattr(machine, "_MEMORY_LIMITS", ("none", "limit", "absent"))
    assert machine.megabytes_here() == 2000


def test_the_private_method_that_the_workflow_replaces_still_exists():
    assert "._schedule_reevalutation =" in (ROOT / "workflow/rules/common.smk").read_text()
    assert "_open_jobs" in JobScheduler._schedule_reevalutation.__code__.co_consts[1].co_names
