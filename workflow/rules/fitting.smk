FITTED = "results/jobs/{dataset}/{method}/folds-{folds}-{key}.done"


rule fit:
    """Select a method's parameters on some folds of a data set, and store its test predictions."""
    input:
        inputs_of(FITTED),
    # Each fold's cell lies beside this. Were those outputs, one failure would delete them all.
    output:
        touch(FITTED),
    log:
        "results/logs/jobs/{dataset}/{method}/folds-{folds}-{key}.log",
    # Snakemake limits BLAS to this. A fixed number keeps the results the same on any core count.
    threads: 1
    priority: lambda wildcards: JOBS[FITTED.format(**wildcards)].priority
    resources:
        mem_mb=doubling(FITTED, "megabytes"),
        runtime=doubling(FITTED, "minutes"),
    shell:
        "{CALL} bimlc.studies.stages.fitting:fit {output} > {log} 2>&1"
