"""Whole runs, in processes of their own."""

import signal
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import psutil
import pytest
from support import stored_cells

from bimlc import load_results

METHODS = """
import ctypes, os, signal, time
from pathlib import Path
from sklearn.linear_model import Ridge

class Gated(Ridge):
    calls = 0

    def fit(self, X, Y):
        Gated.calls += 1
        while Gated.calls == 3 and Path("wait").exists():  # in the second fold
            Path("pid").write_text(str(os.getpid()))
            time.sleep(0.05)
        return super().fit(X, Y)

class Faulty(Ridge):
    def __init__(self, fault=None):
        super().__init__()
        self.fault = fault

    def fit(self, X, Y):
        if self.fault == "segfault":
            ctypes.string_at(0)
        if self.fault == "memory":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.fault == "disk":
            Path("/dev/full").write_text("x")
        while self.fault == "slow":
            pass
        return super().fit(X, Y)
"""
CONFIG = """
methods:
  "<b>$(touch hacked)": {estimator: "methods.py:Gated"}
studies:
  own-data:
    methods: []
    protocol: {n_splits: 2, splits_per_job: 2, impute: true}
"""
COMMAND = [sys.executable, "-m", "bimlc", "run", "--data=tickets.csv", "--labels=tags"]
COMMAND += ["--config=my.yaml"]
STUDY = Path("results/tickets-csv")


@pytest.fixture(autouse=True)
def files(tickets):
    Path("methods.py").write_text(METHODS)
    Path("my.yaml").write_text(CONFIG)


def run(*options, command=COMMAND):
    return subprocess.run([*command, *options], capture_output=True, text=True, timeout=300)


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_run_and_no_finished_cell_is_lost(number):
    Path("wait").touch()
    # A shell starts a background job with SIGINT ignored, and its children would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(COMMAND, stderr=subprocess.PIPE, text=True, preexec_fn=heed)
    wait_for(lambda: Path("pid").exists() or process.poll() is not None)
    descendants, finished = psutil.Process(process.pid).children(recursive=True), stored_cells()
    assert len(finished) == 1
    if number == signal.SIGKILL:
        assert "Another run is working" in run().stderr

    process.send_signal(number)
    said = process.communicate(timeout=60)[1]
    wait_for(lambda: all(map(has_ended, descendants)))
    assert int(Path("pid").read_text() or descendants[-1].pid) in [p.pid for p in descendants]
    if number != signal.SIGINT:
        return
    assert (process.returncode, "Stopped. The same command goes on" in said) == (130, True)

    Path("wait").unlink()
    resumed = run()
    assert resumed.returncode == 0
    assert "bimlc fit tickets.csv '--method=<b>" in resumed.stdout
    assert finished.items() < stored_cells().items()
    assert "&lt;b&gt;$(touch hacked)" in (STUDY / "report.html").read_text()
    assert not Path("hacked").exists()


def test_each_failure_is_named_and_costs_only_its_own_cells():
    Path("my.yaml").write_text("""
methods:
  memory: {estimator: "methods.py:Faulty", params: {fault: memory}}
  disk: {estimator: "methods.py:Faulty", grid: {fault: [disk, none]}}
  slow: {estimator: "methods.py:Faulty", params: {fault: slow}}
  swept: {estimator: "methods.py:Faulty"}
studies:
  own-data:
    methods: [cplst, memory, disk, swept]
    protocol: {n_splits: 2, impute: true}
    sweeps:
      - {methods: [slow], max_seconds: 1}
      - {methods: [swept], settings: {fault: [segfault, none]}, first_splits: 1}
""")
    failed = run()
    assert failed.returncode == 1
    assert "Traceback" not in failed.stderr
    holes = {hole.method: hole.reason for hole in load_results(STUDY).about.holes}
    causes = {"memory": "out of memory", "disk": "disk is full", "slow": "more than 1 s"}
    for method, cause in (causes | {"swept": "segmentation fault"}).items():
        assert cause in holes.pop(method)
        assert cause in failed.stdout
    assert holes == {}
    stored = Counter(path.parent.name for path in stored_cells())
    assert stored == {"cplst": 2, "slow": 1, "swept": 3}
    assert load_results(STUDY).table().loc["tickets.csv", "swept"] > 0.5
    assert "Missing results" in (STUDY / "report.html").read_text()


def test_snakemakes_own_failure_reaches_the_user():
    Path("profile").mkdir()
    Path("profile/config.yaml").write_text("executor: no-such-cluster")
    failed = run("--profile=profile")
    assert failed.returncode == 1
    assert "snakemake failed with exit code" in failed.stderr
    assert "invalid choice: 'no-such-cluster'" in failed.stderr


def test_a_method_that_cannot_take_the_rows_is_left_out_with_a_notice():
    config = CONFIG.replace('Gated"}', 'Gated", max_rows: 100}')
    Path("my.yaml").write_text(config.replace("methods: []", "methods: [cplst]"))
    result = run()
    assert result.returncode == 0
    assert "Left out as too slow or too large for 120 rows: <b>" in result.stderr
    assert {path.parent.name for path in stored_cells()} == {"cplst"}
