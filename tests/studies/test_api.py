"""Studies from Python."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from jupyter_client.manager import run_kernel
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score, precision_recall_fscore_support
from support import ROOT, stored_cells, write_songs

import bimlc
from bimlc.errors import ConfigError, UserError
from bimlc.evaluation.estimators import build_estimator
from bimlc.evaluation.objects import portable_settings


def study(**more):
    return {
        "s": {"datasets": ["songs"], "protocol": {"n_splits": 2} | more.pop("protocol", {})} | more
    }


def test_the_version_is_the_distributions():
    assert bimlc.__version__ == metadata.version("bimlc")
    assert f"version: {bimlc.__version__}\n" in (ROOT / "CITATION.cff").read_text()


def test_fetch_dataset(yeast):
    np.testing.assert_array_equal(bimlc.fetch_dataset("yeast", root=ROOT).Y, yeast.Y)
    with pytest.raises(ConfigError, match="Did you mean 'yeast'"):
        bimlc.fetch_dataset("yeest")


def test_a_shipped_study_opens_by_name_and_says_that_it_has_no_predictions():
    results = bimlc.load_results("replication")
    own = results.scores.query("dataset == 'yeast' and method == 'br' and setting == ''")
    mean = own.query("metric == selected_by == 'macro_f1'")["value"].mean()
    assert results.table("macro_f1").loc["yeast", "br"] == pytest.approx(mean)
    with pytest.raises(UserError, match="reference results hold only scores"):
        results.predictions("yeast", "br")


def test_in_a_thread_and_another_folder_it_leaves_the_process_as_it_was(folder, tmp_path):
    def state():
        handlers = [signal.getsignal(number) for number in signal.valid_signals()]
        return handlers, Path.cwd(), dict(os.environ), sys.path[:], threading.active_count()

    config = {
        "datasets": {"songs": write_songs(Path("songs.csv")) | {"path": Path("songs.csv")}},
        "methods": {"ridge": {"estimator": Ridge(), "grid": {"alpha": np.logspace(-1, 3, 3)}}},
        "studies": study(methods=["ridge"], protocol={"tune_thresholds": True}),
    }
    run, before = bimlc.run_study, state()
    with ThreadPoolExecutor(1) as pool:
        results = pool.submit(run, config=config, root=tmp_path / "out").result()
    assert state() == before
    assert [path.name for path in folder.iterdir()] == ["songs.csv"]
    cells = stored_cells(tmp_path / "out")
    assert run(config=config, root=tmp_path / "out").scores.equals(results.scores)
    assert stored_cells(tmp_path / "out") == cells

    data = bimlc.read_dataset("songs.csv", 3)
    for setting in ("", "thresholds=tuned"):
        folds = [results.predictions("songs", "ridge", k, "macro_f1", setting) for k in (0, 1)]
        assert sorted(np.concatenate([fold.rows for fold in folds])) == list(range(60))
        assert all((data.Y[fold.rows] == fold.Y).all() for fold in folds)
        mean = np.mean([f1_score(fold.Y, fold.predicted, average="macro") for fold in folds])
        assert results.table("macro_f1", setting).loc["songs", "ridge"] == pytest.approx(mean)

        Y, predicted = (np.vstack([getattr(f, name) for f in folds]) for name in ("Y", "predicted"))
        by_label = results.label_scores("songs", "ridge", "macro_f1", setting)
        assert list(by_label.index) == ["rock", "jazz", "folk"]
        expected = precision_recall_fscore_support(Y, predicted, zero_division=0)
        np.testing.assert_allclose(by_label[["precision", "recall", "f1", "support"]].T, expected)
    assert (results.folder / "labels.csv").read_text().count(",rock,") == 2
    for wrong, message in [
        ({"fold": 2}, "no fold 2"),
        ({"selected_by": "jaccard"}, "no selecting"),
    ]:
        with pytest.raises(UserError, match=message):
            results.predictions("songs", "ridge", **wrong)


def test_a_users_metric_selects_also_where_no_predictions_are_kept(folder):
    config = {
        "datasets": {"songs": write_songs()},
        "metrics": {
            "spread": {"function": lambda Y, S: S.std(), "needs": "scores", "better": "lower"}
        },
        "methods": {
            "ridge": {"estimator": "sklearn.linear_model.Ridge", "grid": {"alpha": [1, 999]}}
        },
        "studies": study(
            methods=["ridge"],
            metrics=["micro_f1", "spread", "macro_auc"],
            protocol={"select_by": ["spread", "micro_f1"], "keep_predictions": False},
        ),
    }
    results = bimlc.run_study(config=config)
    chosen = results.fits.groupby("selected_by")["params"].agg(set).to_dict()
    assert chosen == {"micro_f1": {'{"alpha":1}'}, "spread": {'{"alpha":999}'}}
    assert results.table("macro_auc").iloc[0, 0] > 0.8
    with pytest.raises(UserError, match="were not kept"):
        results.predictions("songs", "ridge")


def test_a_wrong_parameter_name_is_caught_before_any_fit(folder):
    config = {"datasets": {"songs": write_songs()}, "methods": {"br": {"grid": {"see": [1]}}}}
    with pytest.raises(UserError, match=r"'br' cannot be built.*see"):
        bimlc.run_study(config=config, methods=["cplst", "br"])
    assert stored_cells() == {}


def test_an_object_keeps_its_parameters_and_gets_the_seed_only_if_it_has_none():
    def built(estimator, **params):
        method = portable_settings({"methods": {"m": {"estimator": estimator, "params": params}}})
        return build_estimator(*method["methods"]["m"].values(), seed=7).get_params()

    assert (
        built(Ridge(alpha=3), tol=np.float32(0.5)).items()
        > {"alpha": 3, "tol": 0.5, "random_state": 7}.items()
    )
    assert built(Ridge(random_state=1))["random_state"] == 1
    assert built(bimlc.PLSTClassifier, regressor=Ridge(2))["regressor__alpha"] == 2
    with pytest.raises(ConfigError, match="Ridge cannot be sent to another process"):
        built(Ridge(alpha=threading.Lock()))


NOTEBOOK_CELL = """
import bimlc, numpy as np
from sklearn.linear_model import Ridge

def shrink(X):
    return X * {factor} if "a" in {{"a", "b", "c", "d", "e", "f", "g"}} else X

class Mine(Ridge):
    def fit(self, X, Y):
        return super().fit(shrink(X), Y)

config = {{"datasets": {{"songs": {{"path": "songs.csv", "labels": 3}}}}}}
print(bimlc.run_study(config=config, methods=[Mine(alpha=2)]).table().loc["songs", "Mine"])
"""


def test_a_class_from_a_real_jupyter_kernel(folder):
    def score(kernel, code):
        printed = []
        reply = kernel.execute_interactive(code, output_hook=printed.append, timeout=300)
        assert reply["content"]["status"] == "ok", "".join(reply["content"]["traceback"])
        streams = (message["content"] for message in printed)
        return float("".join(s["text"] for s in streams if s.get("name") == "stdout"))

    write_songs()
    with run_kernel() as kernel:
        first, cells = score(kernel, NOTEBOOK_CELL.format(factor=1)), stored_cells()
    with run_kernel() as kernel:
        assert score(kernel, "\n" + NOTEBOOK_CELL.format(factor=1)) == first > 0.6
        assert stored_cells() == cells
        assert score(kernel, NOTEBOOK_CELL.format(factor=0.001)) < first - 0.2
