import json
import sys
from pathlib import Path

from bimlc.datasets.dataset import load_dataset
from bimlc.evaluation.budget import within_budget
from bimlc.evaluation.job import run_job
from bimlc.evaluation.outcomes import save_outcomes
from bimlc.evaluation.specs import Job
from bimlc.evaluation.splits import load_splits
from bimlc.studies.plan import code_digest
from bimlc.studies.provenance import provenance

description, planned_code, data, splits, output = sys.argv[1:]
job, origin = Job.from_json(json.loads(description)), provenance()
if code_digest(job) != planned_code:
    sys.exit("The method's code changed during the run. Run the command again.")
outcomes = run_job(job, load_dataset(Path(data)), load_splits(Path(splits)))
save_outcomes(Path(output), within_budget(outcomes, job.max_seconds), origin)
