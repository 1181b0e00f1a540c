"""Parsing the files of jobs that still wait their turn, so that no index waits for another's vectors."""

import logging
import math
import threading
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from codetray.contract.errors import BlockedError, CodetrayError, StoppedError
from codetray.contract.jobs import MAX_RUNNING_JOBS, Job, Status
from codetray.indexing.context import IndexContext, IndexResources
from codetray.indexing.sync import SyncOutcome, sync
from codetray.jobs.scheduler import Scheduler
from codetray.storage import snapshots
from codetray.storage.catalog import Place
from codetray.system.priority_gate import PriorityGate
from codetray.upkeep.jobs import will_scan

log = logging.getLogger(__name__)

# What went wrong is the job's to report, and is not tried again by every question.
_RETRY_SECONDS = 20.0


@dataclass
class _HeadStart:
    job_id: str
    is_stopped: bool = False


class _AskedAboutError(StoppedError):
    """Somebody has begun to wait for a sync that nobody waited for."""


class HeadStarts:
    """Threads that each do the parsing of one pending job, and leave the vectors to it.

    A place that a call names is parsed at once. Those that a search of all repositories covers follow three
    at a time, and the rest whenever fewer than three places are being parsed, by jobs or here.

    The job keeps its place in the queue. Its thread stops when it starts or is cancelled, or on a pause.
    """

    def __init__(self, resources: IndexResources, scheduler: Scheduler, gate: PriorityGate) -> None:
        self._resources = resources
        self._scheduler = scheduler
        self._gate = gate
        self._changed = threading.Condition()
        self._running: dict[Place, _HeadStart] = {}
        self._awaited_until: dict[Place, float] = {}
        # Only a question has these jobs' files parsed again, and only from the given time on.
        self._set_aside: dict[str, float] = {}
        self._woken = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._dispatch, name="head starts", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Have the queue looked at again, because a job has joined it or has finished parsing."""
        self._woken.set()

    def give(self, places: Sequence[Place], seconds: float = 0) -> None:
        """Have each place parsed that needs it. Calls wait for that until `seconds` after the first asked."""
        self._resources.asked_at.update(dict.fromkeys(places, time.monotonic()))
        jobs = {place: job for place in places if (job := self._job_to_help(place))}
        if not jobs:
            return
        with self._changed:
            for place, job in jobs.items():
                starts_now = len(places) == 1 and place not in self._running
                if starts_now or place not in self._awaited_until:
                    self._awaited_until[place] = time.monotonic() + seconds
                if starts_now:
                    self._start(place, job)
            self.wake()
            while (left := max(self._awaited_until.get(one, 0) for one in jobs) - time.monotonic()) > 0:
                self._changed.wait(left)

    def stop(self, places: Collection[Place]) -> None:
        """Stop parsing these places, and wait until nothing here touches them."""
        with self._changed:
            for place in places:
                self._set_aside |= {job.job_id: 0 for job in self._scheduler.active_on(place)}
                self._awaited_until.pop(place, None)
                self._resources.asked_at.pop(place, None)
                if one := self._running.get(place):
                    one.is_stopped = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._running.keys().isdisjoint(places), timeout=10)

    def close(self) -> None:
        with self._changed:
            self._closed = True
        self.wake()
        self._thread.join(10)
        self.stop(list(self._running))

    def _dispatch(self) -> None:
        while self._woken.wait() and not self._closed:
            self._woken.clear()
            with suppress(BlockedError, CodetrayError):  # The jobs report an index that cannot be read.
                self._start_awaited()
                self._start_unasked()

    def _start_awaited(self) -> None:
        for place in list(self._awaited_until):
            job = self._job_to_help(place)
            with self._changed:
                if place in self._running or place not in self._awaited_until:
                    continue
                if job is None:
                    del self._awaited_until[place]
                    self._changed.notify_all()
                elif len(self._running.keys() & self._awaited_until.keys()) < MAX_RUNNING_JOBS:
                    self._start(place, job)

    def _start_unasked(self) -> None:
        active = self._scheduler.registry.active()
        parsing = sum(will_scan(one.job) and one.job.status is Status.RUNNING for one in active)
        for record in active:
            if parsing + len(self._running) >= MAX_RUNNING_JOBS or self._resources.settings.paused:
                return
            # A forced job would only parse it all again.
            if record.job.status is Status.PENDING and not (record.job.searchable or record.force):
                job = self._waiting_job(record.place)
                with self._changed:
                    if job and job.job_id not in self._set_aside:
                        self._start(record.place, job)

    def _job_to_help(self, place: Place) -> Job | None:
        """Return the pending job on a place, if an answer about it would lack files that could be parsed."""
        job = self._waiting_job(place)
        if job is None or self._resources.settings.paused:
            return None
        if time.monotonic() < self._set_aside.get(job.job_id, -math.inf):
            return None
        with self._resources.database.read() as db:
            snapshot = snapshots.get(db, place.snapshot_id)
        # A checkout's syncer counts its changes as pending. Nothing does so for a branch that has moved.
        is_current = job.searchable or (snapshot and snapshot.complete and place.ref is None)
        return None if snapshot and is_current and not snapshot.pending_files else job

    def _waiting_job(self, place: Place) -> Job | None:
        """Return the last pending job on a place, unless a job of another project is reading it already."""
        jobs = self._scheduler.active_on(place)
        if any(will_scan(job) and job.status is not Status.PENDING for job in jobs):
            return None
        return next((job for job in reversed(jobs) if job.status is Status.PENDING), None)

    def _start(self, place: Place, job: Job) -> None:
        if place not in self._running and not self._closed:
            one = self._running[place] = _HeadStart(job.job_id)
            threading.Thread(target=self._run, args=(place, one), name="head start", daemon=True).start()

    def _run(self, place: Place, head_start: _HeadStart) -> None:
        has_failed = False
        try:
            self._scheduler.begin_head_start(place)
            try:
                outcome = self._sync(place, head_start)
            except _AskedAboutError:  # It starts over from what is stored, now with the foreground worker.
                outcome = self._sync(place, head_start)
            if not (has_failed := outcome is not SyncOutcome.UPDATED):
                self._scheduler.finish_head_start(place)
        except StoppedError:
            pass
        except Exception as error:
            has_failed = True
            is_expected = isinstance(error, BlockedError | CodetrayError)
            fields = {"job_id": head_start.job_id}
            log.info("Parsing has to wait for the job: %s", error, exc_info=not is_expected, extra=fields)
        finally:
            with self._changed:
                if has_failed:
                    self._set_aside[head_start.job_id] = time.monotonic() + _RETRY_SECONDS
                del self._running[place]
                self._awaited_until.pop(place, None)
                self._changed.notify_all()
            self.wake()

    def _sync(self, place: Place, head_start: _HeadStart) -> SyncOutcome:
        is_awaited = place in self._awaited_until

        def check() -> None:
            if head_start.is_stopped or self._resources.settings.paused or self._waiting_job(place) is None:
                raise StoppedError
            if not is_awaited and place in self._awaited_until:
                raise _AskedAboutError
            self._gate.give_way()

        context = IndexContext(self._resources, place, check, job_id=head_start.job_id, is_awaited=is_awaited)
        return sync(context)
