"""Report each file that this process reads, writes, or looks for in vain.

A fit puts this folder on PYTHONPATH, so that any Python that the method starts runs this file
first. Hence its name, and its use of the standard library alone.
"""

import json
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any

JOURNAL = "BIMLC_JOURNAL"  # the variable that names the file in which other processes report
# Audit event → what it does to a file, and that file's position among its arguments.
_EVENTS = {
    "open": ("read", 0),
    "import": ("read", 1),
    "ctypes.dlopen": ("read", 0),
    "sqlite3.connect": ("read", 0),
    "os.rename": ("made", 1),
}


def watch(report: "Callable[[str, str], None]") -> None:
    """For the rest of the process, since an audit hook cannot be removed."""
    state = threading.local()

    def tell(kind: str, file: Any) -> None:
        if isinstance(file, (str, bytes, os.PathLike)) and not getattr(state, "is_busy", False):
            state.is_busy = True  # reporting opens files too
            try:
                with suppress(OSError, ValueError):  # the method's own call reports a bad path
                    report(kind, os.path.abspath(os.fsdecode(file)))
            finally:
                state.is_busy = False

    def on_event(event: str, arguments: Any) -> None:
        if event == "exec":
            tell("ran", getattr(arguments[0], "co_filename", None))
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC):
            tell("made", arguments[0])
        elif event == "import" and arguments[1] is None and _is_users(sys._getframe().f_back):
            for folder in sys.path:
                tell("sought", os.path.join(folder, arguments[0].replace(".", "/") + ".py"))
        elif event in _EVENTS:
            tell(_EVENTS[event][0], arguments[_EVENTS[event][1]])

    def watched(look: Any) -> Any:
        @wraps(look)
        def looking(path: Any, *more: Any, **options: Any) -> Any:
            tell("sought", path)
            return look(path, *more, **options)

        for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            able.update([looking] if look in able else [])
        return looking

    sys.addaudithook(on_event)
    os.stat, os.access = watched(os.stat), watched(os.access)  # these raise no audit event


@cache
def write_in_journal(kind: str, file: str) -> None:
    with open(os.environ.get(JOURNAL, os.devnull), "a", encoding="ascii") as journal:
        journal.write(json.dumps([kind, file]) + "\n")


def _is_users(frame: Any) -> bool:
    """Libraries try hundreds of optional imports."""
    if frame is None:  # the interpreter's own
        return False
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    is_library = package in ("bimlc", *getattr(sys, "stdlib_module_names", ()))
    return not is_library and "-packages" not in frame.f_code.co_filename


if __name__ == "sitecustomize":
    watch(write_in_journal)
    sys.path.remove(os.path.dirname(__file__))
    this = sys.modules.pop(__name__)
    try:
        import sitecustomize  # noqa: F401  The one that this file hides.
    except ImportError:
        sys.modules[__name__] = this
