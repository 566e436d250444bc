def input_of(wildcards):
    return INPUTS[f"data/prepared/{wildcards.key}.npz"]


def downloads_of(wildcards):
    source = input_of(wildcards)
    return [] if source.own else ancient(f"data/raw/{source.name}.downloaded")


rule download:
    output:
        temp(touch("data/raw/{dataset}.downloaded")),
    log:
        "results/logs/raw/{dataset}.log",
    params:
        mirror=as_json(CONFIG.mirror),
    priority: 1000
    localrule: True
    shell:
        "{PYTHON:q} {SCRIPTS:q}/download.py {wildcards.dataset:q} {params.mirror:q} 2>&1 | tee {log:q}"


rule prepare:
    input:
        downloads_of,
    output:
        "data/prepared/{key}.npz",
    log:
        "results/logs/prepared/{key}.log",
    params:
        source=lambda wildcards: as_json(input_of(wildcards)),
        mirror=as_json(CONFIG.mirror),
    priority: 1000
    resources:
        mem_mb=lambda wildcards, attempt: needs.reading_mb(input_of(wildcards), attempt),
        runtime=lambda wildcards, attempt: needs.reading_minutes(input_of(wildcards), attempt),
    shell:
        "{PYTHON:q} {SCRIPTS:q}/prepare.py {params.source:q} {params.mirror:q} > {log:q} 2>&1"
