"""Gather what a plan's jobs have finished into the study's three result files."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from bimlc.archives import load_header
from bimlc.datasets.catalogue.entries import catalogue
from bimlc.reporting.results import TUNED, Results, load_results, save_results
from bimlc.studies.layout import REFERENCE, log_of

Record = dict[str, Any]  # a part of a plan or of a job's header
Rows = list[list[Any]]


def collect(plan: Record, folder: Path) -> None:
    """A method counts on a data set only once all its jobs there are done."""
    cells: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for run in plan["runs"]:
        cells[run["dataset"], run["method"]].append(run)
    scores: Rows = []
    fits: Rows = []
    jobs: dict[str, dict[str, list[str]]] = defaultdict(dict)
    holes, borrowed, origins = [], [], []
    for (dataset, method), runs in cells.items():
        hole = next(filter(None, map(_hole, runs)), None)
        if not hole or hole["kind"] != "failed":
            jobs[dataset][method] = [run["identity"] for run in runs]
        if hole:
            holes.append({"dataset": dataset, "method": method, **hole})
            continue
        if any(run["reference"] for run in runs):
            borrowed.append([dataset, method])
        for run in runs:
            own_scores, own_fits = _borrow(run, plan) if run["reference"] else _rows(run, plan)
            scores += own_scores
            fits += own_fits
            origins += [] if run["reference"] else [_header(run["path"])["provenance"]]
    about = {
        "name": plan["name"],
        "study": plan["study"],
        "tuned": plan["tuned"],
        "methods": {name: _describe_method(name, plan) for name in plan["methods"]},
        "datasets": dict(_describe_data(plan)),
        "holes": holes,
        "borrowed": borrowed,
        "provenance": {key: sorted({o[key] for o in origins}) for key in next(iter(origins), [])},
        "jobs": jobs,
    }
    save_results(folder, about, scores, fits)


@cache
def _header(path: str) -> Record:
    return load_header(Path(path))


@cache
def _reference(study: str) -> Results:
    return load_results(REFERENCE / study)


def _hole(run: Record) -> Record | None:
    if run["reference"]:
        return _reference(run["reference"]).hole(run["dataset"], run["method"])
    if not Path(run["path"]).exists():
        logs = map(log_of, (run["path"], run["split"]["path"], run["split"]["data"]["path"]))
        texts = (log.read_text(errors="replace").strip() for log in logs if log.exists())
        reason = next(filter(None, texts), "It was stopped, or its data could not be fetched.")
        return {"kind": "failed", "reason": reason.splitlines()[-1][:500]}
    if not _header(run["path"])["outcomes"]:
        budget = run["job"]["max_seconds"]
        return {"kind": "over budget", "reason": f"One fold took more than {budget} s of one core."}
    return None


def _settings(run: Record, plan: Record) -> list[str]:
    return run["settings"] + [TUNED] * (plan["tuned"] and run["job"]["tune_thresholds"])


def _rows(run: Record, plan: Record) -> tuple[Rows, Rows]:
    scores: Rows = []
    fits: Rows = []
    for outcome in _header(run["path"])["outcomes"]:
        grid, trials = outcome["grid"], outcome["trials"]
        n_failed = sum(bool(trial["error"]) for trial in trials)
        choices = [(w, by) for w in outcome["winners"] for by in w["selected_by"]]
        for winner, selector in sorted(choices, key=lambda c: (c[0]["tuned"], c[1])):
            if winner["tuned"] and not plan["tuned"]:
                continue
            setting = TUNED if winner["tuned"] else run["settings"][outcome["setting"]]
            key = [run["dataset"], run["method"], setting, selector, outcome["fold"]]
            metrics = [name for name in plan["study"]["metrics"] if name in winner["metrics"]]
            scores += [[*key, name, _rounded(winner["metrics"][name], 7)] for name in metrics]

            trial = trials[winner["trial"]]
            params = {name: trial["params"][name] for name in grid}
            edges = " ".join(name for name in grid if _is_at_edge(params[name], grid[name]))
            held_out = _rounded(
                trial["tuned" if winner["tuned"] else "metrics"].get(selector, ""), 7
            )
            diagnostics = {name: _rounded(v, 4) for name, v in winner["diagnostics"].items()}
            seconds = round(outcome["seconds"], 2)
            fits.append(
                [*key, _json(params), edges, held_out, seconds, n_failed, _json(diagnostics)]
            )
    return scores, fits


def _borrow(run: Record, plan: Record) -> tuple[Rows, Rows]:
    reference = _reference(run["reference"])
    scores, fits = (
        frame[
            (frame["dataset"] == run["dataset"])
            & (frame["method"] == run["method"])
            & frame["setting"].isin(_settings(run, plan))
            & frame["fold"].isin(run["job"]["folds"])
        ]
        for frame in (reference.scores, reference.fits)
    )
    wanted = scores[scores["metric"].isin(plan["study"]["metrics"])]
    return wanted.to_numpy().tolist(), fits.to_numpy().tolist()


def _describe_method(name: str, plan: Record) -> Record:
    method = plan["methods"][name]
    settings = (s for run in plan["runs"] if run["method"] == name for s in _settings(run, plan))
    return method | {"label": method["label"] or name, "settings": list(dict.fromkeys(settings))}


def _describe_data(plan: Record) -> Iterator[tuple[str, Record]]:
    for name in plan["study"]["datasets"]:
        split = next((run["split"] for run in plan["runs"] if run["dataset"] == name), None)
        if split and Path(split["path"]).exists():
            own = split["data"]["own"]
            credit = Path(own["path"]).name if own else catalogue()[name].credit
            notices = load_header(Path(split["data"]["path"]))["notices"]
            yield name, _header(split["path"]) | {"credit": credit, "notices": notices}


def _is_at_edge(value: Any, values: list[Any]) -> bool:
    is_numeric = all(isinstance(v, int | float) for v in values)
    return is_numeric and len(values) >= 3 and value in (min(values), max(values))


def _rounded(value: Any, digits: int) -> Any:
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value


def _json(value: Record) -> str:
    return json.dumps(value, separators=(",", ":"))
