"""How metrics, numbers and lists are spelled in every table and sentence."""

from collections.abc import Iterable

import numpy as np

from bimlc.evaluation.statistics import Difference
from bimlc.reporting.results import TUNED

_METRIC_NAMES = {
    "hamming_loss": "Hamming loss",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "example_f1": "example F1",
    "ranking_average_precision": "label-ranking average precision",
}


def metric_name(metric: str) -> str:
    return _METRIC_NAMES.get(metric, metric.replace("_at_", "@").replace("_", " "))


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def metric_title(metric: str, setting: str = "") -> str:
    return f"{sentence_case(metric_name(metric))} in %{setting_phrase(setting)}"


def setting_phrase(setting: str) -> str:
    return {"": "", TUNED: ", with tuned thresholds"}.get(setting, f", at {setting}")


def percent(value: float, metric: str) -> str:
    """Losses are often near 1 %, so they get one more digit."""
    return f"{100 * value:.{2 if metric.endswith(('_loss', '_error')) else 1}f}"


def mean_and_deviation(values: np.ndarray, metric: str) -> str:
    spread = f" ± {percent(values.std(ddof=1), metric)}" if len(values) > 1 else ""
    return percent(values.mean(), metric) + spread


def interval(difference: Difference) -> str:
    """In percentage points, with enough digits to show on which side of 0 each end lies."""
    ends = [abs(100 * end) for end in (difference.low, difference.high) if end]
    digits = 2 if min(ends, default=1) >= 0.01 else 4
    mean, low, high = (f"{100 * v:+.{digits}f}".replace("-", "−") for v in difference[:3])
    return f"{mean} [{low}, {high}]" if np.isfinite(difference.low) else mean


def listed(names: Iterable[str]) -> str:
    *others, last = list(names) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
