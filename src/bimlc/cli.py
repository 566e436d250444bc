"""Run a command, and print its notices and errors. Only that command's module is imported."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from bimlc.commands.grammar import make_parser
from bimlc.errors import Notice, plain_errors
from bimlc.places import writable_cache
from bimlc.plain_text import one_line

_FUNCTIONS = {
    "run": "studies:run",
    "splits": "studies:splits",
    "report": "studies:report",
    "verify": "studies:verify",
    "list": "showing:list_names",
    "fetch": "showing:fetch",
    "describe": "showing:describe",
    "fit": "models:fit",
    "predict": "models:predict",
    "evaluate": "models:evaluate",
}


def main(argv: list[str] | None = None) -> None:
    arguments = make_parser().parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper):  # a name may lie outside the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ.update(writable_cache(Path.cwd()))
    try:
        with plain_errors(), _printing_notices():
            resolve_name(f"bimlc.commands.{_FUNCTIONS[arguments.command]}")(arguments)
    except KeyboardInterrupt:
        command = "Without --force, the same" if getattr(arguments, "force", False) else "The same"
        print(f"\nStopped. {command} command goes on from the finished cells.", file=sys.stderr)
        sys.exit(130)


@contextmanager
def _printing_notices() -> Iterator[None]:
    show_usually = warnings.showwarning

    def show(message: Any, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is Notice:
            print(one_line(str(message)))
        else:
            show_usually(message, category, *place, **more)

    with warnings.catch_warnings(action="always", category=Notice):
        warnings.showwarning = show
        yield
