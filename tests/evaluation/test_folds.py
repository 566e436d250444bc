from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from support import toy_dataset

from bimlc import DatasetError, load_results
from bimlc.evaluation.folds import Role, make_folds
from bimlc.evaluation.recipe import SplitRule
from bimlc.evaluation.splitters import StratifiedFolds
from bimlc.studies.config.sections import Protocol
from bimlc.studies.planning.plan import make_split_rule


@pytest.mark.parametrize("kind", ["folds", "stratified"])
@pytest.mark.parametrize("seed", range(5))
def test_each_row_is_tested_once_and_a_fifth_of_the_rest_validates(kind, seed):
    folds = make_folds(toy_dataset(103), SplitRule(splitter=kind, seed=seed))
    assert ((folds.roles == Role.TEST).sum(axis=0) == 1).all()
    for roles in folds.roles:
        assert (roles == Role.VALIDATION).sum() == round(0.2 * (roles != Role.TEST).sum())


@pytest.mark.parametrize("kind", ["folds", "stratified", "repeated"])
def test_the_seed_decides(kind):
    data = toy_dataset(60)
    roles = [make_folds(data, SplitRule(splitter=kind, seed=s)).roles for s in (0, 0, 1)]
    assert (roles[0] == roles[1]).all()
    assert (roles[0] != roles[2]).any()


def test_stratification_spreads_a_rare_label():
    data = toy_dataset(200)
    data.Y[:, 0] = np.arange(200) < 5
    folds = make_folds(data, SplitRule(splitter="stratified"))
    assert [data.Y[folds.rows_for(k, Role.TEST), 0].sum() for k in range(5)] == [1] * 5


def test_repeated_and_predefined_splits():
    data = replace(toy_dataset(50), n_train=30)
    repeated = make_folds(data, SplitRule(splitter="repeated", n_splits=7))
    assert (repeated.roles == Role.TEST).sum(axis=1).tolist() == [10] * 7
    predefined = make_folds(data, SplitRule(splitter="predefined"))
    assert predefined.rows_for(0, Role.TEST).tolist() == list(range(30, 50))


@pytest.mark.parametrize(("n_rows", "kept"), [(100, 100), (101, 40)])
def test_only_a_set_above_the_limit_is_sampled(n_rows, kept):
    rule = make_split_rule(Protocol(sample_above=100, sample_rows=40), n_rows)
    folds = make_folds(toy_dataset(n_rows), rule)
    assert len(set(folds.rows)) == kept


def test_the_filter_keeps_exactly_the_labels_of_every_fold(public):
    data = public("genbase")
    folds = make_folds(data, SplitRule(drop_absent_labels=True))
    tests = [data.Y[folds.rows_for(k, Role.TEST)] for k in range(5)]
    assert folds.labels.tolist() == [j for j in range(27) if all(Y[:, j].any() for Y in tests)]
    assert 12 <= len(folds.labels) <= 18
    assert len(make_folds(data, SplitRule()).labels) == 27


@pytest.mark.parametrize("kind", ["folds", "stratified"])
def test_too_few_rows_are_refused(kind):
    with pytest.raises(DatasetError, match="4 rows are too few"):
        make_folds(toy_dataset(4), SplitRule(splitter=kind))


def test_a_splitter_works_in_scikit_learn():
    data = toy_dataset(60)
    splitter = StratifiedFolds(3, np.random.RandomState(0))
    assert cross_val_score(Ridge(), data.X, data.Y, cv=splitter).shape == (3,)


def test_the_folds_are_those_of_the_reference_results(yeast):
    folds = make_folds(yeast, SplitRule(drop_absent_labels=True))
    assert folds.digest() == load_results("replication").about.datasets["yeast"].splits
