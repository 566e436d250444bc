"""`bimlc predict`: label the rows of a file with a saved model."""

from pathlib import Path

from bimlc.commands.outputs import replacement_notices
from bimlc.datasets.options import ReadOptions
from bimlc.fitted.labelling import label_file_rows
from bimlc.fitted.model_file import load_model
from bimlc.plain_text import one_line
from bimlc.studies.config.loading import Settings, load_config


def predict(
    model: Path, file: Path, options: ReadOptions, kept: list[str], settings: Settings, output: Path
) -> None:
    saved = load_model(model, load_config(settings))
    for notice in saved.notices:  # now, since it may explain an error
        print(one_line(notice))
    replaced = replacement_notices(output)
    n_rows, notices = label_file_rows(saved, file, options, kept, output)
    print(*map(one_line, notices + replaced), f"Wrote {n_rows:,} rows to {output}", sep="\n")
