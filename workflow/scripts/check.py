import sys

from bimlc.errors import plain_errors
from bimlc.evaluation.estimators import check_recipe
from bimlc.studies.execution.batch import read_order

batches = read_order(sys.argv[1])
batches[0].workspace.enter()
with plain_errors():
    for series in {
        cell.series.key: cell.series for batch in batches for cell in batch.cells
    }.values():
        check_recipe(series.method, series.recipe, series.swept)
