"""Errors that a user can mend. The command line shows them without a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """The message names the cause and the remedy."""


class DatasetError(UserError, ValueError):
    """A data file cannot be fetched or read."""


class ConfigError(UserError, ValueError):
    """The configuration or a command's arguments are wrong."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the program with the message alone."""
    try:
        yield
    except (UserError, MemoryError) as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}. Mend that, and run the command again.")
