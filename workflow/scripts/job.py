"""job.py FUNCTION OUTPUT calls a function of the library on what the plan has for that output."""

import sys

from bimlc.studies.jobs import run_job

if __name__ == "__main__":  # a method may start processes, which import this file
    run_job(*sys.argv[1:])
