import sys

from bimlc.studies.workspace import BATCHES, LOGS, SHIPPED

# `script:` fails where the environment's path has a space, and `run:` costs seconds a job.
PYTHON = sys.executable
SCRIPTS = SHIPPED / "workflow" / "scripts"


def stop_idle_scheduling():
    """In Snakemake 9.27, each finished job starts a timer that wakes the scheduler once a second
    for ever, in case of a rate limit. They soon take a core. Our profile sets no such limit."""
    workflow.scheduler._schedule_reevalutation = lambda delay: None
