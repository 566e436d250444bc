"""`bimlc run`: check the request and the data, run the workflow, and show what was found."""

import shlex
import sys
from argparse import Namespace
from itertools import filterfalse
from pathlib import Path

from bimlc.archives import load_arrays
from bimlc.commands.launch import WORKFLOW_LOG, execution_options, launch
from bimlc.commands.request import requested_settings
from bimlc.datasets.catalogue.entries import catalogue
from bimlc.errors import ConfigError, UserError
from bimlc.reporting.formats import one_line
from bimlc.studies import preflight
from bimlc.studies.config import load_config
from bimlc.studies.layout import DOWNLOADS, RESULTS, SUMMARY
from bimlc.studies.plan import Plan, make_plan
from bimlc.studies.schema import Config, Study
from bimlc.studies.slices import slice_study


def main(arguments: Namespace) -> None:
    settings = requested_settings(arguments)
    config = load_config(settings)
    plans = _plans(config)
    options = execution_options(plans, arguments.cores, arguments.profile)
    preflight.lock_folder()
    for plan in filterfalse(_is_complete, plans):
        preflight.check_methods(plan)
        _fetch_and_read(plan, config.mirror)
        if not arguments.methods and (smaller := _without_oversized(plan)):
            settings["studies"][plan.name] = smaller.model_dump()
            plans = _plans(load_config(settings))
    waiting = list(filterfalse(_is_complete, plans))
    for plan in waiting:
        (RESULTS / plan.name / SUMMARY).unlink(missing_ok=True)
    succeeded = not waiting or launch(settings, waiting, options)

    for plan in plans:
        if (summary := RESULTS / plan.name / SUMMARY).exists():
            print(summary.read_text(encoding="utf-8"))
            if arguments.file:
                print(_fit_advice(arguments, plan))
    if not succeeded:
        raise UserError(
            f"Some jobs failed; {WORKFLOW_LOG} and the logs beside it say more. Mend the cause, "
            "and the same command runs only what is missing."
        )


def _plans(config: Config) -> list[Plan]:
    plans = [make_plan(config, name) for name in config.default_studies]
    if not all(plan.runs for plan in plans):
        raise ConfigError("The study sweeps those methods only on other data sets. Choose others.")
    return plans


def _is_complete(plan: Plan) -> bool:
    outputs = (SUMMARY, "scores.csv", "report.html", "tables", "figures")
    return Path(plan.stamp).exists() and all((RESULTS / plan.name / o).exists() for o in outputs)


def _fetch_and_read(plan: Plan, mirror: str | None) -> None:
    """Ahead of the workflow, so that a download's progress and a file's faults show here."""
    from bimlc.datasets.catalogue.public import download  # slow to import
    from bimlc.studies.preparation import ensure_prepared

    for source in {run.split.data.path: run.split.data for run in plan.runs}.values():
        if source.own:
            ensure_prepared(source, mirror)
        elif not Path(source.path).exists():
            download(catalogue()[source.name], DOWNLOADS, mirror)


def _without_oversized(plan: Plan) -> Study | None:
    """None if every method can take the user's data."""
    paths = {run.split.data.path for run in plan.runs if run.split.data.own}
    n_rows = max((len(load_arrays(Path(path))["Y"]) for path in paths), default=0)
    oversized = [name for name, m in plan.methods.items() if n_rows > (m.max_rows or n_rows)]
    if not oversized:
        return None
    kept = [name for name in plan.study.all_methods if name not in oversized]
    reason = f"too slow or too large for {n_rows:,} rows: {', '.join(oversized)}"
    if not kept:
        raise ConfigError(f"Every method is {reason}. Name one with --methods to run it anyway.")
    print(f"Left out as {reason}. --methods runs them anyway.", file=sys.stderr)
    study = slice_study(plan.study, methods=kept)
    title = f"{study.title or plan.name} (left out as {reason})"
    return study.model_copy(update={"title": title})


def _fit_advice(arguments: Namespace, plan: Plan) -> str:
    from bimlc.reporting.comparison import overall_winner  # slow to import
    from bimlc.reporting.results import TUNED, load_results

    if not (winner := overall_winner(load_results(RESULTS / plan.name))):
        return ""
    method, setting = winner
    file = str(arguments.file)
    words = ["bimlc", "fit", f"./{file}" if file.startswith("-") else file]
    options = {name: getattr(arguments, name) for name in ("metric", "seed", "config")}
    words += [f"--{name}={v}" for name, v in {"method": method, **options}.items() if v is not None]
    words += [f"--column={name}={role}" for name, role in arguments.column]
    words += [f"--{flag}" for flag in ("scale", "impute") if getattr(arguments, flag)]
    words += ["--no-thresholds"] * (setting != TUNED)
    if labels := arguments.labels:
        words += [f"--labels={labels[0]}"] if len(labels) == 1 else ["--labels", *labels]
    return f"\nTo fit the winner to all of {one_line(file)} and save it:\n  {shlex.join(words)}"
