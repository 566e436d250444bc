"""LightGBM for each label. The features are binned once for all of them."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.base import MultiLabelClassifier, TrainingSet, draw_seed
from bimlc.models.parameters import COUNT, POSITIVE, Rule

try:
    import lightgbm
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("It needs LightGBM: pip install 'bimlc[baselines]'") from error

_SETTINGS = {
    "objective": "binary",
    "max_bin": 63,
    "min_data_in_leaf": 3,
    "min_sum_hessian_in_leaf": 0.01,
    "lambda_l2": 1,  # without it, a rare label's leaves get huge values
    "feature_fraction_bynode": 0.3,
    "bagging_fraction": 0.8,
    "num_threads": 1,
    "deterministic": True,
    "force_row_wise": True,
    "verbosity": -1,
}


class BoostedTreesClassifier(MultiLabelClassifier):
    """The parameters are LightGBM's."""

    _rules: ClassVar[dict[str, Rule]] = {
        "num_leaves": COUNT,
        "n_estimators": COUNT,
        "learning_rate": POSITIVE,
    }

    def __init__(
        self,
        num_leaves: int = 15,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        random_state: Any = 0,
    ) -> None:
        self.num_leaves = num_leaves
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.random_state = random_state

    def _fit(self, data: TrainingSet) -> None:
        settings = _SETTINGS | {
            "bagging_freq": int(data.X.shape[0] > 1),  # a share of one row is none
            "num_leaves": self.num_leaves,
            "learning_rate": self.learning_rate,
            "seed": draw_seed(self.random_state),
        }
        binned = lightgbm.Dataset(_as_taken(data.X), params=settings).construct()
        self.boosters_ = [
            lightgbm.train(settings, binned.set_label(y), self.n_estimators)
            for y in np.ascontiguousarray(dense(data.Y).T)
        ]

    def _scores(self, X: Matrix) -> Array:
        X = _as_taken(X)
        return np.column_stack(
            [b.predict(X, raw_score=True, num_threads=1) for b in self.boosters_]
        )


def _as_taken(X: Matrix) -> Matrix:
    return sparse.csr_matrix(X) if sparse.issparse(X) else X
