"""Keeping one checkout's index in step with its folder."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from codetray.contract.errors import BlockedError, Code, CodetrayError, StoppedError
from codetray.contract.jobs import Job
from codetray.indexing.context import IndexContext, IndexResources
from codetray.indexing.parse import PublishedFile, never_parsed
from codetray.indexing.scan import ScanResult, require_folder, scan
from codetray.indexing.sync import ChosenChanges, SyncOutcome, sync
from codetray.repos.listing import FileEntry
from codetray.repos.region import EVERYTHING, Region
from codetray.repos.watching.watcher import Watcher
from codetray.storage import snapshots
from codetray.storage.catalog import Place
from codetray.storage.snapshots import FileState
from codetray.system.priority_gate import PriorityGate
from codetray.upkeep.change_queue import ChangeBatch, ChangeQueue
from codetray.upkeep.jobs import JobCoordinator, JobState
from codetray.upkeep.retries import Backoff, OverLimit
from codetray.upkeep.throttle import Throttle
from codetray.upkeep.watches import Watches

log = logging.getLogger(__name__)

# A larger change goes to a job. A smaller one is synced at once, unlisted and ahead of every job.
_SMALL_FILES = 200
_SMALL_BYTES = 8_000_000
_READS_PER_PARSE = 15

# A folder that is missing or has too many files is only glanced at, which can be done often.
_GLANCE_SECONDS = 2.0
_LONGEST_RETRY_SECONDS = 60.0
_POLL_SECONDS = 5.0
# Some changes raise no event, such as an edit to git's global ignore file.
_ROUTINE_SCAN_SECONDS = 600.0
# Routine scans take at most this share of the time, however large the repository.
_IDLE_SHARE = 0.004
# No scan of more files than this ends while a question would wait for it.
_MOST_FILES_AWAITED = 50_000

# Many repositories start at once, and their scans would only fight over the interpreter.
_whole_scans = threading.Semaphore(2)


class Lag(NamedTuple):
    """How far an index is behind its files, and why.

    `polling` is the reason why the folder cannot be watched, if it cannot.
    """

    stale: bool = False
    pending_files: int = 0
    polling: str | None = None
    last_error: str | None = None


class Syncer:
    """A thread that sleeps until something in one folder changes, and then syncs it.

    `on_update` gets the files that it published.
    """

    def __init__(
        self,
        place: Place,
        resources: IndexResources,
        watcher: Watcher,
        jobs: JobCoordinator,
        gate: PriorityGate,
        on_update: Callable[[IndexContext, dict[str, FileState]], None],
    ) -> None:
        self.change_queue = ChangeQueue()
        self.context = IndexContext(resources, place, self._check, urgent=True)
        self._watches = Watches(place.root, watcher, self.change_queue.notice)
        self._throttle = Throttle()
        self._jobs = jobs
        self._gate = gate
        self._on_update = on_update
        self._identity: tuple[int, int] | None = None
        self._behind = False  # Known changes are waiting for a job, or for an error to pass.
        self._owes_update = False  # A caller may have heard `stale`, of changes that turn out to be none.
        self._last_error: str | None = None
        self._backoff = Backoff()
        self._over_limit: OverLimit | None = None
        self._git_refuses = False
        self._scanned_at = 0.0
        self._scan_seconds = 0.0
        self._file_count = 0
        self._thread = threading.Thread(target=self._run, name=f"sync {place.root.name}", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self.change_queue.close()
        self._thread.join(10)

    def take_over_from(self, job: Job) -> None:
        """Scan the folder again, now that a job has read it or has ended."""
        is_too_large = job.error_type == Code.LIMIT_EXCEEDED
        self._over_limit = OverLimit(self.context.root, job.error_message or "") if is_too_large else None
        if self._behind:
            self.change_queue.notice(None)
        else:
            self.change_queue.request_routine_scan()

    def lag(self, timeout: float) -> Lag:
        """Return how far behind the index is, after waiting up to `timeout` for it to catch up."""
        polling = self._watches.polling
        # A folder that takes long to scan is not scanned for every search.
        rest = 5 * self._scan_seconds if self._scan_seconds > timeout else 0
        overdue = polling and time.monotonic() - self._scanned_at > rest
        # Until the first scan there are no watches, so the lack of events proves nothing.
        is_unwatched = not self._scanned_at and not self._behind
        if is_unwatched and self._jobs.state_of(self.context).job_will_scan:
            return Lag(stale=True, polling=polling)  # The job has the work, so waiting would not help.
        if overdue or is_unwatched or _identity(self.context.root) != self._identity:
            self.change_queue.notice(None)
        # A folder that is polled is scanned for each caller, so an update would only bring another call.
        if not polling and self.change_queue.settle(0) is not None:
            self._owes_update = True
        is_too_slow = self.change_queue.needs_whole_scan and self._file_count > _MOST_FILES_AWAITED
        is_futile = is_too_slow or (self._last_error and self._identity)
        waiting = self.change_queue.settle(0 if is_futile else timeout)
        last_error = self._last_error if self._identity else None
        throttled = len(self._throttle.waiting)
        stale = waiting is not None or self._behind or throttled > 0
        return Lag(stale, max(waiting or 0, throttled), self._watches.polling, last_error)

    def _run(self) -> None:
        with suppress(StoppedError):
            while batch := self.change_queue.take(self._seconds_to_next_scan()):
                self._attempt(batch)
                self.change_queue.done(batch)
                if self._owes_update and self.change_queue.settle(0) is None:
                    self._owes_update = False
                    self._on_update(self.context, {})
        self._watches.clear()

    def _seconds_to_next_scan(self) -> float:
        if self._last_error:
            return self._backoff.seconds_left
        interval = _POLL_SECONDS if self._watches.polling else _ROUTINE_SCAN_SECONDS
        routine = max(interval, self._scan_seconds / _IDLE_SHARE)
        return min(routine, self._throttle.seconds_to_next(), self._backoff.seconds_left)

    def _attempt(self, batch: ChangeBatch) -> None:
        identity = _identity(self.context.root)
        replaced = identity != self._identity  # The folder went, came back, or is another one.
        if replaced:
            self._watches.clear()
            self._identity = identity
        try:
            require_folder(self.context)
            if self.context.resources.settings.paused:  # Resuming brings a scan of everything.
                self._behind |= batch.everything or bool(batch.paths)
                self._backoff.plan(_LONGEST_RETRY_SECONDS)
                return
            if (over_limit := self._over_limit) and over_limit.stands:
                raise CodetrayError(Code.LIMIT_EXCEEDED, over_limit.message)
            self._over_limit = None
            is_due = replaced or self._last_error or not self._backoff.seconds_left
            self._catch_up(batch._replace(routine=True) if is_due else batch)
        except StoppedError:
            raise
        except Exception as error:
            self._behind = True
            self._plan_retry_after(error)
            if not (self.context.resources.settings.paused and isinstance(error, BlockedError)):
                self._report_error(error)
        else:
            self._report_error(None)
            # No event says that a fault has passed, or that git has been told to trust the folder.
            if self.context.faults() or self._git_refuses:
                self._backoff.plan(max(_LONGEST_RETRY_SECONDS, self._scan_seconds / _IDLE_SHARE))
            else:
                self._backoff.reset()

    def _plan_retry_after(self, error: Exception) -> None:
        code = error.code if isinstance(error, CodetrayError) else None
        if code is Code.LIMIT_EXCEEDED:
            self._over_limit = self._over_limit or OverLimit(self.context.root, str(error))
            self._watches.clear()
        is_cheap = code in (Code.REPO_NOT_FOUND, Code.LIMIT_EXCEEDED)
        self._backoff.plan(_GLANCE_SECONDS if is_cheap else _LONGEST_RETRY_SECONDS)

    def _report_error(self, error: Exception | None) -> None:
        """Report a new error, or the end of one. A lasting error is reported only once."""
        last_error = None if error is None else str(error) or repr(error)
        if last_error == self._last_error:
            return
        self._last_error = last_error
        unexpected = None if isinstance(error, BlockedError | CodetrayError) else error
        message = f"Not up to date: {last_error}" if last_error else "Following changes again"
        log.warning("%s", message, exc_info=unexpected, extra={"repo": str(self.context.root)})
        self._on_update(self.context, {})

    def _catch_up(self, batch: ChangeBatch) -> None:
        if batch.everything or batch.routine:
            with _whole_scans:
                started = time.monotonic()
                with self.context.resources.database.read() as db:
                    self._file_count = sum(snapshots.count_files(db, self.context.snapshot_id))
                yielding = replace(self.context, check=self._give_way)
                self._watches.refresh(yielding.tree(), EVERYTHING)
                state = self._jobs.state_of(self.context)
                found = None if state.job_will_scan else scan(yielding)
            self._scanned_at, self._scan_seconds = started, time.monotonic() - started
            if found is not None:
                self._behind = not self._apply(found, state)
                return
            # The job reads everything, and then there is another scan. Saves do not wait for that.
            self._behind |= batch.everything
        if batch.paths:
            region = Region(batch.paths)
            self._watches.refresh(self.context.tree(), region)
            self._behind |= not self._apply(scan(self.context, region), self._jobs.state_of(self.context))

    def _apply(self, found: ScanResult, state: JobState) -> bool:
        """Sync the changes that a scan found. Return False if they are left to a job instead."""
        region = found.region
        self._watches.learn(found)
        self._git_refuses = bool(found.tree.git_refusal) or (self._git_refuses and not region.whole)
        if state.was_lost:
            self._jobs.delegate(self.context)
        if state.was_lost or state.snapshot is None:
            return False
        changed = found.changed
        if state.abandoned_at is not None and region.whole:
            changed = [entry for entry in changed if entry.changed_at > state.abandoned_at]
        if not self._is_small(found, changed):
            sync(self.context, ChosenChanges(found, (), postponed=len(found.changed)))
            if state.abandoned_at is None:
                self._jobs.delegate(self.context)
            self._on_update(self.context, {})
            return False
        published: dict[str, FileState] = {}

        def on_batch(batch: list[PublishedFile]) -> None:
            for file in batch:
                if file.changed_again:
                    self.change_queue.notice(file.entry.path)
                if file.state is not None:
                    published[file.entry.path] = file.state

        changes = ChosenChanges(
            found, self._throttle.admit(changed, region), len(found.changed) - len(changed)
        )
        if sync(self.context, changes, on_batch=on_batch) is not SyncOutcome.UNCHANGED:
            self._on_update(self.context, published)
        return True

    def _is_small(self, found: ScanResult, changed: Sequence[FileEntry]) -> bool:
        if _within(changed, _SMALL_FILES, _SMALL_BYTES):
            return True
        # Going back to a branch changes many files, and none needs parsing.
        if not _within(changed, _SMALL_FILES * _READS_PER_PARSE, _SMALL_BYTES * _READS_PER_PARSE):
            return False
        new = list(islice(never_parsed(self.context, found.tree, changed), _SMALL_FILES + 1))
        return _within(new, _SMALL_FILES, _SMALL_BYTES)

    def _give_way(self) -> None:
        """Let questions go first. Scanning a large folder would otherwise halve their speed for seconds."""
        self._check()
        self._gate.give_way()

    def _check(self) -> None:
        if self.change_queue.closed:
            raise StoppedError
        self.context.resources.refuse_if_paused()


def _within(entries: Sequence[FileEntry], files: int, size: int) -> bool:
    # A file over the size limit is never read.
    sizes = (min(entry.size, _SMALL_BYTES // 4) for entry in entries)
    return len(entries) <= files and sum(sizes) <= size


def _identity(root: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(root)
    except OSError:
        return None
    return status.st_dev, status.st_ino
