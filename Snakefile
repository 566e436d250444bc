"""Every study runs through the same six rules: download, prepare, split, fit, score and render.

A study's or a data set's name is a target: `snakemake --cores all yeast`. So is any job's output.
"""

from snakemake.utils import min_version

min_version("9.20")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/fitting.smk"
include: "workflow/rules/results.smk"


if not IS_PLANNED:

    include: "workflow/rules/targets.smk"
