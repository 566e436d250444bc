"""What the rules share: how a job finds its inputs, and what it may use."""

import shlex
import sys
import threading
from pathlib import Path

from snakemake.scheduling.job_scheduler import JobScheduler

from bimlc.places import SHIPPED
from bimlc.studies.jobs import load_jobs
from bimlc.studies.machine import cores_here, megabytes_here

# `script:` fails where the environment's path has a space, and `run:` costs seconds a job.
CALL = shlex.join([sys.executable, str(SHIPPED / "workflow/scripts/job.py")])

# `bimlc run` plans before it starts Snakemake, and a cluster's node takes the plan of its caller.
# Otherwise targets.smk plans, as Snakemake asks.
IS_PLANNED = config.get("planned") or not workflow.is_main_process
JOBS = load_jobs()[0] if IS_PLANNED else {}


wildcard_constraints:
    dataset="[A-Za-z0-9-]+",
    method="[A-Za-z0-9-]+",
    folds=r"\d+-\d+",
    key="[0-9a-f]{16}",
    study="[A-Za-z0-9][A-Za-z0-9_-]*",


def inputs_of(pattern):
    """The plan also knows what Snakemake cannot see, such as an edit to a file that a fit read."""

    def inputs(wildcards):
        if (output := pattern.format(**wildcards)) not in JOBS:
            plan_the_study_with(output, wildcards)
        if JOBS[output].is_stale and Path(output).exists():
            workflow.dag.forcefiles.add(output)
        return JOBS[output].inputs

    return inputs


def doubling(pattern, resource):
    """What a job asks for: twice as much on each retry, but no more than a local machine has."""

    def amount(wildcards, attempt):
        wanted = getattr(JOBS[pattern.format(**wildcards)], resource) * 2 ** (attempt - 1)
        return round(min(wanted, MEGABYTES) if resource == "megabytes" else wanted)

    return amount


MEGABYTES = float("inf")
if workflow.local_exec and workflow.is_main_process:
    if workflow.global_resources.get("mem_mb").value is None:
        workflow.register_resource("mem_mb", megabytes_here())
    MEGABYTES = workflow.global_resources["mem_mb"].value
    if (workflow.resource_settings.cores or 0) > cores_here():
        workflow.register_resource("_cores", cores_here())


def wake_the_scheduler(scheduler, delay):
    """In Snakemake 9.27, each finished job starts one more timer that wakes the scheduler every
    second for ever, in case of a rate limit. They soon take a core. One timer is enough."""
    if timer := getattr(scheduler, "only_timer", None):
        timer.cancel()
    scheduler.only_timer = threading.Timer(delay, scheduler._open_jobs.release)
    scheduler.only_timer.daemon = True
    scheduler.only_timer.start()


JobScheduler._schedule_reevalutation = wake_the_scheduler
