"""`bimlc report`: render every table and figure of stored results."""

from pathlib import Path

from bimlc.files import updating
from bimlc.reporting.render import render
from bimlc.reporting.summary import terminal_text
from bimlc.studies.config.loading import require_known
from bimlc.studies.results.results import load_results
from bimlc.studies.workspace import REFERENCE, slug


def report(study: str, metric: str | None, output: Path | None) -> None:
    results = load_results(study)
    if metric:
        require_known([metric], results.study.metrics, "metric in these results named")
        results = results.with_study(rank_by=metric)
    if output is None and (metric or results.folder.parent == REFERENCE.resolve()):
        output = Path(slug(f"report {results.about.name} {metric or ''}"))
    folder = output or Path(study)
    with updating(folder, keep_others=True) as staged:
        text = terminal_text(render(results, staged), folder)
    print(text)
