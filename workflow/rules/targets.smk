"""For a plain `snakemake`: a target for each study, planned as `bimlc run NAME` would plan it."""

from contextlib import ExitStack
from functools import cache

from bimlc.errors import ConfigError
from bimlc.files import slug
from bimlc.settings import read_settings
from bimlc.studies.config.loading import load_config
from bimlc.studies.config.request import Request
from bimlc.studies.planning.agenda import Agenda
from bimlc.studies.running import begin, conclude, has_failures, locked, plans_for
from bimlc.studies.workspace import Workspace

for file in workflow.overwrite_configfiles or []:
    read_settings(Path(file))  # Snakemake lets a repeated key pass
# Snakemake's `config` holds only the user's settings, since its own merge cannot replace a grid.
CONFIG = load_config(config)
UNTIL_EXIT = ExitStack()


def is_forced(marker):
    asked = workflow.dag_settings
    forced = {*asked.forcerun, *(asked.targets if asked.forcetargets else [])}
    return asked.forceall or bool({"fit", str(marker)} & set(map(str, forced)))


def new_agenda():
    cores = min(workflow.resource_settings.cores or 1, cores_here())
    return Agenda(Workspace.at(".", CONFIG.mirror), cores if workflow.local_exec else None, is_forced)


AGENDA = new_agenda()
JOBS = AGENDA.jobs


@cache
def plan_of(study):
    return plans_for(Request(study, settings=config))[0]


def plan_the_study_with(output, wildcards):
    """For a file that was asked for by its path."""
    if study := wildcards.get("study"):
        studies = [study]
    else:
        studies = [n for n, s in CONFIG.studies.items() if wildcards.dataset in map(slug, s.datasets)]
    for study in sorted(studies, key=lambda name: len(CONFIG.studies[name].datasets)):
        (trial := new_agenda()).add(plan_of(study))
        if output in trial.jobs:
            AGENDA.add(plan_of(study))
            return
    raise ConfigError(f"No study makes {output}. `snakemake -n STUDY` lists a study's files.")


rule all:
    default_target: True
    input:
        lambda wildcards: [AGENDA.add(plan_of(study)) for study in CONFIG.default_studies],


for study in CONFIG.studies.keys() - {rule.name for rule in workflow.rules}:

    rule:
        name:
            study
        input:
            lambda wildcards, study=study: AGENDA.add(plan_of(study)),


def outputs_of_the_run():
    return {str(job.output[0]) for job in workflow.dag.needrun_jobs(False) if job.output}


onstart:
    UNTIL_EXIT.enter_context(locked(AGENDA.workspace))
    outputs = outputs_of_the_run()
    begin(AGENDA, [batch for batch in AGENDA.batches if batch.due and str(batch.marker) in outputs])


onerror:
    if has_failures(AGENDA.batches, AGENDA.workspace):
        outputs = outputs_of_the_run()
        conclude(plan for plan in AGENDA.plans.values() if REPORT.format(study=plan.name) in outputs)
