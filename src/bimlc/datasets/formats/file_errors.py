"""Turn what the system and libraries raise about a file into a message for its user."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bimlc.errors import DatasetError, UserError


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise DatasetError(f"{path}: {error.strerror}. Check the path.") from error
    except (
        OSError,
        EOFError,
        UnicodeError,
        NotImplementedError,
        lzma.LZMAError,
        zlib.error,
        zipfile.BadZipFile,
    ) as error:
        raise _damaged(path, "the file", error) from error


@contextmanager
def damage_errors(path: Path, what: str) -> Iterator[None]:
    """Around a library that passes on whatever its parsers raise."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        raise _damaged(path, what, error) from error


def _damaged(path: Path, what: str, error: Exception) -> DatasetError:
    return DatasetError(f"{path}: {what} is damaged or cut off ({error}). Fetch or save it again.")
