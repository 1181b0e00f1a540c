"""The questions that indexing asks git. Each answers None where git cannot: it may not be installed."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from codetray.contract.errors import Code, CodetrayError
from codetray.system.bundle import user_environment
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


def list_files(folder: Path, among: Sequence[str]) -> list[str] | None:
    """Tracked and untracked files that are not ignored. A submodule or nested clone is one entry."""
    listed = _ls_files(folder, among, "--cached", "--others")
    # An empty submodule lists itself as `./`.
    return (
        None
        if listed is None
        else [path.rstrip("/") for path in listed if not path.startswith(("./", "../"))]
    )


def ignored_folders(folder: Path, among: Sequence[str]) -> list[str]:
    listed = _ls_files(folder, among, "--others", "--ignored", "--directory") or []
    # That list also has folders that merely hold nothing but ignored files.
    asked = os.fsencode("".join(f"./{path[:-1]}\0" for path in listed if path.endswith("/")))
    ignored = run(folder, "check-ignore", "-z", "--stdin", feed=asked) if asked else None
    return [path.removeprefix("./") for path in _paths(ignored or b"")]


def state_folders(folder: Path) -> list[str]:
    """Where git writes when HEAD, the index or the excluded files of this working tree change."""
    lines = os.fsdecode(
        run(folder, "rev-parse", "--absolute-git-dir", "--git-common-dir") or b""
    ).splitlines()
    if len(lines) != 2:
        return []
    own, common = Path(lines[0]), (folder / lines[1]).resolve()
    branches = (common / "refs/heads" / (head(folder).branch or "HEAD")).parent
    return [str(path) for path in (own, own / "reftable", common / "info", branches) if path.is_dir()]


def folders_above(folder: Path) -> list[str]:
    """Those between a folder and the top of its repository, whose ignore files reach down into it."""
    depth = (_line(folder, "rev-parse", "--show-cdup") or "").count("..")
    return [str(parent) for parent in folder.parents[:depth]]


def lineage(folder: Path) -> str:
    """What the clones of a repository have in common: its first commit, or else the folder's name."""
    roots = (_line(folder, "rev-list", "--max-parents=0", "--first-parent", "HEAD") or "").split()
    return f"{roots[-1]} {_line(folder, 'rev-parse', '--show-prefix') or ''}" if roots else folder.name


def version() -> str | None:
    return _line(Path(), "--version")


def refusal(folder: Path) -> str | None:
    """Why git will not list a folder that looks like a repository, such as one owned by another user."""
    finished = _finish(folder, "ls-files", "--", ".git") if (folder / ".git").exists() else None
    if finished is None or finished.returncode == 0:
        return None
    return finished.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")


def run(folder: Path, *arguments: str, feed: bytes = b"") -> bytes | None:
    finished = _finish(folder, *arguments, feed=feed)
    return finished.stdout if finished and finished.returncode == 0 else None


def start(folder: Path, *arguments: str) -> subprocess.Popen[bytes]:
    """For a conversation on its standard input and output."""
    pipe = subprocess.PIPE
    return subprocess.Popen(**_launch(folder, arguments), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _launch(folder: Path, arguments: Sequence[str]) -> dict[str, Any]:
    environment = {name: value for name, value in user_environment().items() if name not in _REDIRECTS}
    # A repository's own configuration can name a program as its fsmonitor.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=", "-C", str(folder), *arguments]
    return {"args": command, "env": environment | {"GIT_TERMINAL_PROMPT": "0"}, **windowless()}


def _finish(folder: Path, *arguments: str, feed: bytes = b"") -> subprocess.CompletedProcess[bytes] | None:
    try:
        return subprocess.run(
            **_launch(folder, arguments), input=feed, capture_output=True, check=False, timeout=_PATIENCE
        )
    except (FileNotFoundError, PermissionError):
        return None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CodetrayError(Code.GIT_ERROR, f"git did not answer in {folder}: {error}") from error


def _ls_files(folder: Path, among: Sequence[str], *kinds: str) -> list[str] | None:
    """`among` narrows the answer to those paths, unless it is empty."""
    # A folder that the repository around it ignores, such as a virtual environment, stands alone.
    if not (folder / ".git").exists() and run(folder, "check-ignore", "--quiet", "--", ".") is not None:
        return None
    output = run(folder, "--literal-pathspecs", "ls-files", "-z", "--exclude-standard", *kinds, "--", *among)
    return None if output is None else _paths(output)


def _paths(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _line(folder: Path, *arguments: str) -> str | None:
    return (run(folder, *arguments) or b"").decode(errors="replace").strip() or None
