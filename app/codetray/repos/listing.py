"""Which files a repository holds: those that git would choose, amended by `.codetrayignore`."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from codetray.contract.errors import Code, CodetrayError
from codetray.repos import git
from codetray.repos.ignore import OVERRIDES_FILE, Overrides
from codetray.repos.walk import VCS_FOLDERS, walk

MAX_FILES = 1_000_000


class Entry(NamedTuple):
    """A listed file, not yet read.

    `version` changes whenever the file does. `target` is where a link leads, inside the repository.
    `problem` says why there is nothing to read.
    """

    path: str
    size: int
    version: tuple[int, ...]
    changed_at: float
    target: str | None = None
    problem: str | None = None


class Tree:
    """One look at a working tree. Paths are relative to its root and use `/`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.overrides = Overrides(root)
        self._prefix = os.path.join(root, "")
        self._real_folders: dict[str, bool] = {"": True}

    def entries(self) -> Iterator[Entry]:
        paths = set(self._chosen_by_git(""))
        if self.overrides.adds_files:
            walked = (path for folder in walk(self.root, self.overrides) for path in folder.files)
            paths.update(path for path in walked if self.overrides.ignores(path) is False)
        if self.overrides.lines:
            paths = {path for path in paths if not self.overrides.ignores(path)}
        if len(paths) > MAX_FILES:
            raise CodetrayError(
                Code.LIMIT_EXCEEDED,
                f"{self.root} holds {len(paths):,} files; the limit is {MAX_FILES:,}. "
                f"Leave some out with {OVERRIDES_FILE}, or add smaller folders.",
            )
        return filter(None, map(self.entry, sorted(paths)))

    def entry(self, path: str) -> Entry | None:
        """None when there is no such file any more."""
        if not self._is_real_folder(path.rpartition("/")[0]):
            return None
        try:
            status = os.lstat(self._prefix + path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            return Entry(path, 0, (), 0, problem=f"unreadable: {error.strerror}")
        if stat.S_ISLNK(status.st_mode):
            return self._link(path, status)
        if stat.S_ISDIR(status.st_mode):
            readable = os.access(self._prefix + path, os.R_OK | os.X_OK)
            return None if readable else _entry(path, status, problem="unreadable folder")
        return _entry(path, status)

    def _chosen_by_git(self, folder: str) -> Iterator[str]:
        listed = git.list_files(self.root / folder)
        if listed is None:
            yield from self._walked(folder)
            return
        for path in listed:
            path = folder + path
            # Only a submodule or a nested clone is listed as a folder.
            if os.path.lexists(f"{self._prefix}{path}/.git") and self._is_real_folder(path):
                yield from self._chosen_by_git(path + "/")
            else:
                yield path

    def _walked(self, start: str) -> Iterator[str]:
        """A plain folder may hold repositories, and git still has the say inside those."""
        inside: str | None = None
        for folder in walk(self.root / start, Overrides(self.root / start)):
            if inside is not None and folder.path.startswith(inside):
                continue
            if folder.path and folder.is_repository:
                inside = folder.path
                yield from self._chosen_by_git(start + folder.path)
            elif not folder.readable:
                yield start + folder.path.rstrip("/")
            else:
                yield from (start + path for path in folder.files)

    def _link(self, path: str, status: os.stat_result) -> Entry:
        real = os.path.realpath(self._prefix + path)
        if not os.path.join(real, "").startswith(self._prefix):
            return _entry(path, status, problem="link that leaves the repository")
        target = real[len(self._prefix) :].replace(os.sep, "/")
        if VCS_FOLDERS.intersection(target.split("/")):
            return _entry(path, status, problem="link into version control's own files")
        try:
            reached = os.stat(real)
        except OSError:
            return _entry(path, status, target, "broken link")
        if stat.S_ISDIR(reached.st_mode):
            return _entry(path, status, problem="link to a folder")
        return _entry(path, reached, target)

    def _is_real_folder(self, folder: str) -> bool:
        """git still lists the files of a folder that has been replaced by a link to somewhere else."""
        if folder not in self._real_folders:
            inside = self._is_real_folder(folder.rpartition("/")[0])
            self._real_folders[folder] = inside and not os.path.islink(self._prefix + folder)
        return self._real_folders[folder]


def _entry(path: str, status: os.stat_result, target: str | None = None, problem: str | None = None) -> Entry:
    if problem is None and not stat.S_ISREG(status.st_mode):
        problem = "not a regular file"
    # The ctime gives away an edit that kept the size and put the mtime back.
    version = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return Entry(path, status.st_size, version, status.st_ctime, target, problem)


def printable(path: str) -> str:
    """A file name need not be UTF-8, but JSON must be: stray bytes are shown as `\\xNN`."""
    return os.fsencode(path).decode(errors="backslashreplace")
