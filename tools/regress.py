"""The gate on the numbers. Run `make` first, or use `make regress`."""

import sys
from argparse import ArgumentParser
from itertools import chain

import gate
from joblib import Parallel, delayed, parallel_config

from bimlc.errors import plain_errors
from bimlc.places import REFERENCE
from bimlc.studies.config.loading import load_config
from bimlc.studies.planning.plan import make_plan
from bimlc.studies.results.results import load_results
from bimlc.studies.stages.data import data_and_folds
from bimlc.studies.workspace import Workspace

parser = ArgumentParser(description=__doc__)
parser.add_argument("--threads", type=int, default=1, help="for BLAS, to measure the tolerances")
parser.add_argument("--brief", action="store_true", help="leave out the slowest refits")
parser.add_argument("--verbose", action="store_true", help="print every score that moved at all")
arguments = parser.parse_args()

with plain_errors():
    config = load_config({})
    workspace = Workspace.at(".", config.mirror)
    references = {name: load_results(REFERENCE / name) for name in gate.SLICES}
    refits = {}
    for name, n_splits in gate.SLICES.items():
        plan = make_plan(config, name, workspace)
        for refit in gate.plan_refits(plan, references[name], n_splits):
            if not (arguments.brief and gate.is_slow(refit)):
                refits[refit.cell.path] = refit  # of a shared cell, the last study has most scores
    for task in dict.fromkeys(refit.cell.series.task for refit in refits.values()):
        data_and_folds(task, workspace)
    with parallel_config(
        "loky", n_jobs=-arguments.threads, inner_max_num_threads=arguments.threads
    ):
        found = Parallel(batch_size=1)(map(delayed(gate.check_refit), refits.values()))
    checks = list(chain(*found))
    yeast = make_plan(config, "yeast", workspace)
    checks += gate.check_selection(yeast, references["replication"])
    checks += gate.check_means(load_results(yeast.folder), references["replication"])

for check in checks:
    if not check.passes or (arguments.verbose and check.moved > 1e-4):
        print("ok    " if check.passes else "FAILED", check)
n_failed = sum(not check.passes for check in checks)
print(f"{len(checks):,} scores from {len(refits)} refitted cells checked; {n_failed} failures.")
if n_failed:
    sys.exit("If the change is meant, update the reference with `make reference`.")
