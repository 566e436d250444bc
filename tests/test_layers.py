"""Data flows one way: each package imports only from those before it."""

import re

import pytest
from support import ROOT

ALLOWED = {
    "models": set(),
    "datasets": set(),
    "evaluation": {"models", "datasets"},
    "reporting": {"evaluation"},
    "studies": {"datasets", "evaluation", "reporting"},
    "commands": {"models", "datasets", "evaluation", "reporting", "studies"},
}


@pytest.mark.parametrize("package", ALLOWED)
def test_imports(package):
    source = "".join(file.read_text() for file in (ROOT / "src/bimlc" / package).rglob("*.py"))
    imported = set(re.findall(r"from bimlc\.(\w+)", source)) & set(ALLOWED)
    assert imported - {package} == ALLOWED[package]
    assert ("from snakemake" in source) == (package == "commands")
