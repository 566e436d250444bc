"""Every study runs through the same rules. A study's name is its target: `snakemake --cores all yeast`."""

from snakemake.utils import min_version

min_version("9.20")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/fitting.smk"
include: "workflow/rules/studies.smk"


rule all:
    default_target: True
    input:
        expand("results/{study}/report.html", study=CONFIG.default_studies),


onstart:
    start()
    stop_idle_scheduling()


onerror:
    summarise_what_finished()
