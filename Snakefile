"""Every study runs through the same rules. A study's name is its target: `snakemake --cores all yeast`."""

from snakemake.utils import min_version

min_version("9.20")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/summary.smk"


rule all:
    default_target: True
    input:
        [PLANS[name].stamp for name in CONFIG.default_studies],


onstart:
    preflight.start(requested_plans())
    stop_idle_scheduling()


onerror:
    summarise_what_finished()
