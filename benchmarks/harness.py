"""What the benchmarks share: the data, the gauges, and their tables in the docs. Linux only."""

import platform
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from bimlc.datasets.dataset import take_labels, take_rows
from bimlc.evaluation.folds import Role
from bimlc.places import SHIPPED
from bimlc.reporting.document import Table
from bimlc.reporting.formats import to_text
from bimlc.studies.config.loading import load_config
from bimlc.studies.machine import commit
from bimlc.studies.planning.plan import make_plan
from bimlc.studies.stages.data import data_and_folds
from bimlc.studies.workspace import Workspace

COMMIT = commit("benchmarks", "tests")  # at the start, since a run is long
CONFIG = load_config({})
WORKSPACE = Workspace.at(".", CONFIG.mirror)
# A value of n from each of the paper's grids.
LABEL_CODES = {"corel5k": 60, "delicious": 50, "yeast": 10, "genbase": 10, "mirflickr": 25}

# The tests' oracles are the baselines here, and the tools write the docs' tables.
sys.path += [str(SHIPPED / "tests"), str(SHIPPED / "tools")]


def first_folds():
    """For five data sets of the replication, the rows that the first fold's grid is fitted to."""
    tasks = {task.data.name: task for task in make_plan(CONFIG, "replication", WORKSPACE).tasks}
    for name in LABEL_CODES:
        data, folds = data_and_folds(tasks[name], WORKSPACE)
        yield name, take_rows(take_labels(data, folds.labels), folds.rows_for(0, Role.FIT))


def timed(function, *arguments, repeats=1):
    """The least processor time in seconds, and the result."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = function(*arguments)
        seconds.append(time.process_time() - start)
    return min(seconds), result


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def memory_bytes(kind):
    """VmRSS is what this process holds now, and VmHWM the most since `forget_peak`."""
    return 1024 * int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def forget_peak():
    Path("/proc/self/clear_refs").write_text("5")


def show(name, title, caption, header, rows, commit=COMMIT):
    from pages import update_benchmark

    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{next(iter(models), platform.machine())}, {psutil.cpu_count()} cores"
    script = Path(sys.argv[0]).name
    origin = f"From benchmarks/{script} at commit {commit}, on {machine}."
    table = Table(name, title, header, rows, f"{caption} {origin}")
    print(to_text(table))
    update_benchmark(table)
