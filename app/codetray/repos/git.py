"""The git commands that indexing runs. Each returns None where git cannot answer or is not installed."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from codetray.contract.errors import Code, CodetrayError
from codetray.system.bundle import user_environment
from codetray.system.platform import windowless

_TIMEOUT_SECONDS = 120.0
# Set by hooks and aliases, these would point git at some other repository.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class Head(NamedTuple):
    branch: str | None
    commit: str | None


def head(folder: Path) -> Head:
    """Return the current branch and commit. A detached head has no branch, and a new repository no commit."""
    return Head(
        _line(folder, "symbolic-ref", "--quiet", "--short", "HEAD"),
        _line(folder, "rev-parse", "--quiet", "--verify", "HEAD"),
    )


def list_files(folder: Path, pathspecs: Sequence[str]) -> list[str] | None:
    """List the tracked and untracked files that are not ignored.

    A submodule or nested clone is one entry.
    """
    listed = _ls_files(folder, pathspecs, "--cached", "--others")
    # An empty submodule lists itself as `./`.
    return (
        None
        if listed is None
        else [path.rstrip("/") for path in listed if not path.startswith(("./", "../"))]
    )


def ignored_folders(folder: Path, pathspecs: Sequence[str]) -> list[str]:
    listed = _ls_files(folder, pathspecs, "--others", "--ignored", "--directory") or []
    # That list also has folders that merely hold nothing but ignored files.
    candidates = os.fsencode("".join(f"./{path[:-1]}\0" for path in listed if path.endswith("/")))
    ignored = run(folder, "check-ignore", "-z", "--stdin", stdin=candidates) if candidates else None
    return [path.removeprefix("./") for path in _paths(ignored or b"")]


def state_folders(folder: Path) -> list[str]:
    """Return the folders that git writes to when this working tree's HEAD, index or excludes change."""
    lines = os.fsdecode(
        run(folder, "rev-parse", "--absolute-git-dir", "--git-common-dir") or b""
    ).splitlines()
    if len(lines) != 2:
        return []
    own, common = Path(lines[0]), (folder / lines[1]).resolve()
    branches = (common / "refs/heads" / (head(folder).branch or "HEAD")).parent
    return [str(path) for path in (own, own / "reftable", common / "info", branches) if path.is_dir()]


def folders_above(folder: Path) -> list[str]:
    """Return a folder's ancestors up to the top of its repository. Their ignore files apply to it."""
    depth = (_line(folder, "rev-parse", "--show-cdup") or "").count("..")
    return [str(parent) for parent in folder.parents[:depth]]


def root_commit(folder: Path) -> str:
    """Return an id that the clones of a repository share.

    It is the root commit with the folder's path from the top, or else the folder's name.
    """
    roots = (_line(folder, "rev-list", "--max-parents=0", "--first-parent", "HEAD") or "").split()
    return f"{roots[-1]} {_line(folder, 'rev-parse', '--show-prefix') or ''}" if roots else folder.name


def version() -> str | None:
    return _line(Path(), "--version")


def refusal(folder: Path) -> str | None:
    """Return git's error for a repository that it will not list, such as one owned by another user."""
    finished = _run_to_end(folder, "ls-files", "--", ".git") if (folder / ".git").exists() else None
    if finished is None or finished.returncode == 0:
        return None
    return finished.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")


def run(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes | None:
    finished = _run_to_end(folder, *arguments, stdin=stdin)
    return finished.stdout if finished and finished.returncode == 0 else None


def start(folder: Path, *arguments: str) -> subprocess.Popen[bytes]:
    """Start a git process that the caller talks to on its standard input and output."""
    pipe = subprocess.PIPE
    return subprocess.Popen(
        **_popen_arguments(folder, arguments), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    )


def _popen_arguments(folder: Path, arguments: Sequence[str]) -> dict[str, Any]:
    environment = {name: value for name, value in user_environment().items() if name not in _REDIRECTS}
    # A repository's own configuration can name a program as its fsmonitor.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=", "-C", str(folder), *arguments]
    return {"args": command, "env": environment | {"GIT_TERMINAL_PROMPT": "0"}, **windowless()}


def _run_to_end(
    folder: Path, *arguments: str, stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes] | None:
    try:
        return subprocess.run(
            **_popen_arguments(folder, arguments),
            input=stdin,
            capture_output=True,
            check=False,
            timeout=_TIMEOUT_SECONDS,
        )
    except (FileNotFoundError, PermissionError):
        return None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CodetrayError(Code.GIT_ERROR, f"git did not answer in {folder}: {error}") from error


def _ls_files(folder: Path, pathspecs: Sequence[str], *kinds: str) -> list[str] | None:
    """Run `git ls-files`, limited to the paths in `pathspecs` unless that is empty."""
    # A folder that the repository around it ignores, such as a virtual environment, stands alone.
    if not (folder / ".git").exists() and run(folder, "check-ignore", "--quiet", "--", ".") is not None:
        return None
    output = run(
        folder, "--literal-pathspecs", "ls-files", "-z", "--exclude-standard", *kinds, "--", *pathspecs
    )
    return None if output is None else _paths(output)


def _paths(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _line(folder: Path, *arguments: str) -> str | None:
    return (run(folder, *arguments) or b"").decode(errors="replace").strip() or None
