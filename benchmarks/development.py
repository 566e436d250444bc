"""The data sets that the default model was developed on, split and scored.

thyroid is not in the catalogue: MEKA's thyroid-L7.arff is read from thyroid/ in BIMLC_MIRROR.
"""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import arff

from bimlc import Dataset, fetch_dataset
from bimlc.datasets.dataset import take_rows
from bimlc.evaluation.encoders import MedianImputer, TfIdf
from bimlc.evaluation.metrics.counts import Counts
from bimlc.models.arrays import best_storage

NAMES = (
    *("emotions", "scene", "yeast", "medical", "enron", "mirflickr", "bibtex", "corel5k"),
    *("delicious", "goemotions", "nlupp-banking", "20ng", "thyroid"),
)
MOST_TEST_ROWS = 3000


@cache
def load(name):
    if name != "thyroid":
        return fetch_dataset(name)
    path = Path(os.environ["BIMLC_MIRROR"], "thyroid/thyroid-L7.arff")
    table = pd.DataFrame(arff.loadarff(path)[0])
    X, Y = pd.get_dummies(table.iloc[:, 7:], drop_first=True), table.iloc[:, :7] != b"NEG"
    return Dataset(X.to_numpy(float), Y.to_numpy(np.int8), list(X), list(Y))


def random_split(name, n_rows, seed):
    """A small set gives 70 % of its rows at most."""
    order = np.random.default_rng([seed, n_rows]).permutation(len(load(name).Y))
    training, test = np.split(order, [min(n_rows, int(0.7 * len(order)))])
    return split(name, training, test[:MOST_TEST_ROWS])


def split(name, training_rows, test_rows):
    """X, Y, X_test and Y_test."""
    training, test = (take_rows(load(name), rows) for rows in (training_rows, test_rows))
    encoder = (TfIdf() if training.texts else MedianImputer()).fit(training)
    X, X_test = (best_storage(encoder.transform(part).X) for part in (training, test))
    return X, training.Y, X_test, test.Y


def micro_f1(Y, predicted):
    return 100 * float(Counts.along(0, Y, predicted).pooled().f1())


def macro_f1(Y, predicted):
    return 100 * float(Counts.along(0, Y, predicted).f1().mean())
