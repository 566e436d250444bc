"""Where the replication's time goes, from the times that the reference results record."""

import heapq
from collections import Counter

from harness import show

from bimlc import load_results


def schedule(durations, n_cores):
    """When the last cell ends, if the longest start first."""
    loads = [0.0] * n_cores
    for duration in sorted(durations, reverse=True):
        heapq.heapreplace(loads, loads[0] + duration)
    return max(loads)


results = load_results("replication")
cells = results.fits.drop_duplicates(["dataset", "method", "setting", "fold"])
minutes = Counter()
for cell in cells.itertuples():
    name = "Figure 2" if cell.setting else results.label(cell.method)
    minutes[name, cell.dataset] += cell.seconds / 60
    minutes[name, "All"] += cell.seconds / 60
    minutes["All", cell.dataset] += cell.seconds / 60
minutes["All", "All"] = cells["seconds"].sum() / 60

names = sorted({name for name, _ in minutes} - {"All"}, key=lambda name: -minutes[name, "All"])
columns = [*results.datasets, "All"]
estimates = (f"{schedule(cells['seconds'], n) / 60:.0f} on {n}" for n in (2, 16, 256))
show(
    "replication",
    "Where the replication's time goes",
    "Processor minutes of fitting, as the reference run recorded them. Dealt out to the cores, "
    f"longest first, they come to these minutes on so many cores: {', '.join(estimates)}. That is "
    "an estimate, without preparing the data, starting the processes and writing the report.",
    ["Method", *columns],
    [[name, *(f"{minutes[name, column]:.1f}" for column in columns)] for name in [*names, "All"]],
    commit=" and ".join(results.about.provenance["commit"]),
)
