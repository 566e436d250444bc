"""Where things are: the files that ship with bimlc, and the folders of a run."""

import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a clone has it at the top.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
REFERENCE = SHIPPED / "results" / "reference"

DOWNLOADS = Path("data/raw")
PREPARED = Path("data/prepared")
RESULTS = Path("results")
SPLITS = RESULTS / "splits"
JOBS = RESULTS / "jobs"
PLANS = RESULTS / "plans"
LOGS = RESULTS / "logs"
SUMMARY = "summary.txt"  # in a study's folder


def slug(name: str) -> str:
    """Any name as one harmless part of a path. A digest beside it keeps different names apart."""
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:60] or "unnamed"


def log_of(output: str | Path) -> Path:
    """The log of the job that writes `output`."""
    return LOGS.joinpath(*Path(output).parts[1:]).with_suffix(".log")
