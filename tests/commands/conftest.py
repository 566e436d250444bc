import csv
from pathlib import Path

import numpy as np
import pytest

from bimlc.cli import main

WORDS = {
    "billing": "invoice card refund",
    "bug": "crash error login",
    "=urgent": "now asap blocked",
}


@pytest.fixture
def tickets(folder):
    """tickets.csv, and new.csv with other rows, no tags and another order. Gives the true tags."""
    rng, rows = np.random.default_rng(0), []
    for number in range(150):
        tags = [tag for tag in WORDS if rng.random() < 0.4]
        words = [rng.choice(WORDS[tag].split()) for tag in tags]
        words += [*rng.choice(["the", "my", "app", "please", "help", "today", "again"], 4)]
        age = "" if number % 10 == 1 else round(rng.exponential(30))
        channel = rng.choice(["mail", "chat"])
        rows.append([f"{number:04}", " ".join(words), channel, age, ";".join(tags)])
    header = ["id", "subject", "channel", "age_days", "tags"]
    with Path("tickets.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows[:120]])
    with Path("new.csv").open("w", newline="") as file:
        csv.writer(file).writerows(row[-2::-1] for row in [header, *rows[120:]])
    return [set(row[-1].split(";")) - {""} for row in rows[120:]]


@pytest.fixture
def bimlc(capsys):
    """Run a command in this process, and give its output."""

    def run(command):
        main(command.split())
        return capsys.readouterr().out

    return run
