"""The jobs of one run, as Snakemake and each job's process get them. Quick to import."""

import pickle
from contextlib import suppress
from dataclasses import dataclass, field
from pkgutil import resolve_name

from bimlc.errors import plain_errors
from bimlc.files import replacing
from bimlc.studies.workspace import PLANS, Workspace

# These two last for one run, and are no stored format.
_JOBS = PLANS / "jobs.pickle"
ERROR = PLANS / "error.txt"  # what the user must mend before the run can go on


@dataclass
class Job:
    arguments: bytes  # of its rule's function; pickled apart, so that it imports only its own
    inputs: list[str] = field(default_factory=list)
    is_stale: bool = False  # even if its output exists
    priority: int = 0
    megabytes: float = 1000
    minutes: float = 60  # to ask of a cluster


def save_jobs(jobs: dict[str, Job], workspace: Workspace) -> None:
    """By their outputs."""
    (workspace.root / ERROR).unlink(missing_ok=True)
    with replacing(workspace.root / _JOBS) as temporary:
        temporary.write_bytes(pickle.dumps((jobs, workspace)))


def load_jobs() -> tuple[dict[str, Job], Workspace]:
    """From the workspace's root, where Snakemake works."""
    return pickle.loads(_JOBS.read_bytes())


def run_job(function: str, output: str) -> None:
    jobs, workspace = load_jobs()
    workspace.enter()
    try:
        with plain_errors():
            resolve_name(function)(*pickle.loads(jobs[output].arguments))
    except SystemExit as ending:
        if isinstance(ending.code, str):
            with suppress(OSError), replacing(workspace.root / ERROR) as temporary:
                temporary.write_text(ending.code.removeprefix("error: "), encoding="utf-8")
        raise
