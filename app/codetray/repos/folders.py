"""Checking a folder that a caller names."""

import os
import stat
from pathlib import Path

from codetray.contract.errors import invalid
from codetray.repos.names import printable


def repository_root(typed: str) -> Path:
    """Validate a repository's path and return its real path.

    A link or a trailing slash thus names the same repository.
    """
    root = existing_folder(typed, "repo_path", "Repository path")
    if not os.access(root, os.R_OK | os.X_OK):
        raise invalid("repo_path", f"Cannot read repository directory: {typed}")
    if root == root.parent or root == Path.home().resolve():
        what = "the filesystem root" if root == root.parent else "the home folder"
        raise invalid("repo_path", f"Repository path cannot be {what}; choose a project's folder: {typed}")
    if ".git" in root.parts:
        raise invalid(
            "repo_path", f"Repository path cannot be git's own folder; choose the one above: {typed}"
        )
    return root


def is_available(root: Path, was_mount_point: bool) -> bool:
    """Whether a repository's folder can be read now.

    An unplugged drive takes its folders with it, but leaves its mount point behind, empty.
    """
    try:
        with os.scandir(root) as entries:
            return not was_mount_point or os.path.ismount(root) or next(entries, None) is not None
    except OSError:
        return False


def existing_folder(typed: str, field: str, label: str) -> Path:
    if not os.path.isabs(typed):
        raise invalid(field, f"{label} must be absolute: {typed}")
    try:
        mode = os.stat(typed).st_mode
    except PermissionError:
        raise invalid(field, f"Cannot read repository directory: {typed}") from None
    except (OSError, ValueError):
        raise invalid(field, f"{label} does not exist: {typed}") from None
    if not stat.S_ISDIR(mode):
        raise invalid(field, f"{label} must be a directory: {typed}")
    real = os.path.realpath(typed)
    if printable(real) != real:
        raise invalid(field, f"{label} leads to a name that is not valid UTF-8: {printable(real)}")
    return Path(real)
