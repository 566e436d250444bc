"""Run Snakemake in this process, with its log in a file and a progress bar in its place."""

import json
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn, TextIO

from tqdm import tqdm

from bimlc.errors import ConfigError
from bimlc.files import digest, write_text
from bimlc.studies.config import Settings
from bimlc.studies.layout import LOGS, PLANS, SHIPPED
from bimlc.studies.plan import Plan
from bimlc.studies.resources import JOBS_A_GROUP, group_of

WORKFLOW_LOG = LOGS / "snakemake.log"

_BAR = "{n_fmt}/{total_fmt} jobs |{bar:25}| {elapsed} so far, about {remaining} left"


def execution_options(plans: list[Plan], cores: int | None, profile: str | None) -> list[str]:
    if profile is None:
        return [f"--cores={cores or 'all'}"]
    if profile == "slurm" and not find_spec("snakemake_executor_plugin_slurm"):
        raise ConfigError("--profile slurm needs an extra: install bimlc again, as `bimlc[slurm]`.")
    folder = SHIPPED / "profiles/slurm" if profile == "slurm" else Path(profile)
    if not folder.is_dir():
        raise ConfigError(f"There is no profile folder {folder}. Give one, or `slurm`.")
    groups = sorted({group for plan in plans for run in plan.runs if (group := group_of(run))})
    sizes = ["--group-components", *(f"{group}={JOBS_A_GROUP}" for group in groups)]
    # On a cluster, --cores is each submission's: with 1, a group's jobs run one after another.
    return [*sizes * bool(groups), f"--profile={folder}", f"--cores={cores or 1}"]


def launch(settings: Settings, plans: list[Plan], execution: list[str]) -> bool:
    """Whether every job succeeded. In this process, so that a kill ends the run and its lock."""
    from snakemake.cli import main as snakemake  # slow to import

    config_file = PLANS / f"config-{digest(settings)}.json"
    write_text(config_file, json.dumps(settings))
    options = [*(plan.name for plan in plans), *execution]
    options += [f"--snakefile={SHIPPED / 'Snakefile'}", f"--configfile={config_file}"]
    outputs = {Path(path) for plan in plans for path in plan.inputs}
    with _interruptible(), _output_to(WORKFLOW_LOG) as terminal, _progress(outputs, terminal):
        try:
            snakemake(options)
        except SystemExit as ending:
            return not ending.code
    return True


@contextmanager
def _interruptible() -> Iterator[None]:
    """Snakemake reports Ctrl-C as it does a failed job; raise it again once that has cleaned up."""
    interrupted = threading.Event()

    def note(*_: object) -> NoReturn:
        interrupted.set()
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if interrupted.is_set():
        raise KeyboardInterrupt


@contextmanager
def _output_to(log: Path) -> Iterator[TextIO]:
    """Send all output to `log`, the jobs' too, and give a stream to the real stderr."""
    log.parent.mkdir(parents=True, exist_ok=True)
    streams = sys.stdout, sys.stderr
    originals = {number: os.dup(number) for number in (1, 2)}
    with log.open("w") as file, open(originals[2], "w", closefd=False) as terminal:
        try:
            for stream, number in zip(streams, originals, strict=True):
                stream.flush()
                os.dup2(file.fileno(), number)
            yield terminal
        finally:
            for stream, (number, original) in zip(streams, originals.items(), strict=True):
                stream.flush()
                os.dup2(original, number)


@contextmanager
def _progress(outputs: set[Path], terminal: TextIO) -> Iterator[None]:
    def count() -> int:
        return sum(path.exists() for path in outputs)

    def follow() -> None:
        while not finished.wait(1 if terminal.isatty() else 20):
            bar.update(count() - bar.n)

    finished, follower = threading.Event(), threading.Thread(target=follow)
    options = {"bar_format": _BAR, "smoothing": 0, "miniters": 0, "file": terminal}
    with tqdm(total=len(outputs), initial=count(), **options) as bar:
        follower.start()
        try:
            yield
        finally:
            finished.set()
            follower.join()
            bar.update(count() - bar.n)
