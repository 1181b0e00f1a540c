"""A linked worktree on disk, and git's record of it. No command here can reach any other checkout."""

import os
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from codetray.checkouts.guarded_git.environment import filter_settings
from codetray.checkouts.make_arguments import clean_environment
from codetray.checkouts.running import installed, run
from codetray.contract.errors import Code, CodetrayError
from codetray.repos import git
from codetray.repos.hooks import with_settings, without_hooks
from codetray.repos.names import from_git, printable
from codetray.repos.promisor import absent_objects
from codetray.system.filesystem import beyond_this_system, delete_folder
from codetray.system.programs import without_working_directory
from codetray.system.real_paths import real_path

_TIMEOUT_SECONDS = 600.0
_SETTINGS = (
    "core.sparseCheckout=false",
    "core.longpaths=true",
    "submodule.recurse=false",
    "core.splitIndex=false",
)
# git reads all of a repository's records when it adds one, and trips over one that is half written.
_RECORDS_LOCK = threading.Lock()


def locate(folder: Path) -> tuple[Path, str]:
    """Return the git folder that a repository's worktrees share, and `folder`'s path from the top."""
    answer = git.run(folder, "rev-parse", "--git-common-dir", "--show-prefix")
    if answer is None:
        if reason := git.refusal(folder):
            raise CodetrayError(Code.GIT_ERROR, f"git refuses {folder}: {reason}.")
        raise CodetrayError(Code.GIT_ERROR, f"{folder} is not a git repository.")
    common, _, prefix = from_git(answer).removesuffix("\n").partition("\n")
    return Path(real_path(folder / common)), prefix


def download(folder: Path, prefix: str, commit: str) -> None:
    """Fetch all at once what a partial clone lacks of a commit. `folder` is at `prefix` in the clone."""
    top = (folder, *folder.parents)[prefix.count("/")]
    if reason := absent_objects(top, commit, while_fetching=lambda: None).reason:
        raise _cannot_check_out(reason)


def require_objects(common: Path, commit: str) -> None:
    """Raise unless git can find every file of a commit."""
    _git(common, common, "rev-list", "--objects", "--no-walk", "--quiet", commit, "--")


def create(common: Path, top: Path, commit: str) -> list[str]:
    """Add a worktree at a commit. It is detached, because a branch can be checked out in only one place."""
    with _RECORDS_LOCK:
        _git(common, top.parent, "worktree", "add", "--quiet", "--detach", "--no-checkout", str(top), commit)
    return reset(common, top, commit)


def reset(common: Path, top: Path, commit: str) -> list[str]:
    """Make the tracked files match a commit, and return those whose names this system cannot hold.

    Other files, such as build outputs, stay.
    """
    own = _named_in(top / ".git", "gitdir: ")
    if own is None or own not in _records(common, top):
        raise CodetrayError(Code.GIT_ERROR, f"git has no record of the worktree {top}.")
    if left_out := _left_out(top, commit):  # git would refuse the whole commit.
        tree = _tree_of(
            own, top, (line for path, line in _listing(top, commit).items() if path not in left_out)
        )
        _git(own, top, f"--work-tree={top}", "read-tree", "--reset", "-u", tree)
        _git(own, top, "update-ref", "--no-deref", "HEAD", commit)
    else:
        # `git reset` would move a branch if a build had checked one out here.
        _git(own, top, f"--work-tree={top}", "checkout", "--quiet", "--force", "--detach", commit, "--")
    return [printable(from_git(path)) for path in sorted(left_out)]


@lru_cache(maxsize=64)  # Every call about a branch resets its worktree, and a commit never changes.
def _left_out(top: Path, commit: str) -> frozenset[bytes]:
    return frozenset(beyond_this_system(_listing(top, commit)))


def _listing(top: Path, commit: str) -> dict[bytes, bytes]:
    """Return the line of `git ls-tree` for each of a commit's paths."""
    lines = git.output(top, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]
    return {line.partition(b"\t")[2]: line for line in lines}


def _tree_of(own: Path, top: Path, lines: Iterable[bytes]) -> str:
    """Write a tree of the files that these lines of `git ls-tree` name, and return its id."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        listing, index = Path(scratch, "listing"), Path(scratch, "index")
        listing.write_bytes(b"".join(line + b"\0" for line in lines))
        _git(own, top, "update-index", "-z", "--index-info", source=str(listing), GIT_INDEX_FILE=str(index))
        return _git(own, top, "write-tree", GIT_INDEX_FILE=str(index)).split()[-1]


def delete(common: Path, top: Path) -> None:
    """Delete a worktree and git's record of it.

    `git worktree prune` would also forget the user's own worktrees, such as one on an unplugged drive.
    """
    with _RECORDS_LOCK:
        for record in _records(common, top):
            delete_folder(record)
        with suppress(OSError):  # It stays unless that was the last.
            (common / "worktrees").rmdir()
    delete_folder(top)


def _records(common: Path, top: Path) -> list[Path]:
    pointers = common.glob("worktrees/*/gitdir")
    return [pointer.parent for pointer in pointers if _named_in(pointer) == top / ".git"]


def _named_in(pointer: Path, prefix: str = "") -> Path | None:
    with suppress(OSError, ValueError):
        named = from_git(pointer.read_bytes()).rstrip("\r\n").removeprefix(prefix)
        return Path(real_path(pointer.parent / named))
    return None


def _git(git_folder: Path, folder: Path, *arguments: str, source: str = os.devnull, **variables: str) -> str:
    """Run git with an explicit git folder, or it could find a repository around the data folder."""
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    command, environment, keys = without_hooks(
        [installed("git"), f"--git-dir={git_folder}", *settings],
        # Only `download` goes to the network.
        without_working_directory(clean_environment()) | {"GIT_ALLOW_PROTOCOL": "none"} | variables,
    )
    environment = with_settings(environment, filter_settings(keys))
    exit_code, output = run([*command, *arguments], folder, _TIMEOUT_SECONDS, environment, source)
    if exit_code != 0:
        raise _cannot_check_out("git took too long" if exit_code is None else output.strip()[-1000:])
    return output


def _cannot_check_out(cause: str) -> CodetrayError:
    return CodetrayError(Code.GIT_ERROR, f"Cannot check the branch out in a hidden worktree: {cause}")
