import subprocess
from contextlib import ExitStack

from bimlc.studies.config.loading import load_config
from bimlc.studies.execution.preflight import preflight
from bimlc.studies.planning.agenda import Agenda, write_plan
from bimlc.studies.planning.plan import make_plan
from bimlc.studies.results.stamp import is_complete
from bimlc.studies.workspace import SUMMARY, Workspace, locked

# Snakemake's `config` holds only the user's settings, since its own merge cannot replace a grid.
CONFIG = load_config(config)
WORKSPACE = Workspace.at(".", CONFIG.mirror)
AGENDA = Agenda(workflow.resource_settings.cores)
UNTIL_EXIT = ExitStack()


@cache
def inputs_of(study):
    """Snakemake asks only about the studies that the targets need. A new order makes one rerun."""
    plan, force = make_plan(CONFIG, study, WORKSPACE), workflow.dag_settings.forceall
    if is_complete(plan) and not force:
        return [ancient(write_plan(plan))]
    AGENDA.add(plan, force)
    return [write_plan(plan), *(batch.write() for batch in AGENDA.batches)]


def start():
    UNTIL_EXIT.enter_context(locked(WORKSPACE))
    preflight(AGENDA, WORKSPACE)


def summarise_what_finished():
    """After a failure, write the reports all the same, with the holes marked."""
    for plan in AGENDA.plans:
        if not is_complete(plan):
            subprocess.run([PYTHON, SCRIPTS / "summarise.py", write_plan(plan)], check=False)


for study in CONFIG.studies:
    folder = f"results/{study}"

    rule:
        name:
            study
        input:
            lambda wildcards, study=study: inputs_of(study),
        # With `update`, the last report stays until the next one is finished.
        output:
            scores=update(f"{folder}/scores.csv"),
            summary=update(f"{folder}/{SUMMARY}"),
            page=report(
                update(f"{folder}/report.html"), caption="../report/page.rst", category=study
            ),
            tables=report(
                update(directory(f"{folder}/tables")),
                patterns=["{name}.csv"],
                caption="../report/table.rst",
                category=study,
                subcategory="Tables",
            ),
            figures=report(
                update(directory(f"{folder}/figures")),
                patterns=["{name}.png"],
                caption="../report/figure.rst",
                category=study,
                subcategory="Figures",
            ),
        log:
            f"{LOGS}/studies/{study}.log",
        localrule: True
        shell:
            "{PYTHON:q} {SCRIPTS:q}/summarise.py {input[0]:q} 2>&1 | tee {log:q}"
