"""Li & Guo's printed figures."""

from functools import cache
from pathlib import Path

import numpy as np

from bimlc.papers.claims import Paper, load_paper

OTHER_DATA = {
    "corel5k": "MULAN's 499 blob features, where Li & Guo have 512 GIST features.",
    "mirflickr": "the first 5000 images, as 128×128 centre crops, with GIST computed here.",
}


def data_departures(datasets: list[str]) -> list[str]:
    return [f"{name}: {note}" for name, note in OTHER_DATA.items() if name in datasets]


@cache
def li_guo() -> Paper:
    return load_paper(Path(__file__).parent)


def printed_text(dataset: str, method: str, metric: str) -> str:
    """Mean ± standard deviation in %, or "" if the paper has no such cell."""
    paper = li_guo()
    cells = paper.printed["scores"][metric].get(method)
    return cells[paper.datasets.index(dataset)] if cells and dataset in paper.datasets else ""


def printed_mean(dataset: str, method: str, metric: str) -> float:
    text = printed_text(dataset, method, metric)
    return float(text.split()[0]) / 100 if text else np.nan
