"""The whole replication from an empty folder, where its time goes, and what more cores would give.

With a folder as its argument, it runs there and leaves the results.
"""

import heapq
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from harness import show

from bimlc.archives import load_header
from bimlc.studies.config.loading import load_config
from bimlc.studies.workspace import log_of
from bimlc.studies.planning.plan import make_plan


def wall_seconds(*arguments):
    start = time.perf_counter()
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path("compiled").resolve())}
    subprocess.run([sys.executable, "-m", "bimlc", *arguments], check=True, env=environment)
    return time.perf_counter() - start


def ended(path):
    return Path(path).stat().st_mtime


def start_up_seconds(work):
    """A job's wall time beyond its work. A log that stayed empty dates from the job's start."""
    silent = [path for path in work if not log_of(path).stat().st_size]
    return median(ended(path) - ended(log_of(path)) - work[path] for path in silent)


def preparation_seconds(splits, began):
    """If the data sets were prepared side by side. Here, some waited for a core."""
    starts = {split.path: ended(log_of(split.data.path)) for split in splits}
    return min(starts.values()) - began + max(ended(path) - start for path, start in starts.items())


def schedule(durations, n_cores):
    """When the last job ends, if the longest start first."""
    loads = [0.0] * n_cores
    for duration in sorted(durations, reverse=True):
        heapq.heapreplace(loads, loads[0] + duration)
    return max(loads)


def measure():
    if any(Path().iterdir()):
        sys.exit("The folder must be empty.")
    began, whole = time.time(), wall_seconds("run", "replication", "--cores=2")
    again, helped = wall_seconds("run", "replication"), wall_seconds("--help")

    plan = make_plan(load_config({}), "replication")
    work, by_method = {}, Counter()
    for run in plan.runs:
        work[run.path] = sum(part["seconds"] for part in load_header(Path(run.path))["outcomes"])
        by_method[plan.methods[run.method].label] += work[run.path]
    start_up = start_up_seconds(work)
    preparing = preparation_seconds([run.split for run in plan.runs], began)
    reporting = began + whole - max(map(ended, work))
    durations = [seconds + start_up for seconds in work.values()]

    times = [
        ["The replication from an empty folder, 2 cores", f"{whole / 60:.1f} min"],
        ["The same command again", f"{again:.1f} s"],
        ["bimlc --help", f"{helped:.2f} s"],
        ["Starting one job", f"{start_up:.1f} s"],
    ]
    for n_cores in (16, 256):
        estimate = preparing + schedule(durations, n_cores) + reporting
        times.append([f"Estimate for {n_cores} cores", f"{estimate / 60:.1f} min"])
    parts = [*by_method.most_common(), (f"Starting {len(work)} jobs", start_up * len(work))]
    total = sum(durations)
    return times, [[name, f"{s / 60:.1f}", f"{100 * s / total:.0f} %"] for name, s in parts]


if (mirror := os.environ.get("BIMLC_MIRROR")) and Path(mirror).is_dir():
    os.environ["BIMLC_MIRROR"] = str(Path(mirror).resolve())
with TemporaryDirectory() as scratch, chdir(sys.argv[1] if sys.argv[1:] else scratch):
    times, profile = measure()
show(
    "replication",
    "Wall time",
    "The first row includes fetching the data, computing mirflickr's features and compiling the "
    "solvers. An estimate is not a run: it deals the measured jobs out to the "
    "cores, longest first, adds the measured preparation and report, and assumes no queue.",
    ["", "Time"],
    times,
)
show(
    "profile",
    "Where the replication's time goes",
    "The same run, with Figure 2's jobs.",
    ["Jobs", "Processor minutes", "Share"],
    profile,
)
