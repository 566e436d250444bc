"""`bimlc predict`: label the rows of a file with a saved model."""

from pathlib import Path

from bimlc.commands.outputs import replacement_notices
from bimlc.datasets.options import ReadOptions
from bimlc.fitted.applying import read_rows
from bimlc.fitted.decisions import Decision
from bimlc.fitted.labelling import CsvLayout, write_labels
from bimlc.fitted.model_file import SavedModel, read_model
from bimlc.plain_text import one_line
from bimlc.studies.config.sections import Config


def predict(
    model: Path,
    file: Path,
    options: ReadOptions,
    decision: Decision,
    config: Config,
    layout: CsvLayout,
) -> None:
    saved = open_model(model, config)
    new = read_rows(saved, file, options, layout.kept)
    replaced = replacement_notices(layout.path)
    write_labels(saved, new, decision, layout)
    lines = [*new.notices, *replaced, f"Wrote {len(new.positions):,} rows to {layout.path}"]
    print(*map(one_line, lines), sep="\n")


def open_model(path: Path, config: Config) -> SavedModel:
    saved = read_model(path, config)
    for notice in saved.notices:  # now, since it may explain an error
        print(one_line(notice))
    return saved
