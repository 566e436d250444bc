"""What `bimlc run --data` promises is what `bimlc fit` gives."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import learnable, plan_of, write_songs

from bimlc import load_model, load_results
from bimlc.cli import main
from bimlc.files import last_made_from
from bimlc.places import reference_folders
from bimlc.studies.planning.batches import duration, in_order_of_promise, make_batches
from bimlc.timings import Timings, long_run_notices

ENDLESS = """
import time
from sklearn.linear_model import Ridge

class Endless(Ridge):
    def fit(self, X, Y):
        time.sleep(3600)
"""


def test_the_first_row_is_the_model_of_the_printed_command(bimlc, folder):
    X, Y = learnable(400)
    frame = pd.DataFrame(np.c_[X[:, :4], Y], columns=[*"pqrs", *"abcde"])
    frame.insert(0, "who", np.arange(400) // 4)
    frame[:250].to_csv("a.csv", index=False)
    frame[250:].drop(columns="who").to_csv("b.csv", index=False)
    said = bimlc(
        "run --data a.csv --test b.csv --labels 5 --group who --methods bidirectional-plus"
    )
    first_row = next(line for line in said.splitlines() if " 1.00 " in line)
    main(shlex.split(said.splitlines()[-1])[1:])
    found = load_model("a.bimlc").evaluate("b.csv")
    expected = 100 * found.metrics[["hamming_loss", "macro_f1", "micro_f1"]]
    shown = [float(text.rstrip("*")) for text in first_row.split()[-3:]]
    assert shown == pytest.approx(list(expected), abs=0.051)

    (study,) = Path("results").glob("a-csv*")
    mistakes = pd.read_csv(study / "tables/mistakes.csv")
    assert set(mistakes["Row"]) & set(found.mistakes["row"] + 1)
    labels = pd.read_csv(study / "tables/by-label.csv", index_col=0).sort_index()
    np.testing.assert_allclose(labels["F1"], 100 * found.labels["f1"], atol=0.051)
    assert 'alt="Calibration"' in (study / "report.html").read_text()


def test_a_budget_stops_a_run_and_says_what_is_left_out(bimlc, folder):
    write_songs()
    Path("endless.py").write_text(ENDLESS)
    Path("my.yaml").write_text("methods: {endless: {estimator: 'endless.py:Endless'}}")
    command = "run --data songs.csv --labels 3 --folds 2 --config my.yaml --cores 1 --methods cplst"
    bimlc(command)  # so that what is finished does not depend on the machine's speed
    said = bimlc(f"{command} endless --budget 0.05")
    assert "Left out: the 0.05 min ran out with 0 of 2 folds done" in said
    assert "--method=cplst" in said
    study = Path("results/songs-csv-cplst-endless")
    assert [hole.method for hole in load_results(study).about.holes] == ["endless"]
    assert last_made_from(study, "score") is None


def test_the_order_and_the_estimate():
    methods = ["bidirectional", "br", "cplst"]
    plan = plan_of("s", {"studies": {"s": {"datasets": ["delicious"], "methods": methods}}})
    cells = [cell for series in plan.series for cell in series.cells]
    batches = make_batches(cells, Timings(reference_folders()), 1)

    def order(seconds):
        ranked = in_order_of_promise(batches, methods, seconds, 1)
        return list(dict.fromkeys(batch.series.method for batch in ranked))

    assert order(1e9) == methods
    assert order(duration([b for b in batches if b.series.method == "cplst"], 1))[0] == "cplst"
    assert duration(batches, 1) == pytest.approx(2 * duration(batches, 2), rel=0.2)
    assert "should take about" in long_run_notices(duration(batches, 1), "here")[0]
