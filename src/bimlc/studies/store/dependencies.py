"""What a cell's process really used, and whether that is still what is there."""

import ast
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path

from bimlc.files import digest, file_digest
from bimlc.places import PACKAGE
from bimlc.studies.workspace import Workspace


@dataclass
class Dependencies:
    libraries: dict[str, str] = field(default_factory=dict)  # name → version
    models: dict[str, str] = field(default_factory=dict)  # bimlc's source file → fingerprint
    files: dict[str, str] = field(default_factory=dict)  # the user's code or data → fingerprint

    def digest(self) -> str:
        return digest([sorted(part.items()) for part in vars(self).values()])


class Inspector:
    """Looks at each library and file once, so it serves one step of one run."""

    def __init__(self, workspace: Workspace) -> None:
        self._home = workspace.home
        self._version, self._fingerprint = cache(_installed_version), cache(fingerprint)

    def changed(self, used: Dependencies) -> list[str]:
        """The names of those that are not as they were."""
        names = [name for name, was in used.libraries.items() if self._version(name) != was]
        for folder, files in ((PACKAGE, used.models), (self._home, used.files)):
            names += [
                name for name, was in files.items() if self._fingerprint(folder / name) != was
            ]
        return names


def _installed_version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None


def fingerprint(file: Path) -> str:
    """Empty if the file cannot be read. Python counts by its syntax, and not by its wording."""
    try:
        return _syntax_digest(file) if file.suffix == ".py" else file_digest(file)[:16]
    except (OSError, SyntaxError, ValueError):
        return ""


def _syntax_digest(file: Path) -> str:
    without_wording = _WithoutProse() if file.is_relative_to(PACKAGE) else _WithoutMessages()
    return digest(ast.dump(without_wording.visit(ast.parse(file.read_bytes()))))


class _WithoutMessages(ast.NodeTransformer):
    """Drops docstrings, and the text written into a `raise`."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        if isinstance(node.exc, ast.Call):
            node.exc.args = [argument for argument in node.exc.args if not _is_prose(argument)]
        return node


class _WithoutProse(_WithoutMessages):
    """In bimlc's own models, any text with a space in it is a message."""

    def visit(self, node: ast.AST) -> ast.AST | None:
        return ast.Constant("") if _is_prose(node) else super().visit(node)


def _is_prose(node: ast.AST) -> bool:
    if isinstance(node, ast.JoinedStr):
        return any(map(_is_prose, node.values))
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value
