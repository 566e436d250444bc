"""What this machine, or the container on it, has to give; and what it ran."""

import platform
import subprocess
from functools import cache
from importlib import metadata
from pathlib import Path

import psutil

from bimlc.places import SHIPPED

# A container's limit, in versions 2 and 1 of Linux's control groups.
_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@cache
def cores_here() -> int:
    from joblib import cpu_count  # slow to import; unlike os.cpu_count, it heeds a container

    return cpu_count()


def megabytes_here() -> int:
    limits = (Path(file).read_text().strip() for file in _MEMORY_LIMITS if Path(file).exists())
    return min([psutil.virtual_memory().total, *map(int, filter(str.isdecimal, limits))]) // 10**6


def provenance() -> dict[str, str]:
    return {
        "commit": commit(),
        "platform": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        **{package: metadata.version(package) for package in ("bimlc", "snakemake")},
    }


def commit(*other_folders: str) -> str:
    """Marked if the code, the config or `other_folders` have edits."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", "-C", SHIPPED, *arguments], text=True).strip()

    if not (SHIPPED / ".git").exists():
        return "not a git checkout"
    try:
        watched = "src", "workflow", "config.yaml", *other_folders
        edits = git("--no-optional-locks", "status", "--porcelain", *watched)
        return git("rev-parse", "--short=10", "HEAD") + (" with edits" if edits else "")
    except (OSError, subprocess.CalledProcessError):
        return "unknown"
