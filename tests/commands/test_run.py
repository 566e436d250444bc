"""Whole runs, in processes of their own."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

METHODS = """
import os, time
from pathlib import Path
from sklearn.linear_model import Ridge

class Gated(Ridge):
    def fit(self, X, Y):
        Path("reached").touch()
        while Path("wait").exists():
            time.sleep(0.05)
        if Path("full").exists():
            raise OSError(28, os.strerror(28))
        return super().fit(X, Y)
"""
CONFIG = """
methods:
  bidirectional: {grid: {eta: [1, 10]}, params: {n_feature_codes: 3, n_label_codes: 2}}
  "<b>$(touch hacked)": {estimator: "methods.py:Gated"}
studies:
  own-data:
    methods: [bidirectional]
    protocol: {n_splits: 2, splits_per_job: 2, impute: true}
"""
COMMAND = [sys.executable, "-m", "bimlc", "run", "--data=tickets.csv", "--labels=tags"]
COMMAND += ["--config=my.yaml"]
STUDY = Path("results/tickets-csv")


@pytest.fixture(autouse=True)
def files(tickets):
    Path("methods.py").write_text(METHODS)
    Path("my.yaml").write_text(CONFIG)


def run(*options):
    return subprocess.run([*COMMAND, *options], capture_output=True, text=True, timeout=300)


def jobs():
    return {path: path.stat().st_ino for path in Path("results/jobs").rglob("[0-9]*.npz")}


def start_and_hold():
    """A run whose first job is done, and whose second is waiting."""
    Path("wait").touch()
    Path("reached").unlink(missing_ok=True)
    process = subprocess.Popen(COMMAND, start_new_session=True, stderr=subprocess.PIPE, text=True)
    deadline = time.monotonic() + 300
    while not (Path("reached").exists() and jobs()):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return process


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two jobs at a time")
def test_nothing_is_lost_to_a_kill_ctrl_c_or_a_failure():
    process = start_and_hold()
    finished = jobs()
    second = run()
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert second.returncode == 1
    assert "Another run is working" in second.stderr

    process = start_and_hold()
    os.killpg(process.pid, signal.SIGINT)
    assert "Stopped. The same command goes on" in process.communicate()[1]
    assert process.returncode == 130

    Path("wait").rename("full")
    failed = run()
    assert failed.returncode == 1
    assert "No space left on device" in failed.stdout
    assert "Traceback" not in failed.stderr
    assert "Missing results" in (STUDY / "report.html").read_text()
    assert "bidirectional" in (STUDY / "scores.csv").read_text()

    Path("full").unlink()
    resumed = run()
    assert resumed.returncode == 0
    assert "bimlc fit tickets.csv --method=" in resumed.stdout or "'--method=<b>" in resumed.stdout
    assert finished.items() < jobs().items()
    page, scores = (STUDY / "report.html").read_text(), (STUDY / "scores.csv").read_text()
    assert "&lt;b&gt;$(touch hacked)" in page
    assert "Missing results" not in page
    assert not Path("hacked").exists()

    shutil.rmtree("results")
    assert run("--cores=1").returncode == 0
    assert (STUDY / "scores.csv").read_text() == scores


def test_a_method_that_cannot_take_the_rows_is_left_out_with_a_notice():
    Path("my.yaml").write_text(CONFIG.replace('Gated"}', 'Gated", max_rows: 100}'))
    result = run()
    assert result.returncode == 0
    assert "Left out as too slow or too large for 120 rows: <b>" in result.stderr
    assert [path.parent.name for path in jobs()] == ["bidirectional"]
