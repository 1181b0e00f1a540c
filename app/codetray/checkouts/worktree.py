"""One hidden worktree, and the locking that lets readers and a build share it."""

import logging
import math
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from codetray.checkouts import worktree_files
from codetray.contract.budget import checkpoint
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.phrases import listed
from codetray.repos.refs import short_name
from codetray.system.files import read_json, write_json
from codetray.system.filesystem import delete_folder
from codetray.system.platform import WINDOWS
from codetray.system.threads import in_daemon_thread

log = logging.getLogger(__name__)

_MAX_NAME_LENGTH = 40
# Clients give up on a call after a minute, and a silent remote is named within this time.
_DOWNLOAD_SECONDS = 35.0


class WorktreeRecord(Struct, frozen=True):
    """What is stored about a hidden worktree.

    `prefix` leads from the top to the registered folder. `commit` is None until the checkout is complete.
    """

    repo: str
    repo_path: str
    git_folder: str
    prefix: str
    ref: str
    commit: str | None

    @property
    def branch(self) -> str:
        return short_name(self.ref) if self.ref.startswith("refs/") else self.ref[:12]


class WorktreeLease(NamedTuple):
    """A caller's hold on a worktree.

    `during_build` means that another caller's build is keeping the files at `commit`. `left_out` has the
    commit's files whose names this system cannot hold.
    """

    root: Path
    commit: str
    during_build: bool
    left_out: Sequence[str]

    @property
    def omission(self) -> str | None:
        """A sentence about the files that are left out, if any are."""
        if not self.left_out:
            return None
        names = listed(self.left_out)
        return (
            f"This system cannot hold the names of some files, so they are left out here: {names}. "
            f"The git tool reads one with `show {self.commit[:12]}:PATH`."
        )


class Worktree:
    """A hidden worktree that readers share with each other and with one build.

    Its files are reset only while nobody uses it. `folder` holds the worktree and its record, whose
    modification time is when it was last used.
    """

    def __init__(self, folder: Path, changed: Callable[[], None]) -> None:
        self.folder = folder
        self.record: WorktreeRecord | None = None
        self.building = False
        self._changed = changed
        self._record_file = folder / "worktree.json"
        self._entry_lock = threading.Lock()  # Callers enter one at a time, so that none starves.
        self._users_changed = threading.Condition()
        self._users = 0
        self._left_out: Sequence[str] = ()
        self._downloads: dict[str, Future[None]] = {}
        with suppress(CodetrayError):  # Without its record, it is made anew.
            self.record = read_json(self._record_file, WorktreeRecord)

    @property
    def used_at(self) -> float:
        try:
            return self._record_file.stat().st_mtime
        except OSError:
            return 0.0

    def top(self, record: WorktreeRecord) -> Path:
        """Return the checkout's path. Its name is only for people, since `folder` is already unique."""
        return self.folder / f".{_safe_name(record.repo)}@{_safe_name(record.branch)}"

    @contextmanager
    def lease(self, wanted: WorktreeRecord, *, build: bool) -> Iterator[WorktreeLease]:
        """Hold the worktree during the block, moving it to the wanted commit unless a build is using it.

        The caller must let only one build in at a time.
        """
        with self._entry_lock:
            with self._users_changed:
                during_build = self.building
                joins = during_build or (self._users > 0 and not build and self.record == wanted)
                self._users_changed.wait_for(lambda: joins or not self._users)
            if not joins:
                self._prepare(wanted, math.inf if build else _DOWNLOAD_SECONDS)
            record = self.record
            assert record
            assert record.commit
            with self._users_changed:
                self._users += 1
                self.building |= build
        try:
            if build:
                self._changed()
            yield WorktreeLease(self._root(record), record.commit, during_build, self._left_out)
        finally:
            with suppress(FileNotFoundError):
                self._record_file.touch()
            with self._users_changed:
                self._users -= 1
                self.building &= not build
                self._users_changed.notify_all()
            if build:
                self._changed()

    def remove(self) -> bool:
        """Delete the worktree and return True, or return False if it is in use."""
        if not self._entry_lock.acquire(blocking=False):
            return False
        try:
            if self._users:
                return False
            self._discard()
        finally:
            self._entry_lock.release()
        self._changed()
        return True

    def _prepare(self, wanted: WorktreeRecord, patience: float) -> None:
        before = self.record
        try:
            # This comes first, so that being offline is not taken for damage, which costs the build outputs.
            if before != wanted:
                self._download(wanted, patience)
            if not self._move(wanted):
                self._create(wanted)
        except OSError as error:
            message = f"Cannot make a hidden worktree in {self.folder}: {error.strerror}"
            raise CodetrayError(Code.GIT_ERROR, message) from error
        finally:
            if self.record != before:
                self._changed()

    def _download(self, wanted: WorktreeRecord, seconds: float) -> None:
        """Wait for what a partial clone lacks. The download goes on when a caller stops waiting."""
        assert wanted.commit
        self._downloads = {commit: one for commit, one in self._downloads.items() if not one.done()}
        if wanted.commit not in self._downloads:
            work = partial(worktree_files.download, Path(wanted.repo_path), wanted.prefix, wanted.commit)
            self._downloads[wanted.commit] = in_daemon_thread("download", work)
        download, deadline = self._downloads[wanted.commit], time.monotonic() + seconds
        while not wait([download], timeout=0.1).done:
            checkpoint()
            if time.monotonic() > deadline:
                message = (
                    f"{wanted.repo} is a partial clone, and is still downloading {wanted.branch}. Ask again."
                )
                raise CodetrayError(Code.GIT_ERROR, message)
        download.result()

    def _move(self, wanted: WorktreeRecord) -> bool:
        """Reset an intact worktree to the wanted commit, and return whether that worked."""
        if not self.record or not self.record.commit or replace(self.record, commit=wanted.commit) != wanted:
            return False
        assert wanted.commit
        before = self.record
        if before != wanted:
            self._save(replace(wanted, commit=None))
        try:
            self._left_out = worktree_files.reset(Path(wanted.git_folder), self.top(wanted), wanted.commit)
        except CodetrayError as error:
            # A file that git lacks just now is no damage to the worktree, whose build outputs must stay.
            if self.record != before:
                self._save(before)
            if WINDOWS and "unable to unlink" in error.message:  # Nor is a file that a program holds open.
                raise
            worktree_files.require_objects(Path(wanted.git_folder), wanted.commit)
            log.warning("Repairing %s: %s", self.top(wanted), error.message)
            return False
        self._save(wanted)
        return True

    def _create(self, wanted: WorktreeRecord) -> None:
        assert wanted.commit
        self._discard()
        worktree_files.delete(Path(wanted.git_folder), self.top(wanted))  # Git's record outlives ours.
        self.folder.mkdir(parents=True)
        self._save(replace(wanted, commit=None))
        try:
            self._left_out = worktree_files.create(Path(wanted.git_folder), self.top(wanted), wanted.commit)
        except CodetrayError:
            self._discard()
            raise
        self._save(wanted)

    def _discard(self) -> None:
        if self.record:
            worktree_files.delete(Path(self.record.git_folder), self.top(self.record))
        delete_folder(self.folder)
        self.record = None

    def _save(self, record: WorktreeRecord) -> None:
        if record != self.record or not self._record_file.exists():
            write_json(self._record_file, record)
            self.record = record

    def _root(self, record: WorktreeRecord) -> Path:
        root = self.top(record) / record.prefix
        if not root.is_dir() or root.resolve() != root:  # On this branch it may be a link to anywhere.
            message = f"{record.branch} has no folder {record.prefix}, which is where {record.repo} is."
            raise CodetrayError(Code.FILE_NOT_FOUND, message)
        return root


def _safe_name(name: str) -> str:
    """Return a name that is safe in a path.

    Makefiles rarely survive a space, a colon or a percent sign in their own path.
    """
    return re.sub(r"[^\w.+-]", "_", name.replace("/", "+"))[:_MAX_NAME_LENGTH].rstrip(".")
