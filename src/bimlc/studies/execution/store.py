"""The store of cells, which all studies in a folder share. It gives out none that is stale."""

from bimlc.archives import is_whole, load_header
from bimlc.studies.execution.cell_file import Receipt, load_receipt
from bimlc.studies.execution.dependencies import Inspector
from bimlc.studies.planning.cells import Cell, Series, Task
from bimlc.studies.workspace import Workspace


class Store:
    """Sees the files and libraries as they are at its first look, so it serves one step."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._inspector = workspace, Inspector(workspace)
        self._data_digests: dict[Task, str] = {}

    def usable(self, cell: Cell) -> Receipt | None:
        receipt = self._receipt(cell)
        return receipt if receipt and not self._objection(cell.series, receipt) else None

    def missing(self, series: Series) -> list[Cell]:
        """None once one fold is over budget: the series can give no mean then."""
        receipts = [self.usable(cell) for cell in series.cells]
        if any(receipt and receipt.over_budget for receipt in receipts):
            return []
        return [cell for cell, receipt in zip(series.cells, receipts, strict=True) if not receipt]

    def why_missing(self, cell: Cell) -> str:
        """For a cell that a run should have left usable."""
        failure = self._workspace.root / cell.failure_path
        if failure.exists():
            return failure.read_text(encoding="utf-8")
        if receipt := self._receipt(cell):
            return f"{self._objection(cell.series, receipt)} Run the study again."
        return "It was stopped, or never started. results/logs/snakemake.log may say why."

    def _receipt(self, cell: Cell) -> Receipt | None:
        path = self._workspace.root / cell.path
        return load_receipt(path) if is_whole(path) else None

    def _objection(self, series: Series, receipt: Receipt) -> str:
        if changed := self._inspector.changed(receipt.dependencies):
            return f"{', '.join(changed)} changed after it was read."
        if receipt.data_digest != self._data_digest(series.task):
            return "Its data changed."
        if receipt.over_budget:
            is_settled = series.max_seconds and series.max_seconds <= receipt.over_budget
            return "" if is_settled else "It had less time."
        if receipt.kept_metrics is not None:
            wanted = series.scored_at_once
            kept = wanted and {series.metrics[m].identity for m in wanted} <= {
                *receipt.kept_metrics
            }
            return "" if kept else "Its predictions were not kept."
        return ""

    def _data_digest(self, task: Task) -> str:
        if task not in self._data_digests:
            path = self._workspace.root / task.folds_path
            if not is_whole(path):
                from bimlc.studies.planning.preparation import prepare_task  # slow to import

                prepare_task(task, self._workspace)
            self._data_digests[task] = load_header(path)["data_digest"]
        return self._data_digests[task]
