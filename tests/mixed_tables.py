"""Synthetic tables with skewed, mixed and irrelevant columns, for a test and a benchmark."""

import numpy as np


def smooth_table(n_rows, seed=0):
    """Labels are smooth in 8 numbers and a category; 40 more columns are noise."""
    rng = np.random.default_rng(seed)
    Z, category = rng.normal(size=(n_rows, 8)), np.eye(5)[rng.integers(0, 5, n_rows)]
    terms = np.c_[Z, Z[:, 0] * Z[:, 1] > 0, Z[:, 2] > 0.5, np.abs(Z[:, 3]), category]
    weights = rng.normal(size=(16, 10)) * (rng.random((16, 10)) < 0.25)
    weights[8:] *= 2
    signal = terms @ weights
    signal = (signal - signal.mean(axis=0)) / signal.std(axis=0)
    Y = signal + 0.4 * rng.normal(size=signal.shape) > rng.uniform(0.3, 1.5, 10)
    noise = np.exp(rng.normal(size=(n_rows, 20))), 50 * rng.normal(size=(n_rows, 20))
    return np.c_[1000 * np.exp(2 * Z[:, :4]), Z[:, 4:], category, *noise], Y.astype(int)


def rule_table(n_rows, seed=0):
    """Labels are rules on 12 of 40 log-normal columns, with 3 % of the cells flipped."""
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(n_rows, 40))
    a, b, c, d = (Z[:, columns] for columns in rng.integers(0, 12, (8, 4)).T)
    Y = ((a > 0.3) & (b < 0.5)) | ((c > 1) & (d > 0))
    return np.exp(2 * Z), (Y ^ (rng.random(Y.shape) < 0.03)).astype(int)


def cutoff_table(n_rows, seed=0, n_labels=12, n_common=3):
    """Rare labels follow sharp cut-offs in 5 skewed columns of 20, some only within a category.

    The common ones are smooth. A twentieth of the rare labels' cases is missed.
    """
    rng = np.random.default_rng(seed)
    Z, category = rng.normal(size=(n_rows, 20)), rng.integers(0, 6, n_rows)
    common = Z[:, 5:11] @ rng.normal(size=(6, n_common)) + rng.normal(size=(n_rows, n_common)) > 3
    rare = []
    for label in range(n_labels - n_common):
        a, b = (Z[:, column] for column in rng.choice(5, 2, replace=False))
        low = rng.uniform(1.4, 2)
        rules = [
            a > low + 0.2,
            (a > low - 0.5) & (b < -0.4),
            (a > low - 0.8) & (category == rng.integers(6)),
            (a > low - 0.6) & (a < low - 0.35),
        ]
        rare.append(rules[label % 4] & (rng.random(n_rows) > 0.05))
    return np.c_[np.exp(2 * Z), np.eye(6)[category]], np.c_[common, *rare].astype(int)
