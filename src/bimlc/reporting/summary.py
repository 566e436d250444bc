"""The rule `render`: write a study's report, and say what was found."""

import textwrap
from pathlib import Path

from bimlc.files import updating, write_text
from bimlc.plain_text import one_line
from bimlc.reporting.document import Part
from bimlc.reporting.formats import to_text
from bimlc.reporting.render import write_study
from bimlc.studies.planning.agenda import rendering_state
from bimlc.studies.planning.plan import Plan
from bimlc.studies.results.results import Results, load_results
from bimlc.studies.workspace import SUMMARY


def render(plan: Plan) -> None:
    shown = plan.workspace.shown(plan.folder)
    print(render_into(shown, load_results(plan.folder), rendering_state(plan)))


def render_into(folder: Path, results: Results, made_from: str | None = None) -> str:
    """Gives the text for the terminal. The last report stays until the new one is finished."""
    with updating(folder, "render", made_from) as staged:
        text = terminal_text(write_study(results, staged), folder)
        write_text(staged / SUMMARY, text)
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
