"""Fit a batch in a child process, so that a crash costs one cell, and gets a name."""

import multiprocessing
import signal
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from bimlc.files import write_text
from bimlc.studies.execution.batch import Batch
from bimlc.studies.planning.cells import Cell

_DEATHS = {
    signal.SIGSEGV: "It crashed with a segmentation fault (SIGSEGV), a fault in compiled code.",
    signal.SIGKILL: (
        "It was killed (SIGKILL), most likely for running out of memory. Use fewer cores or rows."
    ),
    signal.SIGBUS: "It crashed with a bus error (SIGBUS), as when a mapped file's disk is full.",
}


def run_batch(batch: Batch) -> bool:
    """Whether every cell was fitted. The reason for each failure is left beside the logs."""
    batch.workspace.enter()
    failures: list[str | None] = []
    while len(failures) < len(batch.cells):
        failures += _fit_until_death(batch, batch.cells[len(failures) :])
    return not any(failures)


def _fit_until_death(batch: Batch, cells: list[Cell]) -> list[str | None]:
    """For each cell that was begun, why it failed, or None."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_fit, args=(batch, cells, sender))
    child.start()
    failures: list[str | None] = []
    for cell in cells:
        # Not by the pipe's end: a process that the method started may hold it open.
        while child.is_alive() and not wait([receiver, child.sentinel], timeout=1):
            pass
        is_dead = not receiver.poll()
        if is_dead:
            child.join()
        failures.append(_cause_of_death(child.exitcode or 0) if is_dead else receiver.recv())
        if reason := failures[-1]:
            print(f"{cell.path}: {reason}", flush=True)
            with suppress(OSError):  # the disk may be full, which the run reports anyway
                write_text(batch.workspace.root / cell.failure_path, reason)
        if is_dead:
            break
    child.join()
    return failures


def _fit(batch: Batch, cells: list[Cell], sender: Connection) -> None:
    from bimlc.studies.execution.worker import fit_cells  # slow, and only the child needs it

    for failure in fit_cells(cells, batch.workspace):
        sender.send(failure)


def _cause_of_death(exit_code: int) -> str:
    if exit_code >= 0:
        return f"Its process ended early, with exit code {exit_code}."
    number = signal.Signals(-exit_code)
    return _DEATHS.get(number, f"It was ended by {number.name} ({signal.strsignal(number)}).")
