from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import toy_dataset

from bimlc import DatasetError, fit_model
from bimlc.datasets.dataset import full_digest, load_dataset, save_dataset
from bimlc.datasets.options import ReadOptions
from bimlc.datasets.read import read_with_schema
from bimlc.evaluation.folds import Role, make_folds
from bimlc.evaluation.recipe import SplitRule

DATA = toy_dataset(200)
KEYS = np.random.default_rng(0).integers(0, 40, 200)
ROLES = Role.FIT, Role.VALIDATION, Role.TEST


@pytest.mark.parametrize("splitter", ["folds", "stratified", "repeated"])
def test_no_group_has_two_roles(splitter):
    folds = make_folds(replace(DATA, groups=KEYS), SplitRule(splitter, sample_rows=150))
    for fold in range(5):
        parts = [set(KEYS[folds.rows_for(fold, role)]) for role in ROLES]
        assert all(parts)
        assert sum(map(len, parts)) == len(set(KEYS[folds.rows]))
    if splitter != "repeated":
        assert ((folds.roles == Role.TEST).sum(axis=0) == 1).all()


@pytest.mark.parametrize("times", [KEYS, np.minimum(KEYS, 8)])
def test_each_role_is_later_than_the_one_before(times):
    folds = make_folds(replace(DATA, times=times), SplitRule())
    for fold in range(5):
        fit, validation, test = (times[folds.rows_for(fold, role)] for role in ROLES)
        assert fit.max() < validation.min() <= validation.max() < test.min()
        assert len(fit) + len(validation) == (times < test.min()).sum()
    n_tests = (folds.roles == Role.TEST).sum(axis=0)
    assert n_tests.max() == n_tests[times.argmax()] == 1
    assert n_tests.mean() >= 0.45


@pytest.mark.parametrize(
    ("keys", "rule", "message"),
    [
        ({"groups": KEYS % 3}, SplitRule(), "3 distinct groups are too few"),
        ({"groups": KEYS % 2}, SplitRule(n_splits=2), "1 distinct groups leaves none"),
        ({"times": KEYS % 4}, SplitRule(), "4 distinct times are too few"),
        ({"times": KEYS}, SplitRule("stratified"), "cannot be stratified"),
    ],
)
def test_impossible_splits_are_named(keys, rule, message):
    with pytest.raises(DatasetError, match=message):
        make_folds(replace(DATA, **keys), rule)


def test_they_are_stored_and_change_the_cells_keys(tmp_path):
    variants = DATA, replace(DATA, groups=KEYS), replace(DATA, times=KEYS)
    digests = []
    for data in variants:
        save_dataset(tmp_path / "a.npz", data)
        digests.append(full_digest(load_dataset(tmp_path / "a.npz")))
    assert len(set(digests)) == 3


def read_times(times):
    frame = pd.DataFrame({"when": times, "x": [1, 2, 3], "y": [0, 1, 1]})
    return read_with_schema(frame, ReadOptions("y", time="when"))[0]


@pytest.mark.parametrize(
    "times",
    [
        [10, 9, 10.5],
        ["2024-01-02", "2023-12-31 23:00", "2024-01-02T01:00:00+00:00"],
        ["02.01.2024", "31.12.2023", "01.02.2024"],
        ["1/2/2024", "12/31/2023", "2/1/2024"],
        ["5 Jan 2024", "6 Dec 2023", "1 Feb 2024"],
        pd.to_datetime(["2024-01-02", "2023-12-31", "2024-02-01"]),
    ],
)
def test_times_are_numbers_or_dates_and_no_feature(times):
    data = read_times(times)
    assert (list(data.times), data.feature_names) == ([1, 0, 2], ["x"])


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (["1/2/2024", "2/1/2024", "3/3/2024"], "day or its month"),
        (["2024-01-02", "soon", "2024-01-03"], "row 2: .*'soon'"),
        ([1, None, 2], "row 2: .*every row needs one"),
    ],
)
def test_doubtful_times_are_refused(times, message):
    with pytest.raises(DatasetError, match=message):
        read_times(times)


@pytest.mark.filterwarnings("ignore:Column 'who'")
@pytest.mark.parametrize("split", ["group", "time"])
def test_a_model_is_not_calibrated_on_a_rows_own_kin(split):
    """The labels are noise, but each person's rows are alike."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(100, 6)), columns=list("pqrstu"))
    frame[list("abc")], frame["who"] = rng.integers(0, 2, (100, 3)), range(100)
    frame = frame.loc[frame.index.repeat(3)]
    frame[list("pqrstu")] += rng.normal(scale=0.05, size=(300, 6))
    options = {"labels": list("abc"), "method": "kernel-ridge"}
    leaky = fit_model(frame, columns={"who": "ignore"}, **options)
    honest = fit_model(frame, **{split: "who"}, **options)
    assert (leaky.predict_proba(frame) - 0.5).abs().to_numpy().mean() > 0.4
    assert (honest.predict_proba(frame) - 0.5).abs().to_numpy().mean() < 0.3
