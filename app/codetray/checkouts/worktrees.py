"""The hidden worktrees: one for each repository and branch in use, kept until it is idle."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from codetray.checkouts import worktree_files
from codetray.checkouts.worktree import Worktree, WorktreeLease, WorktreeRecord
from codetray.contract.base import Event
from codetray.contract.checkouts import HiddenWorktree, WorktreesChanged
from codetray.contract.errors import Code, CodetrayError
from codetray.repos.refs import Ref
from codetray.storage.catalog import Catalog, Registration, id_of
from codetray.system.clock import timestamp
from codetray.system.files import size_of
from codetray.system.home import own_entries
from codetray.system.real_paths import real_path

log = logging.getLogger(__name__)

IDLE_SECONDS = 7 * 24 * 3600
MAX_KEPT = 30  # An agent that walks through history asks for one at every commit.
_SWEEP_SECONDS = 3600.0
_RETRY_SECONDS = 2.0


class Worktrees:
    """Hands out hidden worktrees, and deletes the idle ones on a background thread."""

    def __init__(self, folder: Path, catalog: Catalog, publish: Callable[[Event], None]) -> None:
        self._folder = Path(real_path(folder))
        self._catalog = catalog
        self._publish = publish
        self._lock = threading.Lock()
        # An entry stays when its files go, so that there is only ever one lock for a folder.
        self._by_id = {path.name: Worktree(path, self._changed) for path in own_entries(self._folder)}
        self._closed = False
        self._sweep_wanted = threading.Event()
        self._sweeper = threading.Thread(target=self._keep_sweeping, name="worktrees", daemon=True)
        self._sweeper.start()

    def close(self) -> None:
        self._closed = True
        self.sweep_soon()
        self._sweeper.join(5)

    def holds(self, path: Path) -> bool:
        return path.is_relative_to(self._folder)

    def lease(
        self, registration: Registration, ref: Ref, *, build: bool = False
    ) -> AbstractContextManager[WorktreeLease]:
        git_folder, prefix = worktree_files.locate(Path(registration.path))
        # Each project may have its own name for a folder, and they share the worktree.
        name = next((one for one in self._catalog.all if one.path == registration.path), registration).name
        wanted = WorktreeRecord(name, registration.path, str(git_folder), prefix, ref.name, ref.commit)
        worktree_id = f"{id_of(registration.path, ref.name):014x}"
        with self._lock:
            if worktree_id not in self._by_id:
                self._by_id[worktree_id] = Worktree(self._folder / worktree_id, self._changed)
            return self._by_id[worktree_id].lease(wanted, build=build)

    def describe(self) -> list[HiddenWorktree]:
        return [
            HiddenWorktree(
                worktree.folder.name,
                record.repo,
                record.branch,
                record.commit,
                str(worktree.top(record)),
                size_of(worktree.folder),
                timestamp(worktree.used_at),
                worktree.building,
            )
            for worktree in self._last_used_first()
            if (record := worktree.record)
        ]

    def remove(self, worktree_id: str) -> None:
        worktree = self._by_id.get(worktree_id)
        try:
            if worktree and not worktree.remove():
                raise CodetrayError(Code.INVALID_STATUS, "That worktree is in use. Stop its build, or wait.")
        except OSError as error:
            raise CodetrayError(
                Code.GIT_ERROR, f"Cannot delete {error.filename}: {error.strerror}"
            ) from error

    def sweep_soon(self) -> None:
        self._sweep_wanted.set()

    def _changed(self) -> None:
        self.sweep_soon()
        self._publish(WorktreesChanged())

    def _last_used_first(self) -> list[Worktree]:
        with self._lock:
            every = list(self._by_id.values())
        present = [worktree for worktree in every if worktree.record or worktree.folder.exists()]
        return sorted(present, key=lambda worktree: worktree.used_at, reverse=True)

    def _keep_sweeping(self) -> None:
        while not self._closed:
            self._sweep_wanted.wait(_SWEEP_SECONDS if self._sweep() else _RETRY_SECONDS)
            self._sweep_wanted.clear()

    def _sweep(self) -> bool:
        """Delete the worktrees that are no longer wanted, and return False if one of them was in use."""
        done = True
        for rank, worktree in enumerate(self._last_used_first()):
            record = worktree.record
            idle = rank >= MAX_KEPT or time.time() - worktree.used_at > IDLE_SECONDS
            if idle or not record or not self._catalog.has(record.repo_path):
                try:
                    done &= worktree.remove()
                except OSError as error:
                    log.warning("Cannot delete %s: %s", worktree.folder, error)
        return done
