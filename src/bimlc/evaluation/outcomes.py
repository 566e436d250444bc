"""A job's outcomes on disk."""

from pathlib import Path
from typing import Any

from bimlc.archives import save_archive
from bimlc.evaluation.job import Outcome


def save_outcomes(path: Path, outcomes: list[Outcome], provenance: dict[str, Any]) -> None:
    """In the header, each winner's `arrays` gives the names of its arrays in the archive."""
    records = []
    arrays: dict[str, Any] = {}
    for outcome in outcomes:
        trials = [{k: v for k, v in vars(t).items() if k != "thresholds"} for t in outcome.trials]
        winners: list[dict[str, Any]] = []
        for winner in outcome.winners:
            cell = f"{outcome.fold}_{outcome.setting}"
            # The winners at one grid point have the same scores.
            owner = {
                kind: winner.trial if kind == "scores" else len(winners) for kind in winner.arrays
            }
            names = {kind: f"{kind}_{cell}_{number}" for kind, number in owner.items()}
            arrays |= {name: winner.arrays[kind] for kind, name in names.items()}
            winners.append({**vars(winner), "arrays": names})
        records.append({**vars(outcome), "trials": trials, "winners": winners})
    save_archive(path, {"outcomes": records, "provenance": provenance}, arrays)
