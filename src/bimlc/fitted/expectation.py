"""What a model should score on new rows, how sure that is, and whether it beats a constant."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState
from scipy import stats

from bimlc.evaluation.metrics.metric import Metric
from bimlc.evaluation.metrics.table import METRICS, TOP_METRICS
from bimlc.evaluation.predictions import Predictions
from bimlc.evaluation.selection import judge
from bimlc.evaluation.sparse_labels import not_available
from bimlc.models.arrays import Array

_MAIN_METRICS = "micro_f1", "macro_f1", "micro_precision", "micro_recall"
# No macro-F1, which grows with the number of rows where most labels are rare.
_MAIN_WITH_SPARSE_LABELS = "micro_f1", *TOP_METRICS, "micro_precision", "micro_recall"
_MOST_RANKED_CELLS = 20_000_000
_MOST_IN_A_GROUP, _LEAST_OTHER_GROUPS = 0.5, 5
_BLOCKS = 40
_MOST_CELLS = 2_000_000  # from which an error is estimated
_COVERAGE = 0.9
_NEW_ROWS = 2000  # the interval is for a score on so many, which has an error of its own
# The folds' errors are related, which the jackknife misses. In trials, its error was too small by
# about this over the root of the rows, and by no less than this share.
_HIDDEN_ERROR, _LEAST_HIDDEN_SHARE = 3, 0.15
# A fold's model has fewer rows than the final one, so the interval leans to the better side.
_LEAN = 0.15
_SURE = 0.99  # to say that the model beats the constant


@dataclass(frozen=True)
class Estimate:
    metric: Metric
    value: float
    low: float
    high: float
    constant: float  # what always predicting the commonest labels gets
    beats_constant: bool


class ExpectedOfTopLabels(dict[str, float]):
    """Says why a metric is missing, if that is because the labels are sparse."""

    def __missing__(self, name: str) -> float:
        raise KeyError((name in METRICS and not_available([METRICS[name]])) or name)


def expected_values(unseen: Predictions, chosen_for: Metric) -> dict[str, float]:
    """Each metric that is defined."""
    spread = unseen.only(unseen.rows[:: unseen.predicted.size // _MOST_RANKED_CELLS + 1])
    metrics = (METRICS | {chosen_for.name: chosen_for}).values()
    values = {m.name: m(unseen if m.needs == "labels" else spread) for m in metrics}
    return {name: value for name, value in values.items() if not np.isnan(value)}


def like_new_rows(unseen: Predictions, repeats: Array | None, kin: Array) -> Predictions:
    """Without the rows that would mislead, where enough others are left."""
    sizes = np.unique_counts(kin)
    if sizes.counts.max() > _MOST_IN_A_GROUP * len(kin):
        # Its rows were scored by a model of the few others, which is not like the final one.
        rest = unseen.rows[kin[unseen.rows] != sizes.values[sizes.counts.argmax()]]
        unseen = unseen.only(rest) if len(set(kin[rest])) >= _LEAST_OTHER_GROUPS else unseen
    if repeats is None:
        return unseen
    # `evaluate` leaves out the repeats of training rows, which are often of a kind of their own.
    is_alone = np.bincount(repeats)[repeats[unseen.rows]] == 1
    return unseen.only(unseen.rows[is_alone]) if is_alone.mean() >= 0.5 else unseen


def estimates(unseen: Predictions, kin: Array, chosen_for: Metric) -> list[Estimate]:
    """Of that metric, then of the main ones. `kin` is the same for rows that belong together."""
    main = _MAIN_METRICS if unseen.has_every_score else _MAIN_WITH_SPARSE_LABELS
    shown = [chosen_for, *(METRICS[name] for name in main if name != chosen_for.name)]
    constant, jackknife = _constant(unseen, chosen_for), _Jackknife(unseen, kin)
    both = (jackknife.values(predictions, shown) for predictions in (unseen, constant))
    found = []
    for metric, own, theirs in zip(shown, *both, strict=True):
        value, rival = metric(unseen), metric(constant)
        reach = jackknife.reach(own, (1 + _COVERAGE) / 2) * np.sqrt(
            1 + unseen.Y.shape[0] / _NEW_ROWS
        )
        is_ahead = metric.sign * (value - rival) > jackknife.reach(own - theirs, _SURE)
        middle = value + metric.sign * _LEAN * reach
        low, high = np.clip([middle - reach, middle + reach], *_range_of(metric))
        found.append(Estimate(metric, value, float(low), float(high), rival, bool(is_ahead)))
    return found


class _Jackknife:
    """A score's error, from the scores without each block of rows. Many rows are sampled."""

    def __init__(self, unseen: Predictions, kin: Array) -> None:
        units = np.unique(kin, return_inverse=True)[1]
        places = RandomState(0).permutation(units.max() + 1)[units]
        in_sample = places < max((units.max() + 1) * _MOST_CELLS // unseen.predicted.size, _BLOCKS)
        self._rows, blocks = unseen.rows[in_sample], places[in_sample] % _BLOCKS
        self._blocks = [self._rows[blocks == block] for block in np.unique(blocks)]
        freedom = len(self._blocks) - 1
        widening = 1 + max(_HIDDEN_ERROR / np.sqrt(unseen.Y.shape[0]), _LEAST_HIDDEN_SHARE)
        self._spread = stats.t(freedom, scale=widening * np.sqrt(freedom * in_sample.mean()))

    def values(self, predictions: Predictions, metrics: list[Metric]) -> Array:
        """A line for each metric, with a value for each block."""
        rests = map(predictions.only(self._rows).without, self._blocks)
        return np.array([[metric(rest) for metric in metrics] for rest in rests]).T

    def reach(self, values: Array, confidence: float) -> float:
        """How far the truth may lie to one side."""
        return float(self._spread.ppf(confidence) * np.nanstd(values))


def expectation_lines(found: list[Estimate]) -> list[str]:
    rows = [
        [f"On {_NEW_ROWS:,} new rows, expect", "", "90 % interval", "Always the commonest labels"]
    ]
    for estimate in found:
        text, unit = estimate.metric.text, estimate.metric.unit
        interval = f"{text(estimate.low)} to {text(estimate.high)}"
        value, constant = text(estimate.value) + unit, text(estimate.constant) + unit
        rows.append([f"  {estimate.metric.label}", value, interval, constant])
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows]


def _constant(unseen: Predictions, metric: Metric) -> Predictions:
    """As many of the commonest labels as are best for the metric, on these very rows."""
    plain = unseen.scored_alike(unseen.labels.means().astype(np.float32) - 0.5)
    return plain.cut_at(
        judge({}, plain, [metric], tune=True, is_steady=False).thresholds[metric.name]
    )


def _range_of(metric: Metric) -> tuple[float, float]:
    is_share = metric.percent and metric.needs != "model" and not isinstance(metric.function, str)
    return (0, 1) if is_share else (-np.inf, np.inf)
