"""Binary relevance on its grid, against one LinearSVC a label."""

import warnings

import numpy as np
from harness import first_folds, show, timed
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC
from skmultilearn.problem_transform import BinaryRelevance

from bimlc import BinaryRelevanceClassifier
from bimlc.models.arrays import append_ones, best_storage
from bimlc.models.svm.labels import default_tolerance, label_signs, primal_objective
from bimlc.studies.config.loading import load_config

GRID = load_config({}).studies["replication"].overrides["br"].grid["C"]
EVERY = {"corel5k": 4, "delicious": 16, "mirflickr": 4}  # which labels are fitted


def compare(name, data):
    X, varying = best_storage(data.X), data.Y[:, data.Y.any(axis=0)]
    Y, tol = varying[:, :: EVERY.get(name, 1)], default_tolerance(data.Y)
    theirs = sparse.csr_matrix(X) if sparse.issparse(X) else X
    BinaryRelevanceClassifier(max_iter=1).fit(X, Y)  # loads the compiled code
    seconds, objective_ratios = np.zeros(3), []
    for C in GRID:
        svm = LinearSVC(C=C, loss="hinge", tol=tol, random_state=0)
        models = [
            OneVsRestClassifier(svm),
            BinaryRelevance(svm, require_dense=[not sparse.issparse(X), True]),
            BinaryRelevanceClassifier(C, tol=tol),
        ]
        seconds += [timed(model.fit, theirs, Y)[0] for model in models]
        weights = np.array([[*m.coef_[0], *m.intercept_] for m in models[0].estimators_])
        reached = primal_objective(append_ones(X), label_signs(Y), weights, C)
        objective_ratios.append(models[-1].diagnostics_["objective"] / reached)
    return seconds * varying.shape[1] / Y.shape[1], objective_ratios


def row(name, seconds, ratios):
    speed_up, objectives = min(seconds[:2]) / seconds[2], f"{min(ratios):.2f} to {max(ratios):.2f}"
    return [name, *(f"{s:.2f}" for s in seconds), f"{speed_up:.1f}", objectives]


warnings.simplefilter("ignore", ConvergenceWarning)
measured = {name: compare(name, data) for name, data in first_folds()}
seconds, ratios = zip(*measured.values(), strict=True)
measured["All five"] = sum(seconds), np.ravel(ratios)
show(
    "linear-svc",
    "BR against LinearSVC",
    "The five values of C on the first fold's inner training rows, on one thread. All three have "
    "the same loss, tolerance and limit of passes. Every 4th label of corel5k and mirflickr and "
    "every 16th of delicious is fitted, and the seconds are scaled to all labels. The ratio is to "
    "the faster rival. Under 1, our objective is the better one.",
    ["Data set", "scikit-learn, s", "scikit-multilearn, s", "BR, s", "Ratio", "Objective ÷ theirs"],
    [row(name, *result) for name, result in measured.items()],
)
