"""Run what a request asks for: plan it, fit the missing cells, then score and report."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path

from bimlc.archives import load_header
from bimlc.errors import ConfigError, UserError
from bimlc.plain_text import one_line
from bimlc.studies.config.sections import Config
from bimlc.studies.config.slices import slice_study
from bimlc.studies.execution.launch import Resources, launch
from bimlc.studies.execution.processes import run_script
from bimlc.studies.planning.agenda import Agenda, write_plan
from bimlc.studies.planning.plan import Plan, make_plan
from bimlc.studies.planning.schedule import duration_notices, in_order_of_promise
from bimlc.studies.results.about import load_about
from bimlc.studies.results.stamp import is_complete
from bimlc.studies.workspace import BATCHES, Workspace, locked

_REPORTING_SECONDS = 12


def run_config(
    config: Config, root: str | Path, resources: Resources, force: bool, keep_oversized: bool
) -> list[Path]:
    """Run the config's `default_studies`. Gives their folders, in which any failure is marked."""
    workspace, deadline = Workspace.at(root, config.mirror), _deadline(resources)
    with locked(workspace):
        plans = [_plan(config, name, workspace, keep_oversized) for name in config.default_studies]
        for notice in dict.fromkeys(notice for plan in plans for notice in _data_notices(plan)):
            _tell(notice)
        if waiting := [plan for plan in plans if force or not is_complete(plan)]:
            run_plans(waiting, workspace, resources, force, deadline)
    return [workspace.folder_of(plan.name) for plan in plans]


def run_plans(
    plans: list[Plan],
    workspace: Workspace,
    resources: Resources,
    force: bool = False,
    deadline: float = inf,
) -> None:
    """Under the workspace's lock. Fitting stops at `deadline`, on `time.monotonic`."""
    from bimlc.studies.execution.preflight import preflight  # slow to import

    for notice in (notice for plan in plans for notice in _notices(plan)):
        _tell(notice)
    shutil.rmtree(workspace.root / BATCHES, ignore_errors=True)
    agenda = Agenda(resources.local_cores)
    for plan in plans:
        agenda.add(plan, force)
    batches = agenda.batches
    for notice in duration_notices(batches, resources.local_cores):
        _tell(notice)
    preflight(agenda, workspace)
    if resources.minutes:
        methods = [method for plan in plans for method in plan.study.all_methods]
        left, cores = deadline - time.monotonic(), resources.local_cores or len(batches) or 1
        batches = in_order_of_promise(batches, methods, left, cores)
    if batches and not launch(batches, workspace, resources, deadline):
        plans = [replace(plan, stopped_after=resources.minutes) for plan in plans]
    for plan in plans:
        run_script("summarise.py", [write_plan(plan)], workspace)
    shutil.rmtree(workspace.root / BATCHES)


def _deadline(resources: Resources) -> float:
    """Early enough to leave time for the scores and the report."""
    if not resources.minutes:
        return inf
    seconds = 60 * resources.minutes
    return time.monotonic() + seconds - min(_REPORTING_SECONDS + seconds / 50, seconds / 2)


def _plan(config: Config, name: str, workspace: Workspace, keep_oversized: bool) -> Plan:
    """Without the methods that cannot take the user's own data, unless they were asked for."""
    plan = make_plan(config, name, workspace)
    if not plan.series:
        raise ConfigError("The study sweeps those methods only on other data sets. Choose others.")
    n_rows = max((task.data.shape[0] for task in plan.tasks if task.data.origin), default=0)
    oversized = [name for name, m in plan.methods.items() if n_rows > (m.max_rows or n_rows)]
    if keep_oversized or not oversized:
        return plan
    kept = [method for method in plan.study.all_methods if method not in oversized]
    reason = f"too slow or too large for {n_rows:,} rows: {', '.join(oversized)}"
    if not kept:
        raise ConfigError(f"Every method is {reason}. Name one with --methods to run it anyway.")
    _tell(f"Left out as {reason}. --methods runs them anyway.")
    title = f"{plan.study.title or name} (left out as {reason})"
    study = slice_study(plan.study, methods=kept).model_copy(update={"title": title})
    return make_plan(config.model_copy(update={"studies": {name: study}}), name, workspace)


def _data_notices(plan: Plan) -> Iterator[str]:
    """What was assumed in reading the user's files. It is said even if nothing is left to fit."""
    for data in dict.fromkeys(task.data for task in plan.tasks if task.data.origin):
        header = load_header(plan.workspace.root / data.path)
        yield from (f"{data.name}: {notice}" for notice in header["notices"])
        if header["n_train"] is not None and plan.study.protocol.splits != "predefined":
            yield f"{data.name}: The split that the file holds is not used."


def _notices(plan: Plan) -> Iterator[str]:
    for method, reason in plan.loans.refusals.items():
        yield f"{method} is fitted here, since {reason}."
    folder = plan.workspace.folder_of(plan.name)
    with suppress(UserError):  # there are no earlier results
        earlier = load_about(folder).datasets
        for data in dict.fromkeys(task.data for task in plan.tasks):
            if data.origin and data.name in earlier and earlier[data.name].origin != data.origin:
                was = earlier[data.name].origin
                other = was.path if was else "a file of that name, from an earlier bimlc"
                if other == data.origin.path:
                    other = "an earlier version of that file"
                yield (
                    f"The results of {data.origin.path} will replace those in "
                    f"{plan.workspace.shown(folder)}, which came from {other}."
                )


def _tell(notice: str) -> None:
    print(one_line(notice), file=sys.stderr)
