"""Folds go out, and another program's scores come back."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse
from sklearn.linear_model import LinearRegression
from support import blocks, plan_of, stored_cells, write_songs

import bimlc
from bimlc.cli import main
from bimlc.errors import DatasetError, UserError
from bimlc.studies.stages.fitting import fit
from bimlc.studies.stages.outgoing import export_folds
from bimlc.studies.stages.scoring import score

LABELS = ["rock", "jazz", "folk"]


def songs_plan(**protocol):
    study = {"datasets": ["songs"], "methods": ["theirs"], "protocol": {"n_splits": 2} | protocol}
    return plan_of(
        "s",
        {
            "datasets": {"songs": {"path": "songs.csv", "labels": 3}},
            "methods": {"theirs": {"predictions": "scores"}},
            "studies": {"s": study},
        },
    )


def scored():
    plan = songs_plan()
    fit(plan.series[0].cells, plan.workspace, is_forced=False)
    score(plan)
    return bimlc.load_results(plan.folder)


@pytest.fixture
def perfect(folder):
    """For each fold, a table of scores that are right, in a shuffled order."""
    write_songs()
    export_folds(songs_plan(), "npz", Path("splits"))
    Path("scores/songs").mkdir(parents=True)
    tables = []
    for k in (0, 1):
        fold = np.load(f"splits/songs/fold-{k}.npz")
        table = pd.DataFrame(fold["Y_test"] - 0.5, columns=LABELS).assign(row=fold["test_rows"])
        tables.append(table.sample(frac=1, random_state=0)[["folk", "row", "rock", "jazz"]])
        tables[k].to_csv(f"scores/songs/fold-{k}.csv", index=False)
    return tables


def test_the_three_formats_hold_the_same_fold(folder):
    data, plan = (
        bimlc.read_dataset(write_songs()["path"], 3),
        songs_plan(scale=True, hidden_labels=0.5),
    )
    for suffix in ("mat", "npz", "csv"):
        assert export_folds(plan, suffix, Path("out")) == {Path("out/songs"): 2}
    npz, mat = (
        dict(np.load("out/songs/fold-1.npz")),
        io.loadmat("out/songs/fold-1.mat", squeeze_me=True),
    )
    np.testing.assert_equal({name: mat[name] for name in npz}, npz)
    table = pd.read_csv("out/songs/fold-1.csv")
    for part, rows in (
        ("train", table[table["role"] != "test"]),
        ("test", table[table["role"] == "test"]),
    ):
        np.testing.assert_array_equal(rows["row"], npz[f"{part}_rows"])
        np.testing.assert_allclose(rows.filter(like="feature:"), npz[f"X_{part}"])
        np.testing.assert_array_equal(rows[LABELS], npz[f"Y_{part}"])
    assert (table["role"][:30] == "validation").tolist() == npz["is_validation"].tolist()
    np.testing.assert_allclose(npz["X_train"].std(axis=0), 1)
    np.testing.assert_array_equal(npz["Y_test"], data.Y[npz["test_rows"]])
    assert 0 < npz["Y_train"].sum() < data.Y[npz["train_rows"]].sum()


def test_fewer_folds_leave_none_of_the_earlier_ones(folder):
    write_songs()
    export_folds(songs_plan(n_splits=5), "npz", Path("out"))
    Path("out/songs/fold-4.txt").touch()
    export_folds(songs_plan(n_splits=3), "npz", Path("out"))
    names = ["fold-0.npz", "fold-1.npz", "fold-2.npz", "fold-4.txt"]
    assert sorted(file.name for file in Path("out/songs").iterdir()) == names


def test_the_features_go_out_without_any_methods_own_scaling(folder):
    Path("my.yaml").write_text("studies: {own-data: {methods: [br]}}")
    main(f"splits --data {write_songs()['path']} --labels=3 --format=npz --config=my.yaml".split())
    fold, data = np.load("splits/songs.csv/fold-0.npz"), bimlc.read_dataset("songs.csv", 3)
    np.testing.assert_array_equal(fold["X_test"], data.X[fold["test_rows"]])


def matrix(table, names=LABELS):
    return {"row": table["row"].to_numpy(), "scores": table[names].to_numpy()}


@pytest.mark.parametrize(
    "write",
    [
        lambda t, stem: t.to_csv(f"{stem}.csv"),
        lambda t, stem: t.to_csv(
            f"{stem}.csv", sep=";", decimal=",", encoding="utf-8-sig", index=False
        ),
        lambda t, stem: np.savez(stem, **matrix(t)),
        lambda t, stem: np.savez(stem, **t),
        lambda t, stem: np.savez(stem, **matrix(t, LABELS[::-1]), label_names=LABELS[::-1]),
        lambda t, stem: io.savemat(
            f"{stem}.mat", {"row": t["row"] * 1.0, "scores": t[LABELS].T.to_numpy()}
        ),
        lambda t, stem: io.savemat(
            f"{stem}.mat", matrix(t) | {"scores": sparse.csc_array(t[LABELS])}
        ),
        lambda t, stem: io.savemat(
            f"{stem}.mat", matrix(t, LABELS[::-1]) | {"label_names": np.array(LABELS[::-1], object)}
        ),
    ],
)
def test_scores_count_in_any_order_and_format(perfect, write):
    Path("scores/songs/fold-0.csv").unlink()
    write(perfect[0], "scores/songs/fold-0")
    assert scored().table("hamming_loss").iloc[0, 0] == 0


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t[1:], r"lacks the test rows \d+\."),
        (lambda t: pd.concat([t, t[:1].assign(row=99)]), "surplus rows 99"),
        (lambda t: pd.concat([t, t[:1]]), r"repeats the rows \d+"),
        (lambda t: t.assign(row=t["row"] + 1), "Its rows count from 1"),
        (lambda t: t.drop(columns="jazz"), "no column 'jazz'"),
        (lambda t: t.assign(jazz=t["jazz"].shift()), r"row \d+ has no finite score for 'jazz'"),
    ],
)
def test_a_wrong_file_is_refused_by_name(perfect, spoil, message):
    spoil(perfect[1]).to_csv("scores/songs/fold-1.csv", index=False)
    with pytest.raises(DatasetError, match=f"scores/songs/fold-1.csv.*{message}"):
        scored()


def test_the_files_count_by_their_content(perfect):
    scored()
    cells = stored_cells()
    Path("scores/songs/fold-0.csv").touch()
    scored()
    assert stored_cells() == cells
    (perfect[0] * [-1, 1, -1, -1]).to_csv("scores/songs/fold-0.csv", index=False)
    assert scored().table("hamming_loss").iloc[0, 0] == 0.5

    np.savez("scores/songs/fold-0", **matrix(perfect[0]))
    with pytest.raises(DatasetError, match="are for the same fold"):
        scored()
    for file in Path("scores/songs").glob("fold-0.*"):
        file.unlink()
    with pytest.raises(DatasetError, match="'theirs' has no scores in scores/songs/fold-0"):
        scored()


def test_the_guides_round_trip_through_octave(folder, public, octave, capsys):
    Path("elsewhere.yaml").write_text(*blocks("elsewhere.md", "yaml"))
    Path("least_squares.m").write_text(*blocks("elsewhere.md", "matlab"))
    data, (exporting, running) = public("emotions"), blocks("elsewhere.md", "sh")
    main(exporting.split()[1:])
    subprocess.run([octave, "--norc", "least_squares.m"], check=True)
    Path("scores/yeast/fold-4.mat").rename("aside.mat")
    with pytest.raises(SystemExit, match=r"^error: The method 'least-squares' has no scores in"):
        main(running.split()[1:])
    Path("aside.mat").rename("scores/yeast/fold-4.mat")
    main(running.split()[1:])
    assert "Least squares is number" in capsys.readouterr().out

    cell = bimlc.load_results("results/mine").predictions("emotions", "least-squares", fold=3)
    X, Y = (np.delete(array, cell.rows, axis=0) for array in (data.X, data.Y))
    np.testing.assert_allclose(
        cell.scores, LinearRegression().fit(X, Y).predict(data.X[cell.rows]), atol=1e-6
    )
    np.testing.assert_array_equal(cell.predicted, cell.scores > 0.5)
    table = Path("results/mine/tables/micro-f1.md").read_text()
    assert "| Least squares§ |" in table
    assert "§ Computed elsewhere" in table


def test_a_method_from_elsewhere_cannot_be_fitted(folder):
    config = {"methods": {"theirs": {"predictions": "scores"}}}
    with pytest.raises(UserError, match="computed elsewhere, so it cannot be fitted"):
        bimlc.fit_model(write_songs()["path"], labels=3, method="theirs", config=config)
