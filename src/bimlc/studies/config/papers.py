"""The papers that are plugged in. Each folder of `bimlc/papers` lists what it adds to a report."""

from dataclasses import dataclass

import yaml

from bimlc.studies.workspace import PACKAGE


@dataclass(frozen=True)
class PaperReport:
    function: str  # from `Results` to a `Part` of the report
    shows_tuned: bool = False  # a replication shows the methods only as the paper ran them


def paper_reports() -> dict[str, PaperReport]:
    """By the name that a study's `paper` gives."""
    return {
        name: PaperReport(**entry)
        for file in sorted(PACKAGE.glob("papers/*/reports.yaml"))
        for name, entry in yaml.safe_load(file.read_bytes()).items()
    }
