"""Today's estimators against the first release's, on a slice of that release's replication."""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from harness import first_folds, show

RELEASE = "bc3f1e4"
ITS_TIMES = "results/reference/replication/tables/time.csv"
ROOT = Path(__file__).parents[1]
CODES = {  # (m, n): the smallest, the middle and the largest of each grid
    "corel5k": [(20, 20), (50, 60), (100, 80)],
    "delicious": [(20, 20), (50, 50), (100, 100)],
    "yeast": [(20, 5), (50, 10)],
    "genbase": [(20, 5), (50, 5), (100, 10)],
    "mirflickr": [(20, 5), (50, 15), (100, 25)],
}


def slices(dataset):
    """For each method, its estimator and the points of its grid that are timed."""
    codes = [{"n_feature_codes": m, "n_label_codes": n} for m, n in CODES[dataset]]
    bidirectional = "BiDirectionalClassifier"
    return {
        "BR": ("BinaryRelevanceClassifier", [{"C": 1}]),
        "MOC-CCA": ("CCAOutputCodeClassifier", [{"n_components": d} for d in (2, 16, 128)]),
        "ML-LOC": ("MLLOCClassifier", [{"C": 1, "locality": 10, "n_clusters": 15}]),
        "CSRL": ("CSRLClassifier", [{"C": 0.1}]),
        "Bi-directional": (bidirectional, [c | {"eta": eta} for c in codes for eta in (1, 100)]),
        "S alone": (bidirectional, [c | {"n_label_codes": 0} for c in codes]),
        "Z alone": (bidirectional, [c | {"n_feature_codes": 0, "rho": 0} for c in codes]),
    }


def check_out_release(folder):
    command = ["git", "archive", RELEASE, "src", ITS_TIMES]
    archive = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)


def start_timer(root):
    command = [sys.executable, ROOT / "benchmarks/grid_timer.py"]
    environment = os.environ | {"PYTHONPATH": str(root / "src")}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def seconds(timer, *request):
    pickle.dump(request, timer.stdin)
    timer.stdin.flush()
    return pickle.load(timer.stdout)


def speed_up(timers, estimator, points, data):
    """The two sides take turns, so that a change in the machine's load falls on both."""
    X, Y = data.X, data.Y
    enough_rows = 50_000 // Y.shape[1] + 1  # for the float32 code of large problems
    for timer in timers:  # compiles
        seconds(timer, estimator, points[:1], X[:enough_rows, :100], Y[:enough_rows])
    runs = []
    while len(runs) < 5 and np.sum(runs) < 1:
        runs.append([seconds(timer, estimator, points, X, Y) for timer in timers])
    release, today = np.min(runs, axis=0)
    return release / today


def row(name, then, now):
    return [name, f"{then:.0f}", f"{now:.0f}", f"{then / now:.2f}"]


with TemporaryDirectory() as folder:
    check_out_release(folder)
    release_times = pd.read_csv(Path(folder, ITS_TIMES), index_col=0)
    with start_timer(Path(folder)) as release, start_timer(ROOT) as today:
        ratios = {
            name: {
                method: speed_up((release, today), *work, data)
                for method, work in slices(name).items()
            }
            for name, data in first_folds()
        }
ratios = pd.DataFrame(ratios)
then = release_times.loc[ratios.index, ratios.columns]
totals = pd.DataFrame({"then": then.sum(axis=1), "now": (then / ratios).sum(axis=1)})
totals.loc["All"] = totals.sum()
show(
    "release",
    "Today's estimators against the first release's",
    f"The estimators of commit {RELEASE} and today's take turns on one thread, on the first fold's "
    "inner training rows of that release's five data sets. Each fits and scores a slice of its "
    "grid: one point for BR, ML-LOC and CSRL, three for MOC-CCA, S and Z, and up to six for the "
    "bi-directional model. The release's seconds are those it recorded for one whole fold of all "
    "five; today's are those divided by each slice's ratio. Starting the jobs and Figure 2 are "
    "left out.",
    ["Method", "Release, s", "Today, estimated s", "Ratio"],
    [row(*total) for total in totals.itertuples()],
)
