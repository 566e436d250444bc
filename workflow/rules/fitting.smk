from functools import cache

from bimlc.studies.execution.batch import read_order


@cache
def batch_named(name):
    return read_order(BATCHES / f"{name}.pickle")


def doubling(resource):
    """What a batch asks of a cluster: twice as much on each retry."""
    return lambda wildcards, attempt: round(
        getattr(batch_named(wildcards.batch), resource) * 2 ** (attempt - 1)
    )


# The cells are no outputs of this rule, or one failure would delete all that the batch finished.
rule evaluate:
    input:
        f"{BATCHES}/{{batch}}.pickle",
    output:
        touch(f"{BATCHES}/{{batch}}.done"),
    log:
        f"{LOGS}/jobs/{{batch}}.log",
    # Snakemake limits BLAS to this. A fixed number keeps the results the same on any core count.
    threads: 1
    priority: lambda wildcards: batch_named(wildcards.batch).priority
    resources:
        mem_mb=doubling("megabytes"),
        runtime=doubling("minutes"),
    shell:
        "{PYTHON:q} {SCRIPTS:q}/evaluate.py {input:q} > {log:q} 2>&1"
