"""`bimlc fit`: select on held-out rows, refit on all, and save the model."""

from pathlib import Path

from bimlc.commands.outputs import replacement_notices
from bimlc.fitted.making import fit_to_rows
from bimlc.fitted.model_file import write_model
from bimlc.plain_text import one_line
from bimlc.studies.config.sections import Config, OwnData


def fit(file: OwnData, method: str, config: Config, tune_thresholds: bool, output: Path) -> None:
    fitted = fit_to_rows(file.path, method, config, tune_thresholds)
    replaced = replacement_notices(output)
    write_model(output, fitted.model, config)

    best, metric = fitted.best, fitted.metric
    lines = list(fitted.notices)
    lines.append(f"Fitted {method} to {fitted.n_rows:,} rows, with {best.params or 'no grid'}.")
    if held_out := best.tuned or best.plain:
        score = metric.text(held_out[metric.name].value) + metric.unit
        lines.append(f"Held-out {metric.name}: {score} (optimistic: it guided the choice).")
    print(*map(one_line, lines + replaced), f"Saved {output}", sep="\n")
