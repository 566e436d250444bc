import sys

from bimlc.errors import plain_errors
from bimlc.reporting.summary import summarise
from bimlc.studies.execution.batch import read_order

plan = read_order(sys.argv[1])
plan.workspace.enter()
with plain_errors():
    print(summarise(plan))
