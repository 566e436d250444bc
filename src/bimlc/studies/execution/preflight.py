"""What happens before the first batch, under the folder's lock."""

from bimlc.studies.exchange.incoming import import_cell
from bimlc.studies.execution.batch import write_order
from bimlc.studies.execution.processes import run_script
from bimlc.studies.planning.agenda import Agenda
from bimlc.studies.planning.preparation import prepare_task
from bimlc.studies.workspace import BATCHES, DOWNLOADS, FOLDS, PREPARED, STORE, Workspace


def preflight(agenda: Agenda, workspace: Workspace) -> None:
    """Check the methods, prepare the data, take in others' scores, and clear what is stale."""
    plans, batches = agenda.plans, agenda.batches
    if len(batches) > 1:  # a lone batch finds the same fault as soon
        write_order(order := workspace.root / BATCHES / "check.pickle", batches)
        run_script("check.py", [order], workspace)
    for folder in (DOWNLOADS, PREPARED, FOLDS, STORE):
        for left_by_a_kill in (workspace.root / folder).rglob(".partial-*"):
            left_by_a_kill.unlink(missing_ok=True)
    for task in dict.fromkeys(task for plan in plans for task in plan.tasks):
        data, folds = prepare_task(task, workspace)
        for cell in agenda.imports:
            if cell.series.task == task and cell.series.elsewhere:
                import_cell(cell, cell.series.elsewhere, data, folds, workspace)
    for cell in (cell for batch in batches for cell in batch.cells):
        for path in (cell.path, cell.failure_path):
            (workspace.root / path).unlink(missing_ok=True)
