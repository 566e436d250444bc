"""`bimlc fit`, `predict` and `evaluate`. They call `fit_model` and `Model`, and nothing below."""

import warnings
from argparse import Namespace
from datetime import datetime
from pathlib import Path

import bimlc
from bimlc.commands.options import LABEL_SPELLING, given, labels, names, reading
from bimlc.datasets.formats.locations import plain_name
from bimlc.errors import ConfigError, Notice
from bimlc.evaluation.methods import define
from bimlc.files import updating, write_text
from bimlc.plain_text import csv_text, one_line
from bimlc.settings import read_settings

_DECIDING = "precision", "top_k", "at_least_one", "encoding", "header"


def fit(arguments: Namespace) -> None:
    output = _no_input(_output(arguments, ".bimlc"), arguments)
    suspects = _no_input(output.with_name(f"{output.stem}-suspects.csv"), arguments)
    options = given(arguments, "method", "metric", "scale", "impute", "seed", "config")
    _require_savable(arguments)
    model = bimlc.fit_model(
        arguments.file, thresholds=not arguments.no_thresholds, **options, **reading(arguments)
    )
    replaced = _replacement_notices(output)
    model.save(output)
    print(*map(one_line, [*model.summary, *replaced, f"Saved {output}"]), sep="\n")
    cells = model.suspects.assign(row=model.suspects["row"] + 1).round({"probability": 6})
    replaced = _replacement_notices(suspects)
    write_text(suspects, csv_text([list(cells), *cells.itertuples(index=False)]))
    pointer = f"The {len(cells):,} training labels that are most likely wrong are in {suspects}"
    print(*map(one_line, [pointer, *replaced]), sep="\n")
    if "picture" in cells and not cells.empty:
        _show_suspects(model, _no_input(suspects.with_suffix(".html"), arguments), arguments)


def _require_savable(arguments: Namespace) -> None:
    methods = define(read_settings(arguments.config) if arguments.config else {}).methods
    if (method := methods.get(arguments.method)) and not method.can_be_saved:
        raise ConfigError(
            f"A model of {arguments.method} cannot be saved safely. Fit another method, or compare "
            f"this one with `bimlc run --data FILE --methods {arguments.method}`."
        )


def _show_suspects(model: "bimlc.Model", page: Path, arguments: Namespace) -> None:
    from bimlc.reporting.render import write_page
    from bimlc.reporting.review_part import suspects_part

    replaced = _replacement_notices(page)
    write_page(f"Suspect labels in {arguments.file.name}", suspects_part(model.suspects), page, {})
    print(*map(one_line, [f"See their images in {page}", *replaced]), sep="\n")


def predict(arguments: Namespace) -> None:
    output = _no_input(_output(arguments, "-predictions.csv"), arguments)
    model = _loaded(arguments)
    replaced = _replacement_notices(output)
    options = given(arguments, "probabilities", *_DECIDING)
    n_rows = model.write_predictions(
        arguments.file, output, keep=names(arguments.keep) or [], **options
    )
    print(*map(one_line, [*replaced, f"Wrote {n_rows:,} rows to {output}"]), sep="\n")


def evaluate(arguments: Namespace) -> None:
    # Not at the top, since `predict` needs no report.
    from bimlc.reporting.document import Part
    from bimlc.reporting.render import write_report
    from bimlc.reporting.review_part import metrics_part, review_part
    from bimlc.reporting.summary import terminal_text
    from bimlc.reporting.table_files import every_file

    output = _output(arguments, "-evaluation")
    if output.is_file() or (output / "study.json").exists():
        raise ConfigError(f"{output} is a file, or holds a study. Name another with --output.")
    model = _loaded(arguments)
    options = given(arguments, *LABEL_SPELLING, *_DECIDING)
    with warnings.catch_warnings(action="ignore", category=Notice):  # the report has them
        review = model.evaluate(arguments.file, labels(arguments), **options)
    findings = [f"Labels were chosen {_rule(arguments)}.", *review.notices]
    if review.calibration.empty:
        findings.append("This model was saved without a calibration. Fit it again for the plot.")
    opening = "This report holds a saved model's predictions against the true labels of a file."
    report = Part(findings, opening=[opening])
    report += metrics_part(review, model.metric_table, model.metric) + review_part(review)
    title = f"{arguments.model.name} ({model.method}) on {arguments.file.name}"
    replaced = _replacement_notices(output / "report.html")
    with updating(output, "evaluate") as staged:
        write_report(title, report, every_file(report), staged)
    print(terminal_text(report, output), *map(one_line, replaced), sep="\n")


def _loaded(arguments: Namespace) -> "bimlc.Model":
    return bimlc.load_model(arguments.model, arguments.config, encoders=dict(arguments.encoder))


def _rule(arguments: Namespace) -> str:
    parts = []
    if arguments.precision:
        parts.append(f"for a precision of {arguments.precision:g}")
    if arguments.top_k:
        parts.append(f"from each row's {arguments.top_k} likeliest")
    rule = ", ".join(parts) or "by the model's own thresholds"
    return f"{rule}, with at least one a row" if arguments.at_least_one else rule


def _output(arguments: Namespace, ending: str) -> Path:
    """The given path or, by default, the data file's stem with `ending`."""
    return arguments.output or Path(Path(plain_name(arguments.file.absolute())).stem + ending)


def _no_input(output: Path, arguments: Namespace) -> Path:
    inputs = (getattr(arguments, name, None) for name in ("file", "model", "config", "vocabulary"))
    if output.is_dir() or any(path and Path(path).resolve() == output.resolve() for path in inputs):
        raise ConfigError(f"{output} is a folder or an input. Name another file with --output.")
    return output


def _replacement_notices(output: Path) -> list[str]:
    """Ask before writing, and print once the new file is in place."""
    if not output.is_file():
        return []
    status = output.stat()
    written = datetime.fromtimestamp(status.st_mtime)
    return [f"Replaced the {output} of {written:%Y-%m-%d %H:%M} ({status.st_size:,} bytes)."]
