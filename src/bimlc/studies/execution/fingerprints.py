"""Digests of the files that a cell used. Python counts by its syntax, and not by its wording."""

import ast
from pathlib import Path

from bimlc.files import digest, file_digest
from bimlc.studies.workspace import PACKAGE


def fingerprint(file: Path) -> str:
    """Empty if the file cannot be read."""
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
