"""Open a file as bytes or as text, gzipped or not."""

import codecs
import gzip
import io
from pathlib import Path
from typing import IO, cast

from bimlc.datasets.formats.limits import check_expansion
from bimlc.errors import DatasetError

_CHUNK_BYTES = 1 << 22


def open_bytes(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        if file.read(2) != b"\x1f\x8b":
            return path.open("rb")
    with gzip.open(path) as stream:
        while stream.read(_CHUNK_BYTES):
            check_expansion(stream.tell(), path)
    return cast(IO[bytes], gzip.open(path))


def open_text(path: Path) -> IO[str]:
    """UTF-16 with a byte-order mark, UTF-8, or else Windows-1252. Line ends stay as they are."""
    stream = open_bytes(path)
    start = stream.read(1024)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in start:
        stream.close()
        raise DatasetError(f"{path}, line 1: this is not text. Save the file as UTF-8.")
    else:
        encoding = "utf-8-sig" if _is_utf8(stream) else "cp1252"
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, newline="")


def _is_utf8(stream: IO[bytes]) -> bool:
    stream.seek(0)
    try:
        for _ in codecs.iterdecode(iter(lambda: stream.read(_CHUNK_BYTES), b""), "utf-8"):
            pass
    except UnicodeDecodeError:
        return False
    return True
