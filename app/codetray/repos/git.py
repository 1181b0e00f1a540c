"""The questions that indexing asks git. Each answers None where git cannot: it may not be installed."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from codetray.system.platform import windowless

_PATIENCE = 120.0
# Set by hooks and aliases, these would point git at some other repository.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class Head(NamedTuple):
    branch: str | None
    commit: str | None


def head(folder: Path) -> Head:
    """A detached head has no branch, and a new repository has no commit."""
    return Head(
        _line(folder, "symbolic-ref", "--quiet", "--short", "HEAD"),
        _line(folder, "rev-parse", "--quiet", "--verify", "HEAD"),
    )


def list_files(folder: Path) -> list[str] | None:
    """Tracked and untracked files that are not ignored. A submodule or nested clone is one entry."""
    # A folder that the repository around it ignores, such as a virtual environment, stands alone.
    if not (folder / ".git").exists() and run(folder, "check-ignore", "--quiet", "--", ".") is not None:
        return None
    output = run(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return None if output is None else [path.rstrip("/") for path in os.fsdecode(output).split("\0") if path]


def run(folder: Path, *arguments: str) -> bytes | None:
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    try:
        finished = subprocess.run(
            # A repository's own configuration can name a program as its fsmonitor.
            ["git", "--no-optional-locks", "-c", "core.fsmonitor=", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=_PATIENCE,
            **windowless(),
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    output: bytes = finished.stdout
    return output if finished.returncode == 0 else None


def _line(folder: Path, *arguments: str) -> str | None:
    return (run(folder, *arguments) or b"").decode(errors="replace").strip() or None
