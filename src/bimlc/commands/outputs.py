"""What the commands say about the files that they write."""

from datetime import datetime
from pathlib import Path


def replacement_notices(output: Path) -> list[str]:
    """Ask before writing, and print once the new file is in place."""
    if not output.is_file():
        return []
    status = output.stat()
    written = datetime.fromtimestamp(status.st_mtime)
    return [f"Replaced the {output} of {written:%Y-%m-%d %H:%M} ({status.st_size:,} bytes)."]
