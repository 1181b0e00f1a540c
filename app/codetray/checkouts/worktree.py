"""One hidden worktree, and who may be in it when."""

import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from codetray.checkouts import worktree_files
from codetray.contract.errors import Code, CodetrayError
from codetray.repos.refs import short_name
from codetray.system.files import read_json, write_json

log = logging.getLogger(__name__)

_MAX_NAME_LENGTH = 40


class Record(Struct, frozen=True):
    """`prefix` leads from the top to the registered folder. `commit` is None until the files are whole."""

    repo: str
    repo_path: str
    git_folder: str
    prefix: str
    ref: str
    commit: str | None

    @property
    def branch(self) -> str:
        return short_name(self.ref) if self.ref.startswith("refs/") else self.ref[:12]


class Visit(NamedTuple):
    """`during_build` means that another caller's build is holding the files at `commit`."""

    root: Path
    commit: str
    during_build: bool


class Worktree:
    """Readers share it, with each other and with one build. Its files are reset only while nobody is inside.

    `folder` holds the worktree and its record. The record's time is when it was last used.
    """

    def __init__(self, folder: Path, changed: Callable[[], None]) -> None:
        self.folder = folder
        self.record: Record | None = None
        self.building = False
        self._changed = changed
        self._record_file = folder / "worktree.json"
        self._door = threading.Lock()  # Callers go in one at a time, so that none is overtaken for ever.
        self._inside = threading.Condition()
        self._visitors = 0
        with suppress(CodetrayError):  # Without its record, it is made anew.
            self.record = read_json(self._record_file, Record)

    @property
    def used_at(self) -> float:
        try:
            return self._record_file.stat().st_mtime
        except OSError:
            return 0.0

    def top(self, record: Record) -> Path:
        """The name is for people. It is `folder` that tells one worktree from another."""
        return self.folder / f".{_plain(record.repo)}@{_plain(record.branch)}"

    @contextmanager
    def visit(self, wanted: Record, *, build: bool) -> Iterator[Visit]:
        """Builds take turns before they come here."""
        with self._door:
            with self._inside:
                during_build = self.building
                joins = during_build or (self._visitors > 0 and not build and self.record == wanted)
                self._inside.wait_for(lambda: joins or not self._visitors)
            if not joins:
                self._prepare(wanted)
            record = self.record
            assert record
            assert record.commit
            with self._inside:
                self._visitors += 1
                self.building |= build
        try:
            if build:
                self._changed()
            yield Visit(self._root(record), record.commit, during_build)
        finally:
            with suppress(FileNotFoundError):
                self._record_file.touch()
            with self._inside:
                self._visitors -= 1
                self.building &= not build
                self._inside.notify_all()
            if build:
                self._changed()

    def remove(self) -> bool:
        """False while it is in use."""
        if not self._door.acquire(blocking=False):
            return False
        try:
            if self._visitors:
                return False
            self._discard()
        finally:
            self._door.release()
        self._changed()
        return True

    def _prepare(self, wanted: Record) -> None:
        before = self.record
        try:
            if not self._move(wanted):
                self._create(wanted)
        except OSError as error:
            message = f"Cannot make a hidden worktree in {self.folder}: {error.strerror}"
            raise CodetrayError(Code.GIT_ERROR, message) from error
        finally:
            if self.record != before:
                self._changed()

    def _move(self, wanted: Record) -> bool:
        """False when there is nothing sound to move."""
        if not self.record or not self.record.commit or replace(self.record, commit=wanted.commit) != wanted:
            return False
        assert wanted.commit
        if self.record != wanted:
            self._save(replace(wanted, commit=None))
        try:
            worktree_files.reset(Path(wanted.git_folder), self.top(wanted), wanted.commit)
        except CodetrayError as error:
            log.warning("Repairing %s: %s", self.top(wanted), error.message)
            return False
        self._save(wanted)
        return True

    def _create(self, wanted: Record) -> None:
        assert wanted.commit
        self._discard()
        worktree_files.delete(Path(wanted.git_folder), self.top(wanted))  # Git's record outlives ours.
        self.folder.mkdir(parents=True)
        self._save(replace(wanted, commit=None))
        try:
            worktree_files.create(Path(wanted.git_folder), self.top(wanted), wanted.commit)
        except CodetrayError:
            self._discard()
            raise
        self._save(wanted)

    def _discard(self) -> None:
        if self.record:
            worktree_files.delete(Path(self.record.git_folder), self.top(self.record))
        worktree_files.delete_folder(self.folder)
        self.record = None

    def _save(self, record: Record) -> None:
        if record != self.record or not self._record_file.exists():
            write_json(self._record_file, record)
            self.record = record

    def _root(self, record: Record) -> Path:
        root = self.top(record) / record.prefix
        if not root.is_dir() or root.resolve() != root:  # On this branch it may be a link to anywhere.
            message = f"{record.branch} has no folder {record.prefix}, which is where {record.repo} is."
            raise CodetrayError(Code.FILE_NOT_FOUND, message)
        return root


def _plain(name: str) -> str:
    """Makefiles rarely survive a space, a colon or a percent sign in their own path."""
    return re.sub(r"[^\w.+-]", "_", name.replace("/", "+"))[:_MAX_NAME_LENGTH].rstrip(".")
