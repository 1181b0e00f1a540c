"""Branches and worktrees that nobody registered. Each is indexed when a call first asks about it."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace

from codetray.contract.errors import BlockedError, StoppedError
from codetray.indexing.context import IndexContext, IndexResources
from codetray.indexing.parse import parse_files
from codetray.indexing.scan import record, scan
from codetray.repos.ignore import Overrides
from codetray.storage import snapshots
from codetray.storage.catalog import Place, Registration
from codetray.upkeep.jobs import Jobs, will_scan

# How long a call may work on it. After that a job takes over, and the call answers from what there is.
_MAX_SECONDS = 3.0
_FEW_FILES = 200


class OnDemandIndex:
    """`work` is for whoever follows up, and ends when this is closed."""

    def __init__(
        self, place: Place, resources: IndexResources, jobs: Jobs, on_update: Callable[[IndexContext], None]
    ) -> None:
        self.work = IndexContext(resources, place, self._check)
        self.asked_at = time.monotonic()
        self.closed = False
        self._jobs = jobs
        self._on_update = on_update
        self._turn = threading.Lock()
        self._indexed_as: object = None

    def invalidate(self) -> None:
        self._indexed_as = None

    def catch_up(self, owner: Registration, commit: str | None, deadline: float) -> bool:
        """Whether the index is now true of `commit`, or without one, of the worktree."""
        deadline = min(deadline, time.monotonic() + _MAX_SECONDS)
        wanted = commit and (commit, Overrides(self.work.root).lines)
        if not self._turn.acquire(timeout=max(deadline - time.monotonic(), 0)):
            return False
        try:
            if not wanted or wanted != self._indexed_as:
                self._indexed_as = None
                if not self._index(owner, deadline):
                    return False
                self._indexed_as = wanted
            return True
        except BlockedError:
            if self.work.resources.settings.paused:
                return False
            raise
        finally:
            self._turn.release()

    def _index(self, owner: Registration, deadline: float) -> bool:
        def check() -> None:
            self._check()
            if time.monotonic() > deadline:
                raise StoppedError

        work, database = replace(self.work, check=check), self.work.resources.database
        standing = self._jobs.standing(work)
        if any(map(will_scan, standing.active)):
            return False
        left = None
        try:
            check()
            found = scan(work)
            record(work, found, left := len(found.changed))
            # A few files must not wait for a low-priority worker on a busy machine.
            for batch in parse_files(replace(work, urgent=left <= _FEW_FILES), found.tree, found.changed):
                left -= len(batch)
        except StoppedError:
            if self.closed:
                return False
        with database.write() as db:
            snapshots.ensure(db, work.place)
            snapshots.set_pending(db, work.snapshot_id, left or 0)
            if left != 0:
                snapshots.mark_unfinished(db, work.snapshot_id)
            elif not standing.active and standing.held_since is None:
                snapshots.mark_complete(db, work.snapshot_id)
        if left == 0:
            self._on_update(self.work)
        elif standing.held_since is None:
            self._jobs.hand_over(work, owner)
        return left == 0

    def _check(self) -> None:
        if self.closed:
            raise StoppedError
        self.work.resources.refuse_if_paused()
