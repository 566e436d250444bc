"""Data flows one way: each package imports only from those before it."""

import re

import pytest
from support import ROOT

from bimlc.studies.config.loading import load_config, paper_reports

ALLOWED = {
    "models": set(),
    "datasets": set(),
    "evaluation": {"models", "datasets"},
    "fitted": {"models", "datasets", "evaluation"},
    "studies": {"datasets", "evaluation"},
    "reporting": {"evaluation", "studies"},
    "papers": {"evaluation", "studies", "reporting"},
    "commands": {"datasets", "evaluation", "studies", "reporting"},  # and `bimlc`'s public names
}
ORDER_WITHIN = {
    "datasets": "options dataset formats embedding columns leaks read training new_rows catalogue",
    "studies": (
        "workspace machine jobs config store results planning stages verifying "
        "progress launch running"
    ),
}


def source_of(part):
    path = ROOT / "src/bimlc" / part
    files = path.rglob("*.py") if path.is_dir() else [path.with_suffix(".py")]
    return "".join(file.read_text() for file in files)


@pytest.mark.parametrize("package", ALLOWED)
def test_imports(package):
    imported = set(re.findall(r"from bimlc\.(\w+)", source_of(package))) & set(ALLOWED)
    assert imported - {package} == ALLOWED[package]


@pytest.mark.parametrize("package", ORDER_WITHIN)
def test_imports_within(package):
    order = ORDER_WITHIN[package].split()
    parts = {path.stem for path in (ROOT / "src/bimlc" / package).glob("[a-z]*")}
    assert parts == set(order)
    for place, part in enumerate(order):
        imported = re.findall(rf"from bimlc\.{package}\.(\w+)", source_of(f"{package}/{part}"))
        assert set(imported) <= set(order[: place + 1]), part


@pytest.mark.parametrize("package", ["evaluation", "studies", "reporting"])
def test_the_engine_names_no_study_method_or_paper(package):
    config = load_config({})
    names = {*config.studies, *config.methods, *paper_reports()}
    assert names & set(re.findall(r'"([\w-]+)"', source_of(package))) == set()


@pytest.mark.parametrize("package", list(ALLOWED)[:-1])
def test_the_library_knows_no_command_line(package):
    assert "argparse" not in source_of(package)
