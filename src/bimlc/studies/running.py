"""Run what a request asks for: plan it, fit the missing cells, then score and report."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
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
from bimlc.studies.results.about import load_about
from bimlc.studies.results.stamp import is_complete
from bimlc.studies.workspace import BATCHES, Workspace, locked


def run_config(
    config: Config, root: str | Path, resources: Resources, force: bool, keep_oversized: bool
) -> list[Path]:
    """Run the config's `default_studies`. Gives their folders, in which any failure is marked."""
    workspace = Workspace.at(root, config.mirror)
    with locked(workspace):
        plans = [_plan(config, name, workspace, keep_oversized) for name in config.default_studies]
        for notice in dict.fromkeys(notice for plan in plans for notice in _data_notices(plan)):
            _tell(notice)
        if waiting := [plan for plan in plans if force or not is_complete(plan)]:
            run_plans(waiting, workspace, resources, force)
    return [workspace.folder_of(plan.name) for plan in plans]


def run_plans(
    plans: list[Plan], workspace: Workspace, resources: Resources, force: bool = False
) -> None:
    """Under the workspace's lock."""
    from bimlc.studies.execution.preflight import preflight  # slow to import

    for notice in (notice for plan in plans for notice in _notices(plan)):
        _tell(notice)
    shutil.rmtree(workspace.root / BATCHES, ignore_errors=True)
    agenda = Agenda(resources.local_cores)
    for plan in plans:
        agenda.add(plan, force)
    preflight(agenda, workspace)
    if agenda.batches:
        launch(agenda.batches, workspace, resources)
    for plan in plans:
        run_script("summarise.py", [write_plan(plan)], workspace)
    shutil.rmtree(workspace.root / BATCHES)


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
