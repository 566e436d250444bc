from dataclasses import replace

import numpy as np
import pytest
from support import FOLDS, toy_dataset

from bimlc import DatasetError
from bimlc.evaluation.splits import Role, load_splits, make_splits, save_splits


@pytest.mark.parametrize("kind", ["folds", "stratified"])
@pytest.mark.parametrize("seed", range(5))
def test_each_row_is_tested_once_and_a_fifth_of_the_rest_validates(kind, seed):
    splits = make_splits(toy_dataset(103), replace(FOLDS, splits=kind, seed=seed))
    assert ((splits.roles == Role.TEST).sum(axis=0) == 1).all()
    for roles in splits.roles:
        assert (roles == Role.VALIDATION).sum() == round(0.2 * (roles != Role.TEST).sum())


@pytest.mark.parametrize("kind", ["folds", "stratified", "repeated"])
def test_the_seed_decides(kind):
    data = toy_dataset(60)
    roles = [make_splits(data, replace(FOLDS, splits=kind, seed=s)).roles for s in (0, 0, 1)]
    assert (roles[0] == roles[1]).all()
    assert (roles[0] != roles[2]).any()


def test_stratification_spreads_a_rare_label():
    data = toy_dataset(200)
    data.Y[:, 0] = np.arange(200) < 5
    splits = make_splits(data, replace(FOLDS, splits="stratified"))
    assert [data.Y[splits.rows_for(k, Role.TEST), 0].sum() for k in range(5)] == [1] * 5


def test_repeated_and_predefined_splits():
    data = replace(toy_dataset(50), n_train=30)
    repeated = make_splits(data, replace(FOLDS, splits="repeated", n_splits=7))
    assert (repeated.roles == Role.TEST).sum(axis=1).tolist() == [10] * 7
    predefined = make_splits(data, replace(FOLDS, splits="predefined"))
    assert predefined.rows_for(0, Role.TEST).tolist() == list(range(30, 50))


@pytest.mark.parametrize(("n_rows", "kept"), [(100, 100), (101, 40)])
def test_only_a_set_above_the_limit_is_sampled(n_rows, kept):
    splits = make_splits(toy_dataset(n_rows), replace(FOLDS, sample_above=100, sample_rows=40))
    assert len(set(splits.rows)) == kept


def test_the_filter_keeps_exactly_the_labels_of_every_fold(public):
    data = public("genbase")
    splits = make_splits(data, replace(FOLDS, drop_absent_labels=True))
    folds = [data.Y[splits.rows_for(k, Role.TEST)] for k in range(5)]
    assert splits.labels.tolist() == [j for j in range(27) if all(Y[:, j].any() for Y in folds)]
    assert 12 <= len(splits.labels) <= 18
    assert len(make_splits(data, FOLDS).labels) == 27


@pytest.mark.parametrize("kind", ["folds", "stratified"])
def test_too_few_rows_are_refused(kind):
    with pytest.raises(DatasetError, match="4 rows are too few"):
        make_splits(toy_dataset(4), replace(FOLDS, splits=kind))


def test_splits_survive_the_disk(tmp_path):
    data = toy_dataset(30)
    splits = make_splits(data, FOLDS)
    save_splits(tmp_path / "splits.npz", splits, data)
    np.testing.assert_equal(vars(load_splits(tmp_path / "splits.npz")), vars(splits))
