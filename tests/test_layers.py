"""Data flows one way: each package imports only from those before it."""

import re

import pytest
from support import ROOT

from bimlc.studies.config.loading import load_config
from bimlc.studies.config.papers import paper_reports

ALLOWED = {
    "models": set(),
    "datasets": set(),
    "evaluation": {"models", "datasets"},
    "studies": {"datasets", "evaluation"},
    "reporting": {"evaluation", "studies"},
    "papers": {"evaluation", "studies", "reporting"},
    "fitted": {"models", "datasets", "evaluation", "studies"},
    "commands": {"datasets", "studies", "reporting", "fitted"},
}


def source_of(package):
    return "".join(file.read_text() for file in (ROOT / "src/bimlc" / package).rglob("*.py"))


@pytest.mark.parametrize("package", ALLOWED)
def test_imports(package):
    imported = set(re.findall(r"from bimlc\.(\w+)", source_of(package))) & set(ALLOWED)
    assert imported - {package} == ALLOWED[package]


@pytest.mark.parametrize("package", ["evaluation", "studies", "reporting"])
def test_the_engine_names_no_study_method_or_paper(package):
    config = load_config({})
    names = {*config.studies, *config.methods, *paper_reports()}
    assert names & set(re.findall(r'"([\w-]+)"', source_of(package))) == set()


def test_only_the_parser_and_its_dispatcher_know_argparse():
    files = (ROOT / "src/bimlc").rglob("*.py")
    assert {file.name for file in files if "argparse" in file.read_text()} == {
        "cli.py",
        "dispatch.py",
    }
