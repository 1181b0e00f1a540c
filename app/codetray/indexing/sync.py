"""Bringing a snapshot up to date, for jobs, saves and branches alike.

This module is the only writer of a snapshot's state, and these are its rules:

- The head is that of the last scan of the whole tree.
- The pending files are those that a scan found changed, and that wait for a job or for the rest of this call.
- A file that a fault kept from being read is pending too. Nothing else is stored about it.
- A snapshot is complete once all of its files were parsed by a caller that may complete it.
- It is unfinished when a deadline passed first, or when its deletion has begun.
- It is abandoned when its job was cancelled or failed.
"""

import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from codetray.contract.errors import Code, StoppedError
from codetray.contract.jobs import Job, Status
from codetray.indexing.context import IndexContext
from codetray.indexing.parse import PublishedFile, parse_files
from codetray.indexing.scan import ScanResult, scan
from codetray.repos.listing import FileEntry
from codetray.storage import snapshot_state, snapshots, vectors
from codetray.storage.catalog import Place
from codetray.storage.database import Database

# Files that change during a pass are left for the next. One that always does must not hold up the caller.
MAX_PASSES = 3
_FEW_FILES = 200
# How long past its deadline a call may wait to record that it ran out of time.
_GRACE_SECONDS = 0.25


class ChosenChanges(NamedTuple):
    """A scan that the caller has made, and which of its changed files to parse now.

    `postponed` counts the changed files that are left for a job.
    """

    found: ScanResult
    files: Sequence[FileEntry]
    postponed: int = 0


class SyncOutcome(Enum):
    """How a call of `sync` ended."""

    UNCHANGED = auto()
    UPDATED = auto()
    OUT_OF_TIME = auto()
    FAULTED = auto()  # All that could be read is in the snapshot, and the context's `faults` are not.


def sync(
    context: IndexContext,
    changes: ChosenChanges | None = None,
    *,
    complete: bool = False,
    deadline: float = math.inf,
    on_scan: Callable[[ScanResult], None] = lambda found: None,
    on_batch: Callable[[list[PublishedFile]], None] = lambda batch: None,
    on_searchable: Callable[[], None] = lambda: None,
) -> SyncOutcome:
    """Bring a snapshot in line with its files, or with just the given `changes` to them.

    `complete` lets the snapshot be marked as complete, after `on_searchable` has done whatever else that
    takes. `deadline` is a time of `time.monotonic`. A sync that has one is awaited, and parses a few files
    in the foreground.
    """
    timed = _with_deadline(context, deadline)
    try:
        timed.check()
        if changes is not None and not _changes_anything(timed, changes):
            return SyncOutcome.UNCHANGED
        if changes is not None:
            _apply_chosen(timed, changes, on_batch)
        else:
            for _ in range(MAX_PASSES):
                if not _apply_all(timed, on_scan, on_batch):
                    break
        is_faulted = bool(context.faults())
        on_searchable()
        if is_faulted:
            return SyncOutcome.FAULTED
        if complete:
            with timed.write() as db:
                snapshot_state.set_pending(db, context.snapshot_id, 0)
                snapshot_state.mark_complete(db, context.snapshot_id)
    except _DeadlinePassedError:
        with suppress(_DeadlinePassedError), _with_deadline(context, deadline + _GRACE_SECONDS).write() as db:
            snapshot_state.ensure(db, context.place)
            snapshot_state.mark_unfinished(db, context.snapshot_id)
        return SyncOutcome.OUT_OF_TIME
    return SyncOutcome.UPDATED


def was_abandoned(job: Job) -> bool:
    """Return whether the rest of a job's work is to stay undone.

    Nobody gave up on a folder that is missing or too large. Once it is back or smaller, indexing goes on.
    """
    is_temporary = job.error_type in (Code.REPO_NOT_FOUND, Code.LIMIT_EXCEEDED)
    return job.status in (Status.CANCELLED, Status.FAILED) and not is_temporary


def abandon(database: Database, job: Job, place: Place) -> None:
    """Mark the snapshot of a cancelled or failed job as partial, so that nothing finishes it unasked."""
    if not was_abandoned(job):
        return
    with database.write() as db:
        snapshot = snapshots.get(db, place.snapshot_id)
        if job.started_at is None and snapshot and snapshot.complete and not snapshot.pending_files:
            # What was parsed while the job waited has no vectors.
            lacks_vectors = job.searchable and vectors.unembedded(db, snapshot.id, snapshot.model or "")
            if not lacks_vectors:
                return  # The index is whole, and the job never started.
        snapshot_state.ensure(db, place)
        snapshot_state.mark_abandoned(db, place.snapshot_id)


def empty_snapshot(database: Database, snapshot_id: int) -> None:
    """Empty a snapshot that is about to be deleted. It must not pass for complete if that stops midway."""
    with database.write() as db:
        snapshot_state.mark_unfinished(db, snapshot_id)
    snapshots.remove_all_files(database, snapshot_id)


def _apply_all(
    context: IndexContext,
    on_scan: Callable[[ScanResult], None],
    on_batch: Callable[[list[PublishedFile]], None],
) -> bool:
    """Scan the whole tree and parse all that changed. Return whether another pass may get further."""
    found = scan(context)
    pending = len(found.changed)
    _record_scan(context, found, pending)
    on_scan(found)
    if pending <= _FEW_FILES:
        # A few files must not wait for a low-priority worker on a busy machine.
        context = context.for_little_work()
    for batch in _parse(context, found, found.changed):
        pending -= sum(file.state is not None for file in batch)
        with context.write() as db:
            snapshot_state.set_pending(db, context.snapshot_id, pending)
        on_batch(batch)
    # What git or the disk has just refused to list is not asked for again at once.
    return pending > sum(entry.is_fault for entry in found.changed)


def _apply_chosen(
    context: IndexContext, changes: ChosenChanges, on_batch: Callable[[list[PublishedFile]], None]
) -> None:
    found, files, postponed = changes
    # The files are parsed before any is removed, so that a renamed file is never in neither place.
    for batch in _parse(context, found, files):
        on_batch(batch)
    # A scan of a part of the tree cannot tell that nothing is pending in the rest.
    _record_scan(context, found, postponed if found.region.whole or postponed else None)


def _parse(
    context: IndexContext, found: ScanResult, files: Sequence[FileEntry]
) -> Iterator[list[PublishedFile]]:
    """Parse files of a scan, and then record what could not be read."""
    faults = dict(found.tree.unlisted)
    for batch in parse_files(context, found.tree, files):
        faults |= {file.entry.path: file.fault for file in batch if file.fault}
        yield batch
    context.resources.faults.replace(context.snapshot_id, found.region, found.started_at, faults)


def _changes_anything(context: IndexContext, changes: ChosenChanges) -> bool:
    found, files, postponed = changes
    if files or found.removed or found.tree.unlisted or context.faults():
        return True
    if not found.region.whole:
        return postponed > 0
    snapshot = context.snapshot()
    stored = snapshot and ((snapshot.branch, snapshot.commit), snapshot.git_refusal, snapshot.pending_files)
    return (found.head, found.tree.git_refusal, postponed) != stored


def _record_scan(context: IndexContext, found: ScanResult, pending: int | None) -> None:
    """Store all that a scan says without reading a file."""
    snapshot_id = context.snapshot_id
    mount_point = found.head is not None and os.path.ismount(context.root)
    with context.write() as db:
        snapshot_state.ensure(db, context.place)
        snapshots.remove_files(db, snapshot_id, found.removed)
        if context.place.ref is not None:  # A branch has no files on disk to check its results against.
            snapshots.remove_files(db, snapshot_id, (entry.path for entry in found.changed))
        if found.head is not None:
            snapshot_state.set_head(db, snapshot_id, *found.head)
            snapshot_state.set_folder_status(db, snapshot_id, mount_point, found.tree.git_refusal)
        if pending is not None:
            snapshot_state.set_pending(db, snapshot_id, pending)


class _DeadlinePassedError(StoppedError):
    pass


def _with_deadline(context: IndexContext, deadline: float) -> IndexContext:
    def check() -> None:
        context.check()
        if time.monotonic() > deadline:
            raise _DeadlinePassedError

    return context if deadline == math.inf else replace(context, check=check, is_awaited=True)
