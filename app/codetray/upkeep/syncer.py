"""Keeping one checkout's index in step with its folder."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from codetray.contract.errors import BlockedError, Code, CodetrayError, StoppedError
from codetray.indexing.context import IndexContext, IndexResources
from codetray.indexing.parse import parse_files, unseen
from codetray.indexing.scan import ScanResult, record, require_folder, scan
from codetray.repos.listing import FileEntry
from codetray.repos.region import EVERYTHING, Region
from codetray.repos.watching.watcher import Watcher
from codetray.storage.catalog import Place
from codetray.storage.snapshots import FileState
from codetray.upkeep.change_queue import ChangeBatch, ChangeQueue
from codetray.upkeep.jobs import Jobs, JobState
from codetray.upkeep.throttle import Throttle
from codetray.upkeep.watches import Watches

log = logging.getLogger(__name__)

# More than this is a job. Less is done here and now, unlisted, ahead of every job.
_SMALL_FILES = 200
_SMALL_BYTES = 8_000_000
_READS_PER_PARSE = 15

_RETRY_SECONDS = 2.0
_POLL_SECONDS = 5.0
# Some changes raise no event, such as an edit to git's global ignore file.
_DOUBLE_CHECK_SECONDS = 600.0
# Looks that nobody asked for take at most this share of the time, however large the repository.
_IDLE_SHARE = 0.004

# Many repositories start at once, and their scans would only fight over the interpreter.
_whole_scans = threading.Semaphore(2)


class Lag(NamedTuple):
    stale: bool = False
    pending_files: int = 0
    polling: str | None = None
    last_error: str | None = None


class Syncer:
    """A thread that sleeps until something changes. `on_update` gets the files that it then published."""

    def __init__(
        self,
        place: Place,
        resources: IndexResources,
        watcher: Watcher,
        jobs: Jobs,
        on_update: Callable[[IndexContext, dict[str, FileState]], None],
    ) -> None:
        self.change_queue = ChangeQueue()
        self.work = IndexContext(resources, place, self._check, urgent=True)
        self._watches = Watches(place.root, watcher, self.change_queue.notice)
        self._throttle = Throttle()
        self._jobs = jobs
        self._on_update = on_update
        self._identity: tuple[int, int] | None = None
        self._behind = False  # Known changes are waiting for a job, or for a fault to pass.
        self._last_error: str | None = None
        self._retry_seconds = _RETRY_SECONDS
        self._looked_at = 0.0
        self._look_seconds = 0.0
        self._thread = threading.Thread(target=self._run, name=f"follow {place.root.name}", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self.change_queue.close()
        self._thread.join(10)

    def look_again(self) -> None:
        """A job has read the folder, or has ended."""
        if self._behind:
            self.change_queue.notice(None)
        else:
            self.change_queue.double_check()

    def lag(self, patience: float) -> Lag:
        """How far behind the index is, after waiting a moment for it to catch up."""
        polling = self._watches.polling
        # A folder that takes long to look at is not looked at for every search.
        rest = 5 * self._look_seconds if self._look_seconds > patience else 0
        overdue = polling and time.monotonic() - self._looked_at > rest
        if overdue or _identity(self.work.root) != self._identity:
            self.change_queue.notice(None)
        waiting = self.change_queue.settle(0 if self._last_error and self._identity else patience)
        last_error = self._last_error if self._identity else None
        throttled = len(self._throttle.waiting)
        stale = waiting is not None or self._behind or throttled > 0
        return Lag(stale, max(waiting or 0, throttled), self._watches.polling, last_error)

    def _run(self) -> None:
        with suppress(StoppedError):
            while work := self.change_queue.take(self._patience()):
                self._attempt(work)
                self.change_queue.done(work)
        self._watches.clear()

    def _patience(self) -> float:
        if self._last_error:
            return self._retry_seconds
        interval = _POLL_SECONDS if self._watches.polling else _DOUBLE_CHECK_SECONDS
        return min(max(interval, self._look_seconds / _IDLE_SHARE), self._throttle.seconds_to_next())

    def _attempt(self, work: ChangeBatch) -> None:
        identity = _identity(self.work.root)
        replaced = identity != self._identity  # The folder went, came back, or is another one.
        if replaced:
            self._watches.clear()
            self._identity = identity
        try:
            require_folder(self.work)
            if self.work.resources.settings.paused:  # Resuming brings a look at everything.
                self._behind |= work.everything or bool(work.paths)
                return
            self._catch_up(work._replace(routine=True) if replaced or self._last_error else work)
        except StoppedError:
            raise
        except Exception as error:
            self._behind = True
            if self.work.resources.settings.paused and isinstance(error, BlockedError):
                return
            missing = isinstance(error, CodetrayError) and error.code is Code.REPO_NOT_FOUND
            self._retry_seconds = _RETRY_SECONDS if missing else min(self._retry_seconds * 2, 60)
            self._note_trouble(error)
        else:
            self._retry_seconds = _RETRY_SECONDS
            self._note_trouble(None)

    def _note_trouble(self, error: Exception | None) -> None:
        """A lasting condition is reported once."""
        last_error = None if error is None else str(error) or repr(error)
        if last_error == self._last_error:
            return
        self._last_error = last_error
        unexpected = None if isinstance(error, BlockedError | CodetrayError) else error
        message = f"Not up to date: {last_error}" if last_error else "Following changes again"
        log.warning("%s", message, exc_info=unexpected, extra={"repo": str(self.work.root)})
        self._on_update(self.work, {})

    def _catch_up(self, work: ChangeBatch) -> None:
        if work.everything or work.routine:
            with _whole_scans:
                started = time.monotonic()
                self._watches.refresh(self.work.tree(), EVERYTHING)
                standing = self._jobs.standing(self.work)
                found = None if standing.is_a_jobs_to_scan else scan(self.work)
            self._looked_at, self._look_seconds = started, time.monotonic() - started
            if found is not None:
                self._behind = not self._apply(found, EVERYTHING, standing)
                return
            # The job reads everything, and then there is another look. Saves do not wait for that.
            self._behind |= work.everything
        if work.paths:
            region = Region(work.paths)
            self._watches.refresh(self.work.tree(), region)
            self._behind |= not self._apply(scan(self.work, region), region, self._jobs.standing(self.work))

    def _apply(self, found: ScanResult, region: Region, standing: JobState) -> bool:
        """False when the changes are left to a job."""
        self._watches.learn(found, region)
        if standing.unfinished:
            self._jobs.hand_over(self.work)
        snapshot, held_since = standing.snapshot, standing.held_since
        if standing.unfinished or snapshot is None:
            return False
        changed = found.changed
        if held_since is not None and region.whole:
            changed = [entry for entry in changed if entry.changed_at > held_since]
        if not self._is_small(found, changed):
            record(self.work, found, len(found.changed))
            if held_since is None:
                self._jobs.hand_over(self.work)
            self._on_update(self.work, {})
            return False
        pending = len(found.changed) - len(changed) if region.whole else None
        changed = self._throttle.admit(changed, region)
        stored = (snapshot.branch, snapshot.commit), snapshot.git_refusal, snapshot.pending_files
        news = region.whole and (found.head, found.tree.git_refusal, pending) != stored
        if changed or found.removed or news:
            # Parsed before anything is removed, so that a renamed file is never in neither place.
            published = self._parse(found, changed)
            record(self.work, found, pending)
            self._on_update(self.work, published)
        return True

    def _is_small(self, found: ScanResult, changed: Sequence[FileEntry]) -> bool:
        if _within(changed, _SMALL_FILES, _SMALL_BYTES):
            return True
        # Going back to a branch changes many files, and none needs parsing.
        if not _within(changed, _SMALL_FILES * _READS_PER_PARSE, _SMALL_BYTES * _READS_PER_PARSE):
            return False
        new = list(islice(unseen(self.work, found.tree, changed), _SMALL_FILES + 1))
        return _within(new, _SMALL_FILES, _SMALL_BYTES)

    def _parse(self, found: ScanResult, changed: Sequence[FileEntry]) -> dict[str, FileState]:
        published = {}
        for batch in parse_files(self.work, found.tree, changed):
            for entry, state, overtaken in batch:
                if overtaken:
                    self.change_queue.notice(entry.path)
                if state is not None:
                    published[entry.path] = state
        return published

    def _check(self) -> None:
        if self.change_queue.closed:
            raise StoppedError
        self.work.resources.refuse_if_paused()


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
