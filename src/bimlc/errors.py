"""Errors that a user can mend. The command line shows them without a traceback."""

import errno
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


class UserError(Exception):
    """The message names the cause and the remedy."""


class DatasetError(UserError, ValueError):
    """A data file cannot be fetched or read."""


class ConfigError(UserError, ValueError):
    """The configuration or a command's arguments are wrong."""


class Notice(UserWarning):
    """What was dropped, assumed or doubted. The command line prints it as one plain line."""


def warn_of(notices: list[str], depth: int = 1) -> None:
    """At the user's line, which is `depth` calls above the caller."""
    for notice in notices:
        warnings.warn(notice, Notice, stacklevel=2 + depth)


def describe(error: BaseException) -> str:
    """The cause in one sentence, for a table of failures."""
    if isinstance(error, OSError) and error.errno in DISK_FULL:
        return f"The disk is full ({error.strerror}). Free some space."
    return str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the program with the message alone."""
    try:
        yield
    except (UserError, MemoryError) as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        if error.errno in DISK_FULL:
            sys.exit(f"error: {describe(error)} The same command then goes on.")
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}. Mend that, and run the command again.")
