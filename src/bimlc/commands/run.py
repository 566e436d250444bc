"""`bimlc run`: run what was asked for, and show what was found."""

import shlex
from pathlib import Path

from bimlc.errors import UserError
from bimlc.plain_text import one_line
from bimlc.studies.config.request import Request, settle
from bimlc.studies.execution.launch import Resources
from bimlc.studies.results.about import TUNED, load_about
from bimlc.studies.running import run_config
from bimlc.studies.workspace import LOGS, SUMMARY


def run(request: Request, resources: Resources, force: bool, fit_options: list[str]) -> None:
    """`fit_options` are those of this command that `bimlc fit` takes too."""
    folders = run_config(
        settle(request), ".", resources, force, keep_oversized=bool(request.methods)
    )
    for folder in folders:
        print((folder / SUMMARY).read_text(encoding="utf-8"))
        if request.file:
            print(_fit_advice(folder, request.file.path, fit_options))
    if any(load_about(folder).failures for folder in folders):
        raise UserError(
            f"Some cells failed; the logs in {LOGS} say more. Mend the cause, and the same command "
            "runs only what is missing."
        )


def _fit_advice(folder: Path, file: str, options: list[str]) -> str:
    from bimlc.reporting.ranks import first_row  # slow to import
    from bimlc.studies.results.results import load_results

    if not (winner := first_row(load_results(folder))):
        return ""
    method, setting = winner
    words = ["bimlc", "fit", f"./{file}" if file.startswith("-") else file, f"--method={method}"]
    if setting != TUNED:
        words.append("--no-thresholds")
    command = shlex.join(words + options)
    return f"\nTo fit the first row's model to all of {one_line(file)} and save it:\n  {command}"
