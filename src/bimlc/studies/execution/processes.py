"""Run a program that cannot outlive its caller, however the caller ends."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from bimlc.errors import UserError
from bimlc.studies.workspace import SHIPPED, Workspace, writable_cache

# It reads a pipe that only the caller holds. When that closes, it ends its whole process group.
_WATCHDOG = 'trap "" INT; read -r line; [ "$0" = 0 ] || { kill -INT 0; sleep "$0"; }; kill -KILL 0'


def run_tethered(
    command: list[Any],
    workspace: Workspace,
    output: IO[Any],
    grace_seconds: int = 0,
    meanwhile: Callable[[], object] = lambda: None,
) -> int:
    """Its exit code. With `grace_seconds`, it gets an interrupt and that long to clean up."""
    watching = ["/bin/sh", "-c", _WATCHDOG, str(grace_seconds)]
    silent: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(watching, stdin=subprocess.PIPE, process_group=0, **silent) as watchdog:
        process = subprocess.Popen(
            command,
            cwd=workspace.root,
            env=_environment(workspace),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=watchdog.pid,
        )
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(timeout=0.5)
                meanwhile()
        finally:
            if grace_seconds and process.poll() is None:
                process.send_signal(signal.SIGINT)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(grace_seconds)
            os.killpg(watchdog.pid, signal.SIGKILL)
            process.wait()


def run_script(name: str, orders: list[Path], workspace: Workspace) -> None:
    """One of the workflow's scripts, whose error becomes ours. The user's code runs only in such
    processes, so that no module of theirs stays loaded, and stale, in the caller's."""
    command = [sys.executable, SHIPPED / "workflow/scripts" / name, *orders]
    # In memory where the system can, so that the message gets through when the disk is full.
    with _scratch_file() as output:
        if run_tethered(command, workspace, output):
            output.seek(0)
            said = output.read().decode(errors="replace").strip()
            raise UserError(
                said.rpartition("\nerror: ")[2].removeprefix("error: ") or f"{name} died."
            )


def _scratch_file() -> IO[bytes]:
    return TemporaryFile(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


def _environment(workspace: Workspace) -> dict[str, str]:
    """Relative folders of modules stay relative to the user's working folder."""
    environment = dict(os.environ)
    if folders := environment.get("PYTHONPATH"):
        absolute = (str(workspace.home / folder) for folder in folders.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(absolute)
    return environment | writable_cache(workspace.root)
