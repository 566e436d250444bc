"""What the benchmarks share: the data, the gauges, and their tables in the docs. Linux only."""

import platform
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from bimlc.datasets.dataset import load_dataset, take_labels, take_rows
from bimlc.evaluation.splits import Role, make_splits
from bimlc.reporting.document import Table
from bimlc.reporting.formats import to_text
from bimlc.studies.config.loading import load_config
from bimlc.studies.planning.plan import make_plan
from bimlc.studies.preparation import ensure_prepared
from bimlc.studies.execution.provenance import commit
from bimlc.studies.publishing import update_benchmark

COMMIT = commit("benchmarks", "tests")  # at the start, since a run is long
# A value of n from each of the paper's grids.
LABEL_CODES = {"corel5k": 60, "delicious": 50, "yeast": 10, "genbase": 10, "mirflickr": 25}

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # its oracles are the baselines here


def first_folds():
    """For each of the paper's data sets, the rows that the first fold's grid is fitted to."""
    config = load_config({})
    splits = {run.dataset: run.split for run in make_plan(config, "replication").runs}
    for name, split in splits.items():
        ensure_prepared(split.data, config.mirror)
        data = load_dataset(Path(split.data.path))
        folds = make_splits(data, split.splitting)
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


def show(name, title, caption, header, rows):
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{next(iter(models), platform.machine())}, {psutil.cpu_count()} cores"
    script = Path(sys.argv[0]).name
    origin = f"From benchmarks/{script} at commit {COMMIT}, on {machine}."
    table = Table(name, title, header, rows, f"{caption} {origin}")
    print(to_text(table))
    update_benchmark(table)
