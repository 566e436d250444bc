import ast
import shutil

import pytest

from bimlc.places import PACKAGE
from bimlc.studies.store import dependencies
from bimlc.studies.store.dependencies import fingerprint

SOURCE = """
def fit(size):
    if size > 1:
        raise ValueError(f"{size} is too large")
    return open("my weights.txt")
"""


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("is too large", "is more than one", False),
        ("(size):", '(size):  # rows\n    """Fit."""', False),
        ("size > 1", "size > 2", True),
        ("ValueError", "KeyError", True),
        ("my weights", "other weights", True),
    ],
)
def test_a_users_code_counts_but_its_wording_does_not(tmp_path, old, new, counts):
    (tmp_path / "a.py").write_text(SOURCE)
    (tmp_path / "b.py").write_text(SOURCE.replace(old, new))
    assert (fingerprint(tmp_path / "a.py") != fingerprint(tmp_path / "b.py")) == counts


def test_every_message_of_the_models_can_be_reworded(tmp_path, monkeypatch):
    models = shutil.copytree(PACKAGE / "models", tmp_path / "models")
    monkeypatch.setattr(dependencies, "PACKAGE", tmp_path)
    before, n_reworded = {file: fingerprint(file) for file in models.rglob("*.py")}, 0
    for file in before:
        tree = ast.parse(file.read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and " " in str(node.value):
                node.value, n_reworded = "In other words.", n_reworded + 1
        file.write_text(ast.unparse(tree))
    assert n_reworded > 100
    assert {file: fingerprint(file) for file in before} == before

    file = models / "kernels.py"
    file.write_text(file.read_text().replace("-40", "-30"))
    assert fingerprint(file) != before[file]
