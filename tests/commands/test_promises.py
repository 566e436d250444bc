"""What a model promises is what it delivers, on real comments made untidy as files really are."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from leaky_data import customers
from sklearn.neighbors import KNeighborsClassifier
from support import learnable

from bimlc import DatasetError, fit_model, load_model, load_results
from bimlc.errors import ConfigError

pytestmark = pytest.mark.filterwarnings("ignore::bimlc.errors.Notice")


def as_frame(data, rows):
    (texts,), names = data.texts.values(), np.array(data.label_names)
    cells = [(texts[row], ";".join(names[data.Y[row] == 1])) for row in rows]
    return pd.DataFrame(cells, columns=["text", "tags"])


@pytest.fixture(scope="module")
def comments(public):
    """400 to train on, and 2,000 new ones."""
    return [as_frame(public("goemotions"), rows) for rows in (range(400), range(-2000, 0))]


def fitted(frame, **options):
    with warnings.catch_warnings(record=True, action="always") as said:
        model = fit_model(frame, "tags", **options)
    return model, " ".join(str(warning.message) for warning in said)


def twice(frame, prefix=""):
    return pd.concat([frame, frame[:200].assign(text=prefix + frame["text"][:200])])


UNTIDY = {
    "as they are": (lambda f: f, ""),
    "shuffled": (
        lambda f: f.assign(tags=f["tags"].sample(frac=1, random_state=0).values),
        "no better",
    ),
    "repeated": (twice, "stay in one fold"),
    "replied to": (lambda f: twice(f, "Re: "), "stay in one fold"),
    "numbered": (lambda f: f.sort_values("tags").assign(ticket=range(1000, 1400)), "'ticket'"),
    "filed": (lambda f: f.assign(queue=f["tags"].str.upper()), "'queue'"),
}


@pytest.mark.parametrize("method", ["bidirectional-plus", "ml-knn"])
@pytest.mark.parametrize("case", UNTIDY)
def test_the_promise_holds(comments, case, method):
    (training, new), (spoil, notice) = comments, UNTIDY[case]
    model, said = fitted(spoil(training), method=method)
    assert notice in said
    delivered = model.evaluate(new).metrics["micro_f1"]
    assert model.expected["micro_f1"] == pytest.approx(delivered, abs=0.045)


def test_a_precision_is_reached_or_refused_and_trained_rows_are_not_scored(comments):
    (training, new), (model, said) = comments, fitted(comments[0])
    assert "no better" not in said
    with pytest.raises(ConfigError, match=r"0\.95\. The most that it can promise is 0\.\d+, at a"):
        model.predict(new, precision=0.95)
    assert model.evaluate(new, precision=0.6).metrics["micro_precision"] >= 0.6
    with pytest.warns(UserWarning, match=r"precision of 0\.6, expect a recall of \d+ %"):
        model.predict(new[:1], precision=0.6)

    with pytest.raises(DatasetError, match="trained on all these 400 rows"):
        model.evaluate(training)
    with pytest.warns(UserWarning, match="Left out 400 of the 500 rows"):
        mixed = model.evaluate(pd.concat([training, new[:100]]))
    assert mixed.metrics.equals(model.evaluate(new[:100]).metrics)
    assert mixed.mistakes["text"].isin(new["text"]).all()


def test_a_text_that_nearly_repeats_a_training_text_is_not_scored(comments, tmp_path):
    signature = (
        " Sent from my phone, so please excuse the typos and do not print this if you can help it."
    )
    training, new = (rows[:300].assign(text=rows["text"] + signature) for rows in comments)
    fitted(training, method="frequency")[0].save(tmp_path / "model.bimlc")
    model, long = load_model(tmp_path / "model.bimlc"), comments[0]["text"].str.count(r"\w+") > 20
    edited = training[long[:300]].assign(
        text=lambda rows: (
            "I said: " + rows["text"].str.upper().str.replace(r"^\S+", "so", regex=True)
        )
    )
    assert len(edited) > 30
    with pytest.warns(UserWarning, match=f"Left out {len(edited)} of the {len(edited) + 300} rows"):
        mixed = model.evaluate(pd.concat([edited, new]))
    assert mixed.metrics.equals(model.evaluate(new).metrics)


@pytest.mark.parametrize("options", ["--folds 2", "--test new.csv", "--time day --folds 2"])
def test_a_run_scores_no_repeat_of_a_training_row(bimlc, folder, comments, options):
    training, new = comments
    rows = twice(training).sample(frac=1, random_state=0)
    (rows.assign(day=np.arange(600) // 10) if "day" in options else rows).to_csv(
        "rows.csv", index=False
    )
    pd.concat([training[:300], new[:300]]).to_csv("new.csv", index=False)
    Path("my.yaml").write_text("methods: {kernel-ridge: {grid: {alpha: [1]}}}")
    bimlc(f"run --data rows.csv --labels tags --methods kernel-ridge --config my.yaml {options}")
    (study,) = Path("results").glob("rows-csv*")
    assert 0.3 < load_results(study).table(setting="thresholds=tuned").iloc[0, 0] < 0.5


@pytest.mark.parametrize("method", ["bidirectional-plus", "br", "cplst"])
def test_on_sixty_rows_the_thresholds_stay_sensible(comments, method):
    model, _ = fitted(comments[0][:60], method=method)
    assert 0.3 < model.predict(comments[1]).sum(axis=1).mean() < 4  # a comment has 1.2 of 28


def test_the_choice_among_many_points_does_not_flatter():
    """The labels are noise, so the best of 15 points is best by luck alone."""
    grid = {"n_neighbors": range(1, 31, 2)}
    config = {"methods": {"knn": {"estimator": KNeighborsClassifier(), "grid": grid}}}
    options = {"method": "knn", "config": config, "metric": "hamming_loss", "thresholds": False}
    frames = [pd.DataFrame(learnable(40, seed=seed)[0]).add_prefix("x") for seed in range(6)]
    promised = [
        fit_model(f.assign(y=1 * (f.pop("x0") > 0)), ["y"], **options).expected["hamming_loss"]
        for f in frames
    ]
    assert np.mean(promised) > 0.43


def test_a_column_that_the_model_leans_on_may_not_go_empty():
    frame = customers(600).assign(tags=lambda f: np.where(f["age"] > 50, "old", "young"))
    (model, _), new = fitted(frame[:400], method="logistic"), frame[400:]
    for use in (model.predict, model.evaluate):
        with pytest.raises(DatasetError, match=r"'age' is empty in 200 of 200 rows.*age=ignore"):
            use(new.assign(age=np.nan))
    with pytest.warns(UserWarning, match="'use3' is empty.*hardly uses it"):
        assert model.evaluate(new.assign(use3=np.nan)).metrics["micro_f1"] > 0.9
    assert len(model.predict(new[:1].assign(age=np.nan))) == 1


def test_wrong_labels_are_among_the_suspects(bimlc, folder, public):
    data, rng = public("nlupp-banking"), np.random.default_rng(0)
    frame = as_frame(data, range(len(data.Y))).rename_axis("id")
    wrong = rng.choice(len(frame), len(frame) // 50, replace=False)
    for row in wrong:
        absent = np.array(data.label_names)[data.Y[row] == 0]
        frame.loc[row, "tags"] = f"{frame['tags'][row]};{rng.choice(absent)}".strip(";")
    frame.to_csv("intents.csv")
    assert "most likely wrong are in intents-suspects.csv" in bimlc("fit intents.csv --labels tags")
    listed = pd.read_csv("intents-suspects.csv")[: len(wrong)]
    assert listed["identifier"].isin(wrong).mean() >= 0.6  # one draw; the benchmark has the mean
    assert listed["text"].tolist() == frame["text"][listed["row"] - 1].tolist()
    kept = load_model("intents.bimlc").suspects
    assert list(kept) == ["row", "label", "given", "probability"]
    assert (kept["row"][: len(wrong)] == listed["row"] - 1).all()


def test_predict_takes_rows_in_any_usual_shape(comments):
    (model, _), texts = fitted(comments[0][:100], method="cplst"), comments[1]["text"][5:8]
    expected, records = model.predict_proba(texts.to_frame()), [{"text": t} for t in texts]
    assert model.predict_proba(texts.rename(None)).equals(expected)
    for given in (list(texts), texts.to_numpy(), records, {"text": list(texts)}):
        np.testing.assert_allclose(model.predict_proba(given), expected)
    for given in (records[0], pd.Series(records[0]), [texts[5]]):
        np.testing.assert_allclose(model.predict_proba(given), expected[:1])

    (model, _), row = fitted(customers(), method="cplst"), customers(seed=1)[:1]
    for given in (row.iloc[0], row.iloc[0].to_dict(), row.to_dict("records"), row.to_dict("list")):
        assert model.predict(given).equals(model.predict(row))
    for given, message in [(["a text"], "The model needs 'age'"), ([], "no rows")]:
        with pytest.raises(DatasetError, match=message):
            model.predict(given)


def test_the_promise_is_for_rows_that_repeat_no_training_row():
    """Those that were sent again and again are the hard ones here, and `evaluate` skips them."""
    X, Y = learnable(1500, n_features=20)
    Y[:40] = 1 - Y[:40]
    frame = pd.concat([pd.DataFrame(X).add_prefix("x"), pd.DataFrame(Y).add_prefix("y")], axis=1)
    model = fit_model(pd.concat([frame[:500], *[frame[:40]] * 5]), 5, method="logistic")
    delivered = model.evaluate(pd.concat([frame[500:], *[frame[:40]] * 5])).metrics["micro_f1"]
    assert model.expected["micro_f1"] == pytest.approx(delivered, abs=0.03)


def test_the_promise_is_not_that_of_a_model_without_the_one_large_group():
    X = np.random.default_rng(0).random((1500, 2))
    tags = [f"t{int(across)}{int(down)}" for across, down in X * 8]
    frame = pd.DataFrame({"x": X[:, 0], "y": X[:, 1], "tags": tags})
    training = frame[:1000].assign(site=np.arange(1000).clip(max=100) // 10)
    model, _ = fitted(training, group="site", method=KNeighborsClassifier(1), thresholds=False)
    delivered = model.evaluate(frame[1000:]).metrics["micro_f1"]
    assert model.expected["micro_f1"] == pytest.approx(delivered, abs=0.08)
