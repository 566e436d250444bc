"""Parabel's label trees, as Omikuji grows them at its default settings."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from bimlc.models.arrays import Matrix
from bimlc.models.base import TopLabelsClassifier, TrainingSet
from bimlc.models.parameters import COUNT, POSITIVE, Rule
from bimlc.models.threads import n_threads
from bimlc.models.top_labels import N_LISTED, TopLabels

try:
    import omikuji
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("It needs Omikuji: pip install omikuji") from error


class OmikujiClassifier(TopLabelsClassifier):
    """A score is Omikuji's, which lies between 0 and 1, less ½.

    Omikuji takes no seed, so no two fits are alike. A fitted one cannot be pickled or saved.

    Parameters
    ----------
    n_trees : how many trees are averaged.
    C : of the SVM in each node.
    beam_size : how many nodes of each level a row visits.
    """

    _rules: ClassVar[dict[str, Rule]] = {"n_trees": COUNT, "C": POSITIVE, "beam_size": COUNT}

    def __init__(self, n_trees: int = 3, *, C: float = 1, beam_size: int = 10) -> None:
        self.n_trees = n_trees
        self.C = C
        self.beam_size = beam_size

    def _fit(self, data: TrainingSet) -> None:
        Y = sparse.csr_array(data.Y)
        self.n_labels_, self.trees_ = Y.shape[1], self._grown(data.X, Y) if Y.nnz else None

    def _grown(self, X: Matrix, Y: sparse.csr_array) -> Any:
        settings = omikuji.Model.default_hyper_param()
        settings.n_trees, settings.linear_c = self.n_trees, self.C
        with TemporaryDirectory() as folder:
            path = Path(folder, "rows.txt")
            with path.open("w", encoding="ascii", newline="\n") as file:
                file.writelines(_lines(X, Y))
            with _silence():
                return omikuji.Model.train_on_data(str(path), settings, n_threads())

    def _top_labels(self, X: Matrix) -> TopLabels:
        shape = X.shape[0], min(N_LISTED, self.n_labels_)
        fillers = np.arange(shape[1])
        labels, scores = np.tile(fillers, (shape[0], 1)), np.zeros(shape)
        if self.trees_ is not None:
            self.trees_.init_prediction_thread_pool(n_threads())
            for row, features in enumerate(_unit_rows(X)):
                found, values = zip(
                    *self.trees_.predict(features, self.beam_size, shape[1]), strict=True
                )
                # Its beam may reach fewer labels than a row lists.
                labels[row] = np.r_[found, fillers[~np.isin(fillers, found)]][: shape[1]]
                scores[row, : len(values)] = values
        return TopLabels.best_of(labels, scores - 0.5)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.non_deterministic = True
        return tags


def _unit_rows(X: Matrix) -> Iterator[Iterator[tuple[int, float]]]:
    """Each row's pairs of a feature and its value."""
    rows = normalize(sparse.csr_array(X))
    for start, stop in pairwise(rows.indptr):
        yield zip(rows.indices[start:stop].tolist(), rows.data[start:stop].tolist(), strict=True)


def _lines(X: Matrix, Y: sparse.csr_array) -> Iterator[str]:
    """In the format of the Extreme Classification Repository, which is all that Omikuji reads."""
    yield f"{X.shape[0]} {X.shape[1]} {Y.shape[1]}\n"
    for features, labels in zip(_unit_rows(X), np.split(Y.indices, Y.indptr[1:-1]), strict=True):
        cells = [f"{feature}:{value:.6g}" for feature, value in features]
        yield " ".join([",".join(map(str, labels.tolist())), *cells]) + "\n"


@contextmanager
def _silence() -> Iterator[None]:
    """Omikuji writes its log and its progress bars past Python, and has no switch for them."""
    sys.stdout.flush()
    sys.stderr.flush()
    kept = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        with Path(os.devnull).open("wb") as nowhere:
            for stream in kept:
                os.dup2(nowhere.fileno(), stream)
        yield
    finally:
        for stream, copy in kept.items():
            os.dup2(copy, stream)
            os.close(copy)
