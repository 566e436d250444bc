"""Li & Guo's claims and printed figures, and where our data differ from theirs."""

from functools import cache
from pathlib import Path

from bimlc.papers.claims import Paper, load_paper

OTHER_DATA = {
    "corel5k-gist": "the paper's corel5k, with GIST recomputed here from the images.",
    "corel5k": "MULAN's 499 blob features, where Li & Guo have 512 GIST features.",
    "mirflickr": "the first 5000 images, as 128×128 centre crops, with GIST computed here.",
}


def data_departures(datasets: list[str]) -> list[str]:
    return [f"{name}: {note}" for name, note in OTHER_DATA.items() if name in datasets]


@cache
def li_guo() -> Paper:
    return load_paper(Path(__file__).parent)
