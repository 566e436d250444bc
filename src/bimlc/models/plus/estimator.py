"""The improved bi-directional model as a scikit-learn estimator."""

from functools import partial
from typing import Any, ClassVar

import numpy as np
from sklearn.utils import gen_batches

from bimlc.models.arrays import Array, Matrix, dense
from bimlc.models.base import MultiLabelClassifier, TrainingSet, draw_seed
from bimlc.models.parameters import COUNT, COUNT_OR_ZERO, Rule, one_of
from bimlc.models.plus.boosting import Correction, fit_correction
from bimlc.models.plus.decoder import fit_decoder
from bimlc.models.plus.experts import blend_weights, fit_kernel_expert
from bimlc.models.plus.forest import Forest, fit_forest
from bimlc.models.plus.link import fit_link
from bimlc.models.plus.views import correlation_weights, fit_flattener, importance_weights, weighted
from bimlc.models.thresholds import OBJECTIVES, best_thresholds

_KERNELS = ("importance-kernel", "correlation-kernel", "plain-kernel")
PARTS = (*_KERNELS, "forest", "feature-code", "label-code", "link", "boosting")
_BATCH_ROWS = 2048


class BiDirectionalPlusClassifier(MultiLabelClassifier):
    """A blend of kernel ridge and trees predicts the labels, and boosted trees correct some.

    Each stage learns from the held-out predictions of the one before, so one fit needs no
    validation rows, no grid and no scaling.

    Parameters
    ----------
    objective : what the thresholds optimise: "micro_f1", "macro_f1" or "hamming_loss". None
        cuts the probabilities at ½.
    n_feature_codes : the width of S, the principal components of the weighted features.
    n_label_codes : the width of Z, the principal components of the predicted labels. With
        either code, a decoder corrects the blend.
    max_exact_rows : on more rows, the kernels use 2000 landmarks and memory is linear in the rows.
    without : a part to leave out, for ablations: "importance-kernel", "correlation-kernel",
        "plain-kernel", "forest", "feature-code", "label-code", "link" or "boosting".
    random_state : seeds the trees and the samples of rows.

    Attributes
    ----------
    blend_ : the weight of each kernel and of the forest, by name.
    thresholds_ : array of shape (n_labels,), on the probabilities.
    """

    _rules: ClassVar[dict[str, Rule]] = {
        "objective": one_of(*OBJECTIVES).or_none(),
        "n_feature_codes": COUNT_OR_ZERO,
        "n_label_codes": COUNT_OR_ZERO,
        "max_exact_rows": COUNT,
        "without": one_of(*PARTS).or_none(),
    }
    correction_: Correction | None = None  # models of format 1 have none

    def __init__(
        self,
        objective: str | None = "micro_f1",
        *,
        n_feature_codes: int = 0,
        n_label_codes: int = 0,
        max_exact_rows: int = 8000,
        without: str | None = None,
        random_state: Any = 0,
    ) -> None:
        self.objective = objective
        self.n_feature_codes = n_feature_codes
        self.n_label_codes = n_label_codes
        self.max_exact_rows = max_exact_rows
        self.without = without
        self.random_state = random_state

    def held_out_scores(self) -> Array:
        """`decision_function` for the training rows, each predicted without itself."""
        return self.held_out_ - self.thresholds_

    def predict_proba(self, X: Matrix) -> Array:
        """Each label's probability. One label is two classes to scikit-learn, so 0 comes first."""
        probabilities = self.probabilities_of(self.decision_function(X))
        if probabilities.shape[1] == 1:
            return np.hstack([1 - probabilities, probabilities])
        return probabilities

    def probabilities_of(self, scores: Array) -> Array:
        """Of `decision_function`'s output, or of `held_out_scores`."""
        return (scores + self.thresholds_).clip(0, 1)

    def _fit(self, data: TrainingSet) -> None:
        seed, Y = draw_seed(self.random_state), data.Y
        held_out, view = self._fit_predictor(data, seed)
        m = 0 if self.without == "feature-code" else self.n_feature_codes
        n = 0 if self.without == "label-code" else self.n_label_codes
        self.decoder_ = None
        if m or n:
            self.decoder_, held_out = fit_decoder(view, held_out, Y, m, n, seed)
        self.link_ = None if self.without == "link" else fit_link(held_out, Y, seed)
        for rows in gen_batches(len(held_out), _BATCH_ROWS):
            held_out[rows] = self._linked(held_out[rows])
        self.correction_ = None
        if self.without != "boosting":
            _, _, importances = _forest_of(data, seed)
            self.correction_ = fit_correction(data.X, Y, held_out, importances)
        self.held_out_, self.thresholds_ = held_out, np.full(Y.shape[1], 0.5)
        if self.objective:
            labels = dense(Y.astype(np.int8))
            best = best_thresholds(held_out - 0.5, labels, [self.objective])
            self.thresholds_ += best[self.objective]
        self.diagnostics_ = dict(self.blend_)

    def _fit_predictor(self, data: TrainingSet, seed: int) -> tuple[Array, Matrix]:
        """Fit f. Gives its held-out predictions, and the features that S is made from."""
        X, Y = data.X, data.Y
        forest, out_of_bag, importances = _forest_of(data, seed)
        self.flattener_ = fit_flattener(X)
        flat = self.flattener_.apply(X)
        self.feature_weights_ = {
            "importance-kernel": importance_weights(flat, importances),
            "correlation-kernel": correlation_weights(flat, Y),
        }
        views = self._views(X, flat)
        fitted: dict[str, tuple[Any, Array]] = {"forest": (forest, out_of_bag)}
        for name in _KERNELS:
            fit = partial(fit_kernel_expert, views[name], Y, self.max_exact_rows, seed)
            fitted[name] = data.once((name, self.max_exact_rows, seed), fit)
        fitted.pop(self.without or "", None)

        weights = blend_weights([held_out for _, held_out in fitted.values()], Y)
        self.blend_ = dict(zip(fitted, weights.tolist(), strict=True))
        self.experts_ = {name: fitted[name][0] for name in fitted if self.blend_[name] > 0}
        self.label_mean_ = Y.mean(axis=0).astype(np.float32)
        held_out = self._blended({name: fitted[name][1] for name in self.experts_}, X.shape[0])
        return held_out, views["importance-kernel"]

    def _scores(self, X: Matrix) -> Array:
        views = self._views(X, self.flattener_.apply(X))
        predictions = {name: expert.predict(views[name]) for name, expert in self.experts_.items()}
        scores = self._blended(predictions, X.shape[0])
        if self.decoder_:
            scores = self.decoder_.apply(views["importance-kernel"], scores)
        scores = self._linked(scores)
        if self.correction_:
            scores = self.correction_.apply(X, scores)
        return scores - self.thresholds_

    def _views(self, X: Matrix, flat: Matrix) -> dict[str, Matrix]:
        views = {name: weighted(flat, weights) for name, weights in self.feature_weights_.items()}
        return views | {"plain-kernel": X, "forest": X}

    def _blended(self, predictions: dict[str, Array], n_samples: int) -> Array:
        blend = np.tile((1 - sum(self.blend_.values())) * self.label_mean_, (n_samples, 1))
        for name, predicted in predictions.items():
            blend += self.blend_[name] * predicted
        return blend

    def _linked(self, scores: Array) -> Array:
        return self.link_.apply(scores) if self.link_ else scores


def _forest_of(data: TrainingSet, seed: int) -> tuple[Forest, Array, Array]:
    return data.once((fit_forest, seed), lambda: fit_forest(data.X, data.Y, seed))
