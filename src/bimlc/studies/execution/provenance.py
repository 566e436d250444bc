"""Which code, on what machine, gave a result."""

import platform
import subprocess
from importlib import metadata

from bimlc.studies.workspace import SHIPPED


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
