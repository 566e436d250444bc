"""`fit_model`, `load_model` and `bimlc evaluate`, against the other commands."""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score, precision_recall_fscore_support
from support import learnable, write_songs

from bimlc import fit_model, load_model

SAVED = Path(__file__).parents[1] / "released/models-1"
LABELS = ["=urgent", "billing", "bug"]
pytestmark = pytest.mark.filterwarnings("ignore::bimlc.errors.Notice")


def written(kind=""):
    table = pd.read_csv("new-predictions.csv").rename(columns={"'=urgent": "=urgent"})
    return table[[kind + label for label in LABELS]].to_numpy()


@pytest.fixture
def noisy(folder):
    """A model of rows that no method gets all right, and other rows."""
    X, Y = learnable(900, 6, 4)
    frame = pd.DataFrame(np.c_[X[:, :4], Y], columns=[*"pqrs", *"abcd"])
    return fit_model(frame[:600], list("abcd"), method="cplst"), frame[600:]


@pytest.mark.parametrize("method", ["bidirectional-plus", "cplst"])
def test_python_gives_what_the_commands_give(bimlc, tickets, method):
    bimlc(f"fit tickets.csv --labels tags --impute --scale --seed 3 --method {method}")
    bimlc("predict tickets.bimlc new.csv --probabilities")
    frame, new = pd.read_csv("tickets.csv"), pd.read_csv("new.csv").set_axis(range(60, 0, -2))
    fitted = fit_model(frame, "tags", method=method, impute=True, scale=True, seed=3)
    fitted.save("again.bimlc")
    for model in (fitted, load_model("again.bimlc"), load_model("tickets.bimlc")):
        assert list(model.predict(new)) == LABELS
        assert model.predict(new).index.equals(new.index)
        np.testing.assert_array_equal(model.predict("new.csv"), written())
        np.testing.assert_allclose(model.predict_proba(new), written("probability:"), atol=1e-5)
        np.testing.assert_allclose(
            model.predict_proba(new[3:4]), written("probability:")[3:4], atol=1e-5
        )


def test_files_of_format_1(tickets):
    for name in ("bidirectional-plus", "cplst"):
        scores = pd.read_csv(SAVED / f"{name}.csv").filter(like="score:").to_numpy()
        load_model(SAVED / f"{name}.bimlc").save("again.bimlc")
        model = load_model("again.bimlc")
        np.testing.assert_array_equal(model.predict("new.csv"), scores > 0)
        assert model.evaluate("tickets.csv", "tags").metrics["micro_f1"] > 0.8
    with pytest.raises(ValueError, match=r"no probabilities\. Fit it again"):
        model.predict_proba("new.csv")
    probabilities = load_model(SAVED / "bidirectional-plus.bimlc").predict_proba("new.csv")
    truth = [[label in tags for label in LABELS] for tags in tickets]
    assert np.abs(probabilities.to_numpy() - truth).mean() < 0.1


def test_decisions(noisy):
    model, new = noisy
    plain, probabilities = model.predict(new), model.predict_proba(new)
    ranks = probabilities.rank(axis=1, ascending=False)
    assert model.predict(new, top_k=2).equals((ranks <= 2).astype(int))
    assert model.predict(new, top_k=9).all(axis=None)

    is_empty, filled = plain.sum(axis=1) == 0, model.predict(new, at_least_one=True)
    assert is_empty.any()
    assert filled[~is_empty].equals(plain[~is_empty])
    assert filled[is_empty].equals((ranks[is_empty] == 1).astype(int))

    reached = [model.evaluate(new, precision=p).metrics["micro_precision"] for p in (0.6, 0.8)]
    assert reached == pytest.approx([0.64, 0.84], abs=0.05)
    both = model.predict(new, precision=0.8) & model.predict(new, top_k=1)
    assert model.predict(new, precision=0.8, top_k=1).equals(both)


def test_suggestions_are_the_likeliest_labels(noisy):
    model, new = noisy
    best, P = model.suggest(new, top_k=2), model.predict_proba(new)
    expected = [(row, *cell) for row, own in P.iterrows() for cell in own.nlargest(2).items()]
    assert list(best.itertuples(name=None)) == expected
    assert len(model.suggest(new.iloc[0].to_dict())) == 4  # there are no more labels


def test_a_model_without_probabilities_suggests_by_its_scores(tickets):
    scores = pd.read_csv(SAVED / "cplst.csv").filter(like="score:").to_numpy()
    with pytest.warns(UserWarning, match="has no probabilities"):
        best = load_model(SAVED / "cplst.bimlc").suggest("new.csv", top_k=1)
    assert best["label"].tolist() == [LABELS[j] for j in scores.argmax(axis=1)]
    assert best["probability"].isna().all()


@pytest.mark.parametrize("option", [{"precision": 90}, {"top_k": 0}, {"top_k": 1.5}])
def test_a_bad_decision_is_named(noisy, option):
    model, new = noisy
    with pytest.raises(ValueError, match=f"{next(iter(option))} is"):
        model.predict(new, **option)


def test_evaluate_agrees_with_scikit_learn(noisy):
    model, new = noisy
    found, Y, predicted = model.evaluate(new.iloc[:, ::-1]), new[list("abcd")], model.predict(new)
    assert found.metrics["macro_f1"] == pytest.approx(f1_score(Y, predicted, average="macro"))
    np.testing.assert_allclose(
        found.labels[["precision", "recall", "f1", "support"]].T,
        precision_recall_fscore_support(Y, predicted),
    )
    for row, label, kind in found.mistakes[["row", "label", "mistake"]].to_numpy():
        assert predicted[label].iloc[row] == (kind == "wrong") != Y[label].iloc[row]
    with pytest.raises(ValueError, match="labels lack 'd'"):
        model.evaluate(new, list("abc"))


def test_the_evaluate_command(bimlc, tickets):
    bimlc("fit tickets.csv --labels tags --impute --method cplst --metric jaccard")
    rows = pd.read_csv("tickets.csv", dtype=str)
    rows["subject"] += " again today"
    rows.loc[0, ["subject", "tags"]] = "<script>crash error login", "Billing;novel"
    rows.to_csv("later.csv", index=False)
    said = bimlc("evaluate tickets.bimlc later.csv --top-k 1")
    assert "does not know 'novel'. These 1 of" in said
    assert "from each row's 1 likeliest" in said
    page = Path("later-evaluation/report.html").read_text()
    assert "&lt;script&gt;crash" in page
    assert 'alt="Calibration"' in page
    table = pd.read_csv("later-evaluation/tables/by-label.csv", index_col=0)
    assert table["Support"]["billing"] == rows["tags"].str.contains("illing").sum()
    assert "'=urgent" in table.index
    assert pd.read_csv("later-evaluation/tables/scores.csv").iloc[0, 0].startswith("Jaccard")
    assert "Replaced the later-evaluation/report.html" in bimlc("evaluate tickets.bimlc later.csv")

    Path("paper/figures").mkdir(parents=True)
    Path("paper/figures/mine.pdf").touch()
    bimlc("evaluate tickets.bimlc later.csv -o paper")
    assert Path("paper/figures/mine.pdf").exists()
    for rest, message in {
        "new.csv": "which of .* are the labels",
        "later.csv --labels channel": "its labels are 'chat', 'mail', but the model's",
        "later.csv -o new.csv": "Name another",
    }.items():
        with pytest.raises(SystemExit, match=message):
            bimlc(f"evaluate tickets.bimlc {rest}")


def test_a_libsvm_file_may_lack_a_label(folder):
    Path("a.svm").write_text("0 1:1\n1 2:1\n2 3:1\n" * 9)
    Path("b.svm").write_text("0 1:1\n2 3:1\n0 3:1\n")
    labels = fit_model("a.svm", method="cplst").evaluate("b.svm").labels
    assert list(labels["support"]) == [2, 0, 1]


def test_an_estimator_may_be_the_method_and_no_generator_is_touched(folder):
    before = np.random.get_state()[1].copy(), random.getstate()  # noqa: NPY002
    model = fit_model(write_songs()["path"], 3, method=Ridge(), thresholds=False)
    np.testing.assert_equal((np.random.get_state()[1], random.getstate()), before)  # noqa: NPY002
    songs = pd.read_csv("songs.csv").to_numpy()
    expected = Ridge().fit(songs[:, :4], songs[:, 4:]).predict(songs[:, :4]) > 0.5
    model.save("songs.bimlc")
    np.testing.assert_array_equal(load_model("songs.bimlc").predict("songs.csv"), expected)
