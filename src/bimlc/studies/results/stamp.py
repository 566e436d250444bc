"""Tell at a glance that a study's folder is up to date, without opening a cell."""

import json
from contextlib import suppress
from pathlib import Path

from bimlc.files import digest, file_digest, source_digest, write_text
from bimlc.studies.execution.dependencies import Dependencies, Inspector
from bimlc.studies.planning.plan import Plan
from bimlc.studies.workspace import PACKAGE, REFERENCE, SUMMARY

STAMP = ".complete"
_RENDERED = ("report.html", "leaderboard.html", "tables", "figures", SUMMARY)
OUTPUTS = ("scores.csv", "fits.csv", "study.json", *_RENDERED)


def write_stamp(plan: Plan, used: list[Dependencies]) -> None:
    distinct = {dependencies.digest(): vars(dependencies) for dependencies in used}
    stamp = {"digest": _state(plan), "dependencies": list(distinct.values())}
    write_text(plan.workspace.folder_of(plan.name) / STAMP, json.dumps(stamp))


def clear_stamps(folder: Path) -> None:
    for stamp in folder.glob(f"{STAMP}*"):  # format 1's has a suffix
        stamp.unlink()


def is_complete(plan: Plan) -> bool:
    """Never with a user's metric: nothing records what that reads, and scoring is cheap."""
    folder, inspector = plan.workspace.folder_of(plan.name), Inspector(plan.workspace)
    if plan.own_metrics or not all((folder / name).exists() for name in OUTPUTS):
        return False
    with suppress(OSError, ValueError):
        stamp = json.loads((folder / STAMP).read_bytes())
        used = (Dependencies(**fields) for fields in stamp["dependencies"])
        return stamp["digest"] == _state(plan) and not any(map(inspector.changed, used))
    return False


def _state(plan: Plan) -> str:
    root, folder = plan.workspace.root, plan.workspace.folder_of(plan.name)
    files = [root / cell.path for series in plan.own_series for cell in series.cells]
    files += [root / path for task in plan.tasks for path in (task.data.path, task.folds_path)]
    files += [REFERENCE / name / "scores.csv" for name in sorted(set(plan.loans.lenders.values()))]
    return digest(
        plan.study.model_dump(),
        {name: method.model_dump() for name, method in plan.methods.items()},
        [repr(task.data.origin) for task in plan.tasks],
        [(file.name, *_size_and_time(file)) for file in files],
        [file_digest(folder / name) for name in OUTPUTS if Path(name).suffix],
        str(plan.workspace.shown(folder)),
        source_digest(PACKAGE),
    )


def _size_and_time(file: Path) -> tuple[int, ...]:
    try:
        status = file.stat()
    except FileNotFoundError:
        return ()
    return status.st_size, status.st_mtime_ns
