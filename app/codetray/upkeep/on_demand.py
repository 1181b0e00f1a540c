"""Branches and worktrees that nobody registered. Each is indexed when a call first asks about it."""

import threading
import time
from collections.abc import Callable
from itertools import starmap
from pathlib import Path

from codetray.contract.errors import BlockedError, PassingError, StoppedError
from codetray.indexing.context import IndexContext, IndexResources
from codetray.indexing.sync import SyncOutcome, sync
from codetray.repos.commits import CommitTree, has_commit
from codetray.repos.ignore import Overrides
from codetray.repos.listing import Files
from codetray.storage import snapshots
from codetray.storage.catalog import Place, Registration
from codetray.upkeep.jobs import JobCoordinator, JobState, will_scan


class OnDemandIndex:
    """The index of one branch or worktree, which is synced on the thread of the call that asks about it.

    `context` is for work that follows a sync, such as embedding. It stops once `closed` is set.
    `last_error` is the fault that stopped the last sync.
    """

    def __init__(
        self,
        place: Place,
        resources: IndexResources,
        jobs: JobCoordinator,
        on_update: Callable[[IndexContext], None],
    ) -> None:
        self.context = IndexContext(resources, place, self._check)
        self.asked_at = time.monotonic()
        self.closed = False
        self.last_error: str | None = None
        self._jobs = jobs
        self._on_update = on_update
        self._lock = threading.Lock()
        self._indexed_as: object = None
        self._delegated_as: object = None
        self._absent_submodules: list[tuple[Path, str]] = []

    def invalidate(self) -> None:
        self._indexed_as = self._delegated_as = None

    def catch_up(self, owner: Registration, commit: str | None, deadline: float) -> bool:
        """Sync until `deadline`, and return whether the index now matches `commit`.

        Without a commit, it is to match the worktree. A job takes over what is left at the deadline.
        """
        wanted = commit and (commit, Overrides(self.context.root).lines)
        if not self._lock.acquire(timeout=max(deadline - time.monotonic(), 0)):
            return False
        try:
            if not wanted or wanted != self._indexed_as or self._has_gained_a_submodule():
                self._indexed_as = None
                if not self._sync(owner, commit, wanted, deadline):
                    return False
                self._indexed_as = wanted
            return True
        except StoppedError:
            return False
        except BlockedError:
            if self.context.resources.settings.paused:
                return False
            raise
        finally:
            self._lock.release()

    def _sync(self, owner: Registration, commit: str | None, wanted: object, deadline: float) -> bool:
        state, self.last_error = self._jobs.state_of(self.context), None
        if any(map(will_scan, state.active)):
            return False
        # Merely to scan a very large branch can take until the deadline, and would go to a job again.
        is_delegated, self._delegated_as = wanted == self._delegated_as, None
        if commit and is_delegated and self._is_parsed_by_job(state, commit):
            return True
        # A job that failed is no decision of the user's, so asking about its branch is reason to try again.
        cancelled = state.abandoned_at is not None and not state.has_failed
        try:
            complete = not state.active and not cancelled
            outcome = sync(
                self.context,
                complete=complete,
                deadline=deadline,
                on_scan=lambda found: self._note_submodules(found.tree),
            )
        except PassingError as error:
            self.last_error, outcome = error.message, SyncOutcome.FAULTED
        if outcome is SyncOutcome.UPDATED:
            self._on_update(self.context)
            return True
        # A job that waits for a fault to pass is not started anew by every question.
        if not cancelled and not (outcome is SyncOutcome.FAULTED and state.active):
            self._jobs.delegate(self.context, owner)
            self._delegated_as = wanted if outcome is SyncOutcome.OUT_OF_TIME else None
        return False

    def _is_parsed_by_job(self, state: JobState, commit: str) -> bool:
        """Return whether a job has put all the files of `commit` into the snapshot."""
        snapshot = state.snapshot
        if snapshot is None or snapshot.commit != commit or snapshot.pending_files:
            return False
        if not snapshot.complete and not any(job.searchable for job in state.active):
            return False
        with self.context.resources.database.read() as db:
            skipped = snapshots.skipped_files(db, snapshot.id)
        try:
            tree = self.context.files()
        except PassingError:  # The sync meets this fault too, and reports it.
            return False
        self._note_submodules(tree)
        # A submodule that the job had to skip is no entry of the tree any more if it has arrived since.
        return all(map(tree.entry, skipped))

    def _note_submodules(self, tree: Files) -> None:
        if isinstance(tree, CommitTree):
            self._absent_submodules = tree.absent_submodules()

    def _has_gained_a_submodule(self) -> bool:
        """Whether the same commit now has more files, as it does after `git submodule update`."""
        try:
            return any(starmap(has_commit, self._absent_submodules))
        except PassingError:  # The sync meets this fault too, and reports it.
            return True

    def _check(self) -> None:
        if self.closed:
            raise StoppedError
        self.context.resources.refuse_if_paused()
