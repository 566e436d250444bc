"""scores.csv and fits.csv, as files and as DataFrames."""

from pathlib import Path
from typing import Any

import pandas as pd

from bimlc.errors import UserError
from bimlc.files import write_text
from bimlc.plain_text import csv_text, unguard

KEY = ["dataset", "method", "setting", "selected_by", "fold"]
SCORE_COLUMNS = [*KEY, "metric", "value"]
FIT_COLUMNS = [*KEY, "params", "at_edge", "held_out", "seconds", "failed_points", "diagnostics"]

_NUMBERS = {"fold": int, "value": float, "seconds": float, "failed_points": int}
_NAMES = ("dataset", "method", "setting", "selected_by", "metric")


def make_frame(rows: list[list[Any]], columns: list[str]) -> pd.DataFrame:
    return _with_numbers(pd.DataFrame(rows, columns=columns))


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    write_text(path, csv_text([list(frame), *frame.itertuples(index=False)]))


def read_frame(path: Path) -> pd.DataFrame:
    try:
        frame = _with_numbers(pd.read_csv(path, dtype=str, keep_default_na=False))
    except (ValueError, FileNotFoundError) as error:
        raise UserError(f"{path} is damaged or missing ({error}). Run the study again.") from error
    for name in frame.columns.intersection(_NAMES):
        frame[name] = frame[name].map({text: unguard(text) for text in frame[name].unique()})
    return frame


def _with_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype({name: kind for name, kind in _NUMBERS.items() if name in frame})
