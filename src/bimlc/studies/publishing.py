"""Copy a finished study into results/reference, and its tables into the README and the docs."""

import re
import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from bimlc.errors import UserError
from bimlc.files import write_text
from bimlc.reporting.document import Part, Table
from bimlc.reporting.formats import markdown_text, to_markdown
from bimlc.reporting.render import TABLE_FORMATS, compose
from bimlc.reporting.results import load_results
from bimlc.studies.layout import REFERENCE, RESULTS, SHIPPED, SUMMARY
from bimlc.studies.plan import Plan

_PAGES = [SHIPPED / "README.md", *(SHIPPED / "docs").rglob("*.md")]
_BLOCK = re.compile(r"(<!-- reference: ([\w-]+)/([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def publish(plan: Plan) -> None:
    if not Path(plan.stamp).exists():
        raise UserError(f"The study {plan.name} is not up to date. Run it first.")
    commits = load_results(RESULTS / plan.name).about["provenance"]["commit"]
    if unclear := [commit for commit in commits if not commit.isalnum() or commit == "unknown"]:
        raise UserError(
            f"Some jobs of {plan.name} ran on uncommitted code ({unclear[0]}). Commit, remove "
            f"those jobs from {RESULTS / 'jobs'}, and run them again."
        )
    staged = RESULTS / f".publishing-{plan.name}"
    shutil.rmtree(staged, ignore_errors=True)
    shutil.copytree(RESULTS / plan.name, staged, ignore=shutil.ignore_patterns(".*", SUMMARY))
    shutil.rmtree(REFERENCE / plan.name, ignore_errors=True)
    shutil.move(staged, REFERENCE / plan.name)


def update_pages() -> None:
    for page, text in _pages():
        write_text(page, text)


def update_benchmark(table: Table) -> None:
    """Put the table between `<!-- benchmark: NAME -->` and `<!-- end -->`."""
    block = re.compile(rf"(?<=<!-- benchmark: {table.name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    for page in _PAGES:
        if block.search(text := page.read_text("utf-8")):
            write_text(page, block.sub(lambda _: to_markdown(table), text, count=1))


def outdated_files() -> list[Path]:
    """The committed tables and pages that differ from what the committed scores render to."""
    expected = dict(_pages())
    for folder in (file.parent for file in REFERENCE.glob("*/study.json")):
        expected |= dict.fromkeys((folder / "tables").iterdir(), "")  # one that is left over
        for table in _report(folder.name).all_tables:
            for suffix, to_format in TABLE_FORMATS.items():
                expected[folder / "tables" / f"{table.name}.{suffix}"] = to_format(table)
    return [p for p, text in expected.items() if not p.exists() or p.read_text("utf-8") != text]


def _pages() -> Iterator[tuple[Path, str]]:
    for page in _PAGES:
        yield page, _BLOCK.sub(_filled, page.read_text("utf-8"))


def _filled(block: re.Match[str]) -> str:
    opening, study, name, closing = block.groups()
    report = _report(study)
    contents = {table.name: to_markdown(table) for table in report.all_tables}
    contents["findings"] = "".join(f"- {markdown_text(finding)}\n" for finding in report.findings)
    return f"{opening}{contents[name]}{closing}"


@cache
def _report(study: str) -> Part:
    return compose(load_results(REFERENCE / study))
