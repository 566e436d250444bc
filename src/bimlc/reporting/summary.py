"""A study's last step: score its predictions, write its results and report, say what was found."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bimlc.files import updating, write_text
from bimlc.plain_text import csv_text, one_line
from bimlc.reporting.document import Part
from bimlc.reporting.formats import to_text
from bimlc.reporting.render import render
from bimlc.studies.planning.plan import Plan
from bimlc.studies.results.rerun import config_text
from bimlc.studies.results.results import Results, save_results
from bimlc.studies.results.scoring import score_plan
from bimlc.studies.results.stamp import clear_stamps, write_stamp
from bimlc.studies.workspace import SUMMARY

_LABEL_COLUMNS = ["dataset", "method", "setting", "label", "support", "precision", "recall", "f1"]


def summarise(plan: Plan) -> str:
    """The text for the terminal. The last results stay in place until all the new are written."""
    results, receipts = score_plan(plan)
    with updating(results.folder) as staged:
        save_results(staged, results)
        write_text(staged / "labels.csv", csv_text([_LABEL_COLUMNS, *_label_rows(results)]))
        write_text(staged / "config.yaml", config_text(results.about))
        text = terminal_text(render(results, staged), plan.workspace.shown(results.folder))
        write_text(staged / SUMMARY, text)
        clear_stamps(results.folder)
    if not results.about.failures and not plan.stopped_after:
        write_stamp(plan, [receipt.dependencies for receipt in receipts])
    return text


def terminal_text(report: Part, folder: Path) -> str:
    tables = [to_text(table) for table in report.all_tables if table.headline]
    findings = [
        textwrap.fill(one_line(finding), 100, initial_indent="- ", subsequent_indent="  ")
        for finding in report.findings
    ]
    places = ["", f"Tables: {folder / 'tables'}", f"Report: {folder / 'report.html'}"]
    places += [f"For your paper: {folder / 'tables' / m.name}.tex" for m in report.manuscripts]
    return "\n".join(["", *tables, *findings, *places])


def _label_rows(results: Results) -> Iterator[list[Any]]:
    """Of the models whose predictions are here, at the settings that the tables show."""
    if not results.study.protocol.keep_predictions:
        return
    fits = results.fits[results.fits["setting"].isin(["", *results.main_settings])]
    for dataset, method, setting in fits[_LABEL_COLUMNS[:3]].drop_duplicates().to_numpy():
        if not results.is_borrowed(dataset, method, setting):
            scores = results.label_scores(dataset, method, setting=setting).round(6)
            yield from ([dataset, method, setting, *row] for row in scores.itertuples())
