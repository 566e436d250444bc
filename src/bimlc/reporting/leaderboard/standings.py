"""All that the page shows. It ranks in the browser, since each filter has its own ranks."""

from typing import Any

import numpy as np

from bimlc.reporting.entries import column_title, method_notes, protocol_notes, score_entries
from bimlc.reporting.wording import metric_title, setting_phrase
from bimlc.studies.results.results import Results


def standings(results: Results) -> dict[str, Any]:
    results = results.with_study(datasets=list(results.about.datasets)).on_common_splits()
    metrics = [results.metrics[name] for name in results.study.metrics]
    return {
        "rankBy": results.study.metrics.index(results.study.rank_by),
        "metrics": [
            {
                "title": metric_title(metric),
                "sign": metric.sign,
                "scale": metric.scale,
                "decimals": metric.places,
            }
            for metric in metrics
        ],
        "datasets": [_dataset(results, name) for name in results.datasets],
        "settings": [_setting(results, setting) for setting in results.main_settings],
        "notes": protocol_notes(results) + method_notes(results, list(results.about.methods)),
    }


def _dataset(results: Results, name: str) -> dict[str, Any]:
    data = results.about.datasets[name]
    domain = data.domain or ("your own" if data.origin else "not stated")
    shaped = [
        results.label(m) for m, method in results.about.methods.items() if name in method.shaped_by
    ]
    return {
        "name": name,
        "domain": domain,
        "rows": data.rows,
        "labels": data.labels,
        "shaped": shaped,
    }


def _setting(results: Results, setting: str) -> dict[str, Any]:
    """`means` and `texts` are by metric, data set and method; `seconds` by the last two."""
    methods, metrics = results.methods(setting), results.study.metrics
    timed = [bool(results.about.methods[method].estimator) for method in methods]
    seconds = [[results.seconds(name, m, setting) for m in methods] for name in results.datasets]

    def texts(metric: str, dataset: str) -> list[str]:
        entries = score_entries(results, dataset, methods, results.metrics[metric], setting, False)
        return [entry.text for entry in entries]

    return {
        "title": setting_phrase(setting).removeprefix(", ") or "as fitted",
        "methods": [column_title(results, method) for method in methods],
        "own": methods.index(own) if (own := results.study.compare_to or "") in methods else None,
        "seconds": _for_json(np.where(timed, seconds, np.nan)),
        "means": [_for_json(results.means(methods, metric, setting)) for metric in metrics],
        "texts": [[texts(metric, name) for name in results.datasets] for metric in metrics],
    }


def _for_json(values: np.ndarray) -> list[list[float | None]]:
    return [[None if np.isnan(v) else float(f"{v:.10g}") for v in row] for row in values]
