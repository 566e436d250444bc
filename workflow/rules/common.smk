import json
import sys
from pathlib import Path

from bimlc.studies import layout, preflight, resources as needs
from bimlc.studies.config import load_config
from bimlc.studies.plan import make_plan

# Snakemake's `config` holds only the user's settings, since its own merge cannot replace a grid.
CONFIG = load_config(config)
PLANS = {name: make_plan(CONFIG, name) for name in CONFIG.studies}
RUNS = {run.path: run for plan in PLANS.values() for run in plan.runs}
SPLITS = {run.split.path: run.split for run in RUNS.values()}
INPUTS = {split.data.path: split.data for split in SPLITS.values()}

# `script:` fails where the environment's path has a space, and `run:` costs seconds a job.
PYTHON = sys.executable
SCRIPTS = Path(workflow.basedir) / "workflow" / "scripts"


def as_json(value):
    return json.dumps(value, default=vars)


def stop_idle_scheduling():
    """In Snakemake 9.27, each finished job starts a timer that wakes the scheduler once a second
    for ever, in case of a rate limit. They soon take a core. Our profile sets no such limit."""
    workflow.scheduler._schedule_reevalutation = lambda delay: None
