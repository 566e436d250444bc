"""A job's outcomes on disk."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from bimlc.archives import save_archive
from bimlc.evaluation.job import Outcome


def save_outcomes(path: Path, outcomes: list[Outcome], provenance: dict[str, Any]) -> None:
    """In the header, each winner's `arrays` gives the names of its arrays in the archive."""
    records = []
    arrays: dict[str, Any] = {}
    for outcome in outcomes:
        record = asdict(replace(outcome, winners=[]))
        for position, winner in enumerate(outcome.winners):
            suffix = f"{outcome.fold}_{outcome.setting}_{position}"
            names = {kind: f"{kind}_{suffix}" for kind in winner.arrays}
            arrays |= {name: winner.arrays[kind] for kind, name in names.items()}
            record["winners"].append({**vars(winner), "arrays": names})
        records.append(record)
    save_archive(path, {"outcomes": records, "provenance": provenance}, arrays)
