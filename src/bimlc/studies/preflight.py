"""What happens once before the first job: take the folder, and check that the methods exist."""

import fcntl
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import IO

from bimlc.errors import ConfigError, UserError
from bimlc.evaluation.estimators import build_estimator
from bimlc.evaluation.specs import Params, Recipe
from bimlc.files import write_text
from bimlc.studies.layout import DOWNLOADS, JOBS, PREPARED, RESULTS, SPLITS
from bimlc.studies.plan import Plan


def start(plans: Iterable[Plan]) -> None:
    lock_folder()
    for plan in plans:
        check_methods(plan)
        write_text(Path(plan.path), plan.json)
    for folder in (DOWNLOADS, PREPARED, SPLITS, JOBS):
        for left_by_a_kill in folder.rglob(".partial-*"):
            left_by_a_kill.unlink(missing_ok=True)


@cache
def lock_folder() -> IO[str]:
    """The system frees this lock however the process ends, which Snakemake's own does not."""
    RESULTS.mkdir(exist_ok=True)
    lock = (RESULTS / ".lock").open("w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        message = f"Another run is working in {Path.cwd()}. Wait for it, or use another folder."
        raise UserError(message) from None
    return lock


def check_methods(plan: Plan) -> None:
    for run in plan.runs:
        if run.job.folds[0] == 0:
            check_recipe(run.method, run.job.recipe, run.job.settings[0])


def check_recipe(method: str, recipe: Recipe, setting: Params) -> None:
    """Catch a wrong import path or parameter name. A wrong value fails only its grid point."""
    first_point = {name: values[0] for name, values in recipe.grid.items()}
    try:
        build_estimator(recipe.estimator, recipe.params | first_point | setting, recipe.seed)
    except Exception as error:  # importing a user's module may raise anything
        raise ConfigError(
            f"The method {method!r} cannot be built from {recipe.estimator} "
            f"({type(error).__name__}: {error}). Check its estimator, params and grid."
        ) from error
