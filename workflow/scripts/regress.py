"""The gate on the numbers. Run `make` first, or use `make regress`."""

import sys
from argparse import ArgumentParser
from itertools import chain

from joblib import Parallel, delayed, parallel_config

from bimlc.errors import plain_errors
from bimlc.reporting.results import load_results
from bimlc.studies import gate
from bimlc.studies.config import load_config
from bimlc.studies.layout import REFERENCE, RESULTS
from bimlc.studies.plan import make_plan
from bimlc.studies.preparation import ensure_prepared
from bimlc.studies.publishing import outdated_files

parser = ArgumentParser(description=__doc__)
parser.add_argument("--threads", type=int, default=1, help="for BLAS, to measure the tolerances")
parser.add_argument("--verbose", action="store_true", help="print every cell that moved at all")
arguments = parser.parse_args()

with plain_errors():
    config = load_config({})
    references = {name: load_results(REFERENCE / name) for name in gate.SLICES}
    refits = {}
    for name, n_splits in gate.SLICES.items():
        for refit in gate.plan_refits(make_plan(config, name), references[name], n_splits):
            refits[refit.run.path, refit.fold] = refit  # of a shared job, the last study has most
    refits = refits.values()
    sources = {refit.run.split.data.path: refit.run.split.data for refit in refits}
    with parallel_config(
        "loky", n_jobs=-arguments.threads, inner_max_num_threads=arguments.threads
    ):
        Parallel()(delayed(ensure_prepared)(source, config.mirror) for source in sources.values())
        checks = list(chain(*Parallel(batch_size=1)(map(delayed(gate.check_refit), refits))))
    checks += gate.check_selection(make_plan(config, "yeast"), references["replication"])
    checks += gate.check_means(load_results(RESULTS / "yeast"), references["replication"])
    outdated = outdated_files()

for check in checks:
    if not check.passes or (arguments.verbose and check.moved > 1e-4):
        print("ok    " if check.passes else "FAILED", check)
for file in outdated:
    print(f"FAILED {file} is not what the reference scores render to")
n_failed = sum(not check.passes for check in checks) + len(outdated)
print(f"{len(checks):,} cells from {len(refits)} refitted splits checked; {n_failed} failures.")
if n_failed:
    sys.exit("If the change is meant, update the reference with `make reference`.")
