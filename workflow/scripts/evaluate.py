import sys

from bimlc.studies.execution.batch import read_order
from bimlc.studies.execution.supervisor import run_batch

if __name__ == "__main__":  # a method may start processes, which import this file
    sys.exit(not run_batch(read_order(sys.argv[1])))
