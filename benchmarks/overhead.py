"""What the harness adds to a small job: one random forest on five folds of emotions."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import WORKSPACE, show

from bimlc import fetch_dataset
from bimlc.studies.workspace import DOWNLOADS

REPEATS = 3
SCRIPT = """
import sys
import numpy as np
from scipy.io import arff
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import hamming_loss, make_scorer
from sklearn.model_selection import KFold, cross_validate

table = np.array([row for file in sys.argv[1:] for row in arff.loadarff(file)[0].tolist()], float)
scoring = {"hamming": make_scorer(hamming_loss), "macro": "f1_macro", "micro": "f1_micro"}
folds = KFold(5, shuffle=True, random_state=0)
forest = RandomForestClassifier(random_state=0)
print(cross_validate(forest, table[:, :-6], table[:, -6:], cv=folds, scoring=scoring))
"""
CONFIG = """
methods: {forest: {estimator: sklearn.ensemble.RandomForestClassifier}}
studies: {small: {datasets: [emotions], methods: [forest]}}
"""


def processor_seconds(folder, *arguments):
    """Of the command and all the processes that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"BIMLC_MIRROR": str(WORKSPACE.root / DOWNLOADS)}
    command = [sys.executable, *arguments]
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def one_round():
    files = sorted((WORKSPACE.root / DOWNLOADS / "emotions").glob("*.arff"))
    run = "-m", "bimlc", "run", "--config=small.yaml"
    with TemporaryDirectory() as folder:
        Path(folder, "small.yaml").write_text(CONFIG)
        commands = ("-c", SCRIPT, *files), run, run, ("-m", "bimlc", "--help")
        return [processor_seconds(folder, *command) for command in commands]


fetch_dataset("emotions")
seconds = list(map(min, zip(*(one_round() for _ in range(REPEATS)), strict=True)))
names = "A bare cross_validate script", "bimlc run", "The same command again", "bimlc --help"
show(
    "overhead",
    "One random forest on five folds of emotions",
    "Processor time of all processes, the least of three rounds. bimlc starts in an empty folder, "
    "copies and reads the data, stores the predictions, and writes the whole report.",
    ["", "Seconds", "Ratio"],
    [[n, f"{s:.2f}", f"{s / seconds[0]:.2f}"] for n, s in zip(names, seconds, strict=True)],
)
