"""A study's last step: write its results and its report, and say what was found."""

import json
import textwrap
from pathlib import Path

from bimlc.files import write_text
from bimlc.reporting.formats import one_line, to_text
from bimlc.reporting.render import render
from bimlc.studies.collection import collect
from bimlc.studies.layout import RESULTS, SUMMARY

_SHOWN_TABLES = (
    {"table-2", "table-3", "table-4", "table-5"},
    {"poster", "sensitivity", "targets"},
    {"ranking", "ranking-tuned"},
)


def summarise(plan_path: Path) -> str:
    """The text for the terminal."""
    plan = json.loads(plan_path.read_bytes())
    folder = RESULTS / plan["name"]
    for stamp in folder.glob(".complete-*"):  # the folder is about to hold this plan's results
        stamp.unlink()
    collect(plan, folder)
    report = render(folder)

    names = {table.name for table in report.all_tables}
    shown = next((group for group in _SHOWN_TABLES if group & names), set()) | {"missing"}
    tables = [to_text(table) for table in report.all_tables if table.name in shown]
    findings = [
        textwrap.fill(one_line(finding), 100, initial_indent="- ", subsequent_indent="  ")
        for finding in report.findings
    ]
    places = ["", f"Tables: {folder / 'tables'}", f"Report: {folder / 'report.html'}"]
    text = "\n".join(["", *tables, *findings, *places])
    write_text(folder / SUMMARY, text)
    return text
