"""The git commands that indexing runs.

Each returns None where git says no or is not installed. A git that dies has said nothing, so that raises
`PassingError`.
"""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from codetray.contract.errors import Code, PassingError
from codetray.repos.errors import LASTING
from codetray.repos.hooks import with_settings
from codetray.repos.names import from_git, printable, to_git
from codetray.repos.worktrees import checkouts_around
from codetray.system.bundle import user_environment
from codetray.system.platform import WINDOWS, windowless
from codetray.system.process_group import killing
from codetray.system.programs import program, without_working_directory
from codetray.system.real_paths import real_path

_TIMEOUT_SECONDS = 120.0
# Set by hooks and aliases, these would point git at some other repository or its configuration.
_REDIRECTS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_CONFIG",
)
# Some of git's messages are read here, so they must not be translated.
_SETTINGS = {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
# A partial clone would otherwise fetch each object that it lacks, one at a time, and run its hooks.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_NO_GIT = "git is not installed, or cannot be started"
_FATAL = 128
# On Windows, a process that is killed has whatever exit code its killer chose.
_OWN_EXIT_CODES = (0, 1, _FATAL, 129) if WINDOWS else range(130)
_UNLISTED = re.compile(r"^warning: could not open directory '(.*)': (.*)$", re.MULTILINE)
_UNREAD_RULES = re.compile(r"^warning: unable to access '(.*(?:\.gitignore|exclude))': (.*)$", re.MULTILINE)


class Head(NamedTuple):
    branch: str | None
    commit: str | None


class GitListing(NamedTuple):
    """The files that git lists in a folder. `paths` is None if they must be found without git.

    `refusal` is git's reason, if it should have been able to list them. `unlisted` has the folders that a
    fault kept git out of, each with that fault.
    """

    paths: list[str] | None
    refusal: str | None = None
    unlisted: Mapping[str, str] = {}


def head(folder: Path) -> Head:
    """Return the current branch and commit. A detached head has no branch, and a new repository no commit."""
    return Head(
        _line(folder, "symbolic-ref", "--quiet", "--short", "HEAD"),
        _line(folder, "rev-parse", "--quiet", "--verify", "HEAD"),
    )


def list_files(folder: Path, pathspecs: Sequence[str]) -> GitListing:
    """List the tracked and untracked files that are not ignored.

    A submodule or nested clone is one entry.
    """
    finished = _ls_files(folder, pathspecs, "--cached", "--others")
    if finished is None:
        # git may be away only for an upgrade. A refusal is announced, and is tried again.
        return GitListing(None, _NO_GIT if (folder / ".git").exists() else None)
    if _is_outside_git(folder, finished):
        return GitListing(None)
    if finished.returncode:
        if reason := refusal(folder):
            return GitListing(None, reason)
        raise _failure(folder, finished)
    if WINDOWS and (unread := _UNREAD_RULES.search(from_git(finished.stderr))):
        # Another program holds the file open, and git has gone on without its rules.
        raise PassingError(
            Code.READ_ERROR, f"{printable(unread[1])} in {folder} cannot be read: {unread[2]}."
        )
    lasting = set(map(os.strerror, LASTING))
    warnings = _UNLISTED.findall(from_git(finished.stderr))
    return GitListing(
        # An empty submodule lists itself as `./`.
        [path.rstrip("/") for path in split_paths(finished.stdout) if not path.startswith(("./", "../"))],
        unlisted={name: cause for name, cause in warnings if cause not in lasting},
    )


def ignored_folders(folder: Path, pathspecs: Sequence[str]) -> list[str]:
    finished = _ls_files(folder, pathspecs, "--others", "--ignored", "--directory")
    listed = split_paths(finished.stdout) if finished else []
    # That list also has folders that merely hold nothing but ignored files.
    candidates = to_git("".join(f"./{path[:-1]}\0" for path in listed if path.endswith("/")))
    ignored = run(folder, "check-ignore", "-z", "--stdin", stdin=candidates) if candidates else None
    return [path.removeprefix("./") for path in split_paths(ignored or b"")]


def state_folders(folder: Path) -> list[str]:
    """Return the folders that git writes to when this working tree's HEAD, index or excludes change."""
    lines = from_git(run(folder, "rev-parse", "--absolute-git-dir", "--git-common-dir") or b"").splitlines()
    if len(lines) != 2:
        return []
    own, common = Path(real_path(lines[0])), Path(real_path(folder / lines[1]))
    branches = (common / "refs/heads" / (head(folder).branch or "HEAD")).parent
    return [str(path) for path in (own, own / "reftable", common / "info", branches) if path.is_dir()]


def folders_above(folder: Path) -> list[str]:
    """Return a folder's ancestors up to the top of its repository. Their ignore files apply to it."""
    depth = (_line(folder, "rev-parse", "--show-cdup") or "").count("..")
    return [str(parent) for parent in folder.parents[:depth]]


def prefix(folder: Path) -> str:
    """Return a folder's path from the top of its repository, with a slash. It is empty outside any."""
    return from_git(run(folder, "rev-parse", "--show-prefix") or b"").removesuffix("\n")


def is_top(folder: Path) -> bool:
    """Return whether git takes a folder for the top of a working tree, and is willing to work there."""
    return run(folder, "rev-parse", "--is-inside-work-tree", "--show-cdup") == b"true\n\n"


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
    finished = _run_to_end(folder, "ls-files", "--", ".git")
    if finished is None or finished.returncode == 0 or _is_outside_git(folder, finished):
        return None
    if finished.returncode != _FATAL or not finished.stderr:
        raise _failure(folder, finished)
    return explanation(finished.stderr)


def run(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes | None:
    finished = _run_to_end(folder, *arguments, stdin=stdin)
    return finished.stdout if finished and finished.returncode == 0 else None


def output(
    folder: Path, *arguments: str, stdin: bytes = b"", settings: Sequence[tuple[str, str]] = ()
) -> bytes:
    """Return the output of a command that has no reason to fail, or raise `PassingError` with git's words."""
    finished = _run_to_end(folder, *arguments, stdin=stdin, settings=settings)
    if finished is None:
        raise PassingError(Code.GIT_ERROR, "git cannot be started.")
    if finished.returncode:
        raise _failure(folder, finished)
    return finished.stdout


def start(folder: Path, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Start a git process. `options` are those of `Popen`."""
    return subprocess.Popen(**_popen_arguments(folder, arguments) | options)


def environment() -> dict[str, str]:
    """Return the environment that git runs in."""
    inherited = {name: value for name, value in user_environment().items() if name not in _REDIRECTS}
    return without_working_directory(inherited) | _SETTINGS


def explanation(stderr: bytes) -> str:
    """Return git's error message on one line, with any remedy that it gives."""
    words = re.sub(r"(?m)^(fatal|error): ", "", stderr.decode(errors="replace")).split()
    return " ".join(words)[:600].rstrip(".")


def split_paths(output: bytes) -> list[str]:
    """Return the fields of a command that was given `-z`."""
    return from_git(output).split("\0")[:-1]


def _popen_arguments(
    folder: Path, arguments: Sequence[str], with_index: bool = True, settings: Sequence[tuple[str, str]] = ()
) -> dict[str, Any]:
    # A repository's own configuration can name a program as its fsmonitor.
    command = [program("git"), "--no-optional-locks", "-c", "core.fsmonitor=", "-C", str(folder), *arguments]
    index = {} if with_index else {"GIT_INDEX_FILE": str(folder / ".git/no index")}
    return {"args": command, "env": with_settings(environment() | _OFFLINE | index, settings), **windowless()}


def _run_to_end(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    with_index: bool = True,
    settings: Sequence[tuple[str, str]] = (),
) -> subprocess.CompletedProcess[bytes] | None:
    try:
        pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options = _popen_arguments(folder, arguments, with_index, settings) | pipes
        with subprocess.Popen(**options) as process, killing(process):
            printed = process.communicate(stdin, _TIMEOUT_SECONDS)
        finished = subprocess.CompletedProcess(process.args, process.returncode, *printed)
    except (FileNotFoundError, PermissionError):
        return None
    except subprocess.TimeoutExpired as error:
        raise PassingError(Code.GIT_ERROR, f"git did not answer in {folder}.") from error
    except OSError as error:
        raise PassingError(Code.GIT_ERROR, f"git cannot be started: {error.strerror}.") from error
    if finished.returncode not in _OWN_EXIT_CODES:
        raise _failure(folder, finished)
    return finished


def _failure(folder: Path, finished: subprocess.CompletedProcess[bytes]) -> PassingError:
    cause = explanation(finished.stderr) or f"it ended unexpectedly (exit code {finished.returncode})"
    return PassingError(Code.GIT_ERROR, f"git failed in {folder}: {cause}.")


def _is_outside_git(folder: Path, finished: subprocess.CompletedProcess[bytes]) -> bool:
    if not finished.returncode or (folder / ".git").exists():
        return False
    return b"not a git repository" in finished.stderr or not any(checkouts_around(folder))


def _ls_files(
    folder: Path, pathspecs: Sequence[str], *kinds: str
) -> subprocess.CompletedProcess[bytes] | None:
    """Run `git ls-files`, limited to the paths in `pathspecs` unless that is empty."""
    # A folder that the repository around it ignores, such as a virtual environment, stands alone.
    if not (folder / ".git").exists() and run(folder, "check-ignore", "--quiet", "--", ".") is not None:
        return None
    command = ("--literal-pathspecs", "ls-files", "-z", "--exclude-standard")
    finished = _run_to_end(folder, *command, *kinds, "--", *pathspecs)
    if finished and finished.returncode and b"from promisor remote" in finished.stderr:
        # An older git dies for want of a `.gitignore` that a sparse clone never downloaded. Without the
        # index, it reads only those on the disk.
        finished = _run_to_end(folder, *command, *kinds, "--", *pathspecs, with_index=False)
        if finished and "--cached" in kinds:
            finished.stdout += output(folder, *command, "--cached", "--", *pathspecs)
    return finished


def _line(folder: Path, *arguments: str) -> str | None:
    return (run(folder, *arguments) or b"").decode(errors="replace").strip() or None
