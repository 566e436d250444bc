"""Start Snakemake, or one job, in processes that cannot outlive their caller."""

import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from bimlc.errors import ConfigError, UserError
from bimlc.files import write_text
from bimlc.places import SHIPPED, writable_cache
from bimlc.studies.jobs import ERROR, Job, save_jobs
from bimlc.studies.planning.batches import Batch
from bimlc.studies.progress import Progress
from bimlc.studies.workspace import LOGS, Workspace

_CANCELLING_SECONDS = 20  # for Snakemake to take its submissions back from a cluster
_LAST_LINES = 25
# It reads a pipe that only the caller holds. When that closes, it ends its whole process group.
_WATCHDOG = 'trap "" INT; read -r line; [ "$0" = 0 ] || { kill -INT 0; sleep "$0"; }; kill -KILL 0'


@dataclass(frozen=True)
class Resources:
    cores: int | None = None  # None is all
    profile: str | None = None  # "slurm", or the folder of a Snakemake profile
    minutes: float | None = None  # by the clock, for the whole run

    def __post_init__(self) -> None:
        minutes = self.minutes
        if minutes is not None and not (isinstance(minutes, int | float) and minutes > 0):
            raise ConfigError(f"The budget must be a number of minutes above 0, not {minutes!r}.")
        if self.cores is not None and not (isinstance(self.cores, int) and self.cores > 0):
            raise ConfigError(f"`cores` must be a whole number from 1 up, not {self.cores!r}.")
        if self.profile == "slurm" and not find_spec("snakemake_executor_plugin_slurm"):
            raise ConfigError("--profile slurm needs: pip install snakemake-executor-plugin-slurm")
        if self.profile not in (None, "slurm") and not Path(self.profile or "").is_dir():
            raise ConfigError(f"There is no profile folder {self.profile}. Give one, or `slurm`.")

    @property
    def options(self) -> list[str]:
        """Nothing that would overrule a profile's own limits, unless it was asked for."""
        if self.profile is None:
            return [f"--cores={self.cores or 'all'}"]
        folder = SHIPPED / "profiles/slurm" if self.profile == "slurm" else Path(self.profile)
        return [f"--profile={folder.resolve()}", *[f"--cores={self.cores}"] * bool(self.cores)]


class OutOfTime(Exception):
    pass


class ProcessError(UserError):
    """A process failed without naming a cause for the user, so this holds its last words."""


def run_snakemake(
    targets: list[str], due: list[Batch], workspace: Workspace, resources: Resources, until: float
) -> None:
    """On the saved jobs, with a progress bar in the place of its log. `until` is monotonic."""
    command = [sys.executable, "-P", "-m", "snakemake", *targets, *resources.options]
    command += [f"--snakefile={SHIPPED / 'Snakefile'}", "--config=planned=true", "--no-hooks"]
    command += [f"--workflow-profile={SHIPPED / 'profiles/default'}"]
    grace = _CANCELLING_SECONDS if resources.profile else 0
    with Progress(due, workspace.root) as progress:

        def watch() -> None:
            progress.look()
            if time.monotonic() > until - grace:
                raise OutOfTime

        try:
            _run_tethered("snakemake", command, workspace, grace, watch)
        finally:
            progress.look(now=True)


def call_apart(function: str, arguments: list[Any], workspace: Workspace) -> None:
    """As a job would, while Snakemake runs none. The user's code runs only in such processes, so
    that no module of theirs stays loaded, and stale, in the caller's."""
    name = function.rpartition(":")[2]
    save_jobs({name: Job(pickle.dumps(arguments))}, workspace)
    command = [sys.executable, SHIPPED / "workflow/scripts/job.py", function, name]
    _run_tethered(name, command, workspace)


def _run_tethered(
    name: str,
    command: list[Any],
    workspace: Workspace,
    grace_seconds: int = 0,
    meanwhile: Callable[[], object] = lambda: None,
) -> None:
    """With `grace_seconds`, it gets an interrupt and that long to clean up."""
    watching = ["/bin/sh", "-c", _WATCHDOG, str(grace_seconds)]
    silent: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    error, log = workspace.root / ERROR, workspace.root / LOGS / f"{name}.log"
    with (
        # In memory where the system can, so that a message gets through when the disk is full.
        TemporaryFile(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as output,
        subprocess.Popen(watching, stdin=subprocess.PIPE, process_group=0, **silent) as watchdog,
    ):
        streams: Any = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        place: Any = {"cwd": workspace.root, "env": _environment(workspace)}
        process = subprocess.Popen(command, process_group=watchdog.pid, **place, **streams)
        try:
            while process.poll() is None and not error.exists():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(timeout=0.5)
                meanwhile()
        finally:
            if grace_seconds and process.poll() is None:
                process.send_signal(signal.SIGINT)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(grace_seconds)
            os.killpg(watchdog.pid, signal.SIGKILL)
            process.wait()
            output.seek(0)
            said = output.read().decode(errors="replace")
            with suppress(OSError):
                write_text(log, said)
    if error.exists():
        raise UserError(error.read_text(encoding="utf-8"))
    if process.returncode:
        head = f"{name} failed with exit code {process.returncode}. {workspace.shown(log)} ends:"
        raise ProcessError("\n".join([head, *said.strip().splitlines()[-_LAST_LINES:]]))


def _environment(workspace: Workspace) -> dict[str, str]:
    """Relative folders of modules stay relative to the user's working folder."""
    environment = dict(os.environ)
    if folders := environment.get("PYTHONPATH"):
        absolute = (str(workspace.home / folder) for folder in folders.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(absolute)
    return environment | writable_cache(workspace.root)
