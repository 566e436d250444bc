# Inputs are `ancient` because an output's name already says what it was made from.


def split_of(wildcards):
    return SPLITS[f"results/splits/{wildcards.key}.npz"]


def run_of(wildcards):
    return RUNS[f"results/jobs/{wildcards.key}.npz"]


rule split:
    input:
        data=lambda wildcards: ancient(split_of(wildcards).data.path),
    output:
        "results/splits/{key}.npz",
    log:
        "results/logs/splits/{key}.log",
    params:
        splitting=lambda wildcards: as_json(split_of(wildcards).splitting),
    priority: 1000
    resources:
        mem_mb=lambda wildcards, attempt: needs.reading_mb(split_of(wildcards).data, attempt),
        runtime=lambda wildcards, attempt: needs.reading_minutes(split_of(wildcards).data, attempt),
    shell:
        "{PYTHON:q} {SCRIPTS:q}/split.py {params.splitting:q} {input:q} {output:q} > {log:q} 2>&1"


rule evaluate:
    input:
        data=lambda wildcards: ancient(run_of(wildcards).split.data.path),
        splits=lambda wildcards: ancient(run_of(wildcards).split.path),
    output:
        "results/jobs/{key}.npz",
    log:
        "results/logs/jobs/{key}.log",
    params:
        job=lambda wildcards: as_json(run_of(wildcards).job),
        code=lambda wildcards: run_of(wildcards).code,
    # Snakemake limits BLAS to this. A fixed number keeps the results the same on any core count.
    threads: 1
    priority: lambda wildcards: needs.priority_of(run_of(wildcards))
    resources:
        mem_mb=lambda wildcards, attempt: needs.job_mb(run_of(wildcards), attempt),
        runtime=lambda wildcards, attempt: needs.job_minutes(run_of(wildcards), attempt),
    group:
        lambda wildcards: needs.group_of(run_of(wildcards))
    shell:
        "{PYTHON:q} {SCRIPTS:q}/evaluate.py {params.job:q} {params.code} {input:q} {output:q}"
        " > {log:q} 2>&1"
