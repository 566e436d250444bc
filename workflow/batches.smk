"""The part of the workflow that `bimlc run` starts, once it has planned the batches itself."""


include: "rules/common.smk"
include: "rules/fitting.smk"


rule all:
    default_target: True
    localrule: True
    input:
        (BATCHES / "targets.txt").read_text().split(),


onstart:
    stop_idle_scheduling()
