"""`bimlc evaluate`: score a saved model on labelled rows, and write a report."""

from pathlib import Path

from bimlc.commands.outputs import replacement_notices
from bimlc.commands.predict import open_model
from bimlc.datasets.options import ReadOptions
from bimlc.files import updating
from bimlc.fitted.applying import review_rows
from bimlc.fitted.decisions import Decision
from bimlc.plain_text import one_line
from bimlc.reporting.document import Part
from bimlc.reporting.render import write_report
from bimlc.reporting.review_part import metrics_part, review_part
from bimlc.reporting.summary import terminal_text
from bimlc.studies.config.sections import Config, metric_table


def evaluate(
    model: Path, file: Path, options: ReadOptions, decision: Decision, config: Config, output: Path
) -> None:
    saved, metrics = open_model(model, config), metric_table(config.metrics)
    review = review_rows(saved, file, options, decision, metrics)
    findings = [f"Labels were chosen {_rule(decision)}.", *review.notices]
    if review.calibration.empty:
        findings.append("This model was saved without a calibration. Fit it again for the plot.")
    report = Part(findings) + metrics_part(review, metrics) + review_part(review)
    replaced = replacement_notices(output / "report.html")
    with updating(output) as staged:
        write_report(f"{model.name} ({saved.about['method']}) on {file.name}", report, staged)
    print(terminal_text(report, output), *map(one_line, replaced), sep="\n")


def _rule(decision: Decision) -> str:
    parts = []
    if decision.precision:
        parts.append(f"for a precision of {decision.precision:g}")
    if decision.top_k:
        parts.append(f"from each row's {decision.top_k} likeliest")
    rule = ", ".join(parts) or "by the model's own thresholds"
    return f"{rule}, with at least one a row" if decision.at_least_one else rule
