"""The work that one run has to do, over all the studies that it was asked for."""

from pathlib import Path

from bimlc.studies.execution.batch import Batch, write_order
from bimlc.studies.execution.store import Store
from bimlc.studies.planning.batches import make_batches
from bimlc.studies.planning.cells import Cell
from bimlc.studies.planning.plan import Plan
from bimlc.studies.workspace import BATCHES


class Agenda:
    """A cell that several studies share is fitted once."""

    def __init__(self, cores: int | None) -> None:
        self.plans: list[Plan] = []
        self.batches: list[Batch] = []
        self.imports: list[Cell] = []  # of methods that were computed elsewhere
        self._cores = cores
        self._taken: set[Path] = set()

    def add(self, plan: Plan, force: bool = False) -> None:
        store = Store(plan.workspace)
        wanted = (one.cells if force else store.missing(one) for one in plan.own_series)
        new = [cell for cells in wanted for cell in cells if self._take(cell)]
        self.plans.append(plan)
        self.imports += [cell for cell in new if cell.series.elsewhere]
        self.batches += make_batches(plan, [c for c in new if not c.series.elsewhere], self._cores)

    def _take(self, cell: Cell) -> bool:
        is_new = cell.path not in self._taken
        self._taken.add(cell.path)
        return is_new


def write_plan(plan: Plan) -> Path:
    """The order for a study's last step."""
    write_order(path := plan.workspace.root / BATCHES / f"{plan.name}.pickle", plan)
    return path
