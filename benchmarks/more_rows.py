"""The default model on more and more rows, inside and past the range of its exact kernels."""

import numpy as np
from development import load, micro_f1, split
from harness import show, timed

from bimlc import BiDirectionalPlusClassifier

N_TRAINING_ROWS = 12_933  # of 20ng's training file


def row(n_rows, **params):
    rows = np.random.default_rng(0).permutation(N_TRAINING_ROWS)[:n_rows]
    X, Y, X_test, Y_test = split("20ng", rows, np.arange(N_TRAINING_ROWS, len(load("20ng").Y)))
    seconds, model = timed(BiDirectionalPlusClassifier(**params).fit, X, Y)
    score = micro_f1(Y_test, model.predict(X_test))
    return [f"{n_rows:,}", f"{model.max_exact_rows:,}", f"{score:.1f}", f"{seconds:.0f}"]


show(
    "more-rows",
    "More rows",
    "Micro-F1 in % on 20ng's test file, and processor time on one thread.",
    ["Training rows", "Most exact rows", "Micro-F1", "Seconds to fit"],
    [
        *(row(n_rows) for n_rows in (4000, 8000, 8001, N_TRAINING_ROWS)),
        *(row(n_rows, max_exact_rows=4000) for n_rows in (4001, 8000, N_TRAINING_ROWS)),
    ],
)
