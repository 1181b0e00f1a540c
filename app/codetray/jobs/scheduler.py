"""Deciding which jobs run, and recording how each ends."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from codetray.contract.errors import BlockedError, Code, CodetrayError, PassingError
from codetray.contract.jobs import MAX_RUNNING_JOBS, Job, JobProgress, JobRun, Status
from codetray.jobs import states
from codetray.jobs.registry import JobRegistry
from codetray.jobs.runs import ScheduledRun, TurnTakenError, outcome
from codetray.storage.catalog import Place
from codetray.storage.jobs import JobRecord
from codetray.system.clock import timestamp

log = logging.getLogger(__name__)

MAX_QUEUED_JOBS = 1000
_RETRY_SECONDS = (1, 2, 5, 10, 20)
# Reading again can mean asking a git server, which must not be asked thrice a minute for ever.
_READ_RETRY_SECONDS = (1, 1, 2, 2, 3, 5, 5, 10, 10, 20, 20, 30, 60, 120, 300)
_TICK_SECONDS = 0.5

Executor = Callable[[Callable[[], None]], None]


class JobRunner(Protocol):
    """What the scheduler calls to do a job's work."""

    def run(self, run: JobRun, place: Place) -> None:
        """Do what is left of the job. Raises `BlockedError` to wait, and anything else to fail."""

    def abandon(self, job: Job, place: Place) -> None:
        """Record that the job was cancelled or failed, and will not run again."""


class Scheduler:
    """Runs at most three jobs at once, oldest first. Jobs on one place take turns.

    A job that has to wait for its repository's turn goes back to the queue, so that it holds no thread.

    Neither the runner nor any listener is called under the scheduler's lock.
    """

    def __init__(self, registry: JobRegistry, runner: JobRunner, execute: Executor) -> None:
        self.registry = registry
        self._runner = runner
        self._execute = execute
        self._changed = threading.Condition()
        self._runs: dict[str, ScheduledRun] = {}
        self._waiting_for_turn: set[str] = set()
        self._retries: dict[str, _Retry] = {}
        self._open = False

    def start(self) -> None:
        """Resume whatever the last host left unfinished."""
        for record in self.registry.active():
            if record.cancelling:
                self._finish_cancel(record)
        with self._locked():
            self._open = True
            for record in self.registry.active():
                if record.job.status is not Status.PENDING:
                    self._put(states.requeue(record.job))
            self._admit()
        threading.Thread(target=self._retry_blocked_jobs, name="jobs", daemon=True).start()

    def close(self) -> None:
        """Stop the running jobs, which then wait in the queue for the next start."""
        with self._changed:
            self._open = False
            self.interrupt()
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._runs, timeout=10)
            self.registry.flush()

    def interrupt(self) -> None:
        """Send running jobs back to the queue."""
        for run in list(self._runs.values()):
            run.stop.set()

    def restart(self, job_id: str) -> None:
        """Have a job scan its folder again. It keeps its place in the queue."""
        with self._locked():
            job = self.record(job_id).job
            if run := self._runs.get(job_id):
                run.stop.set()
            elif job.status is Status.BLOCKED:
                self._put(states.requeue(job))
                self._admit()
            elif job.status is Status.PENDING and job.searchable:
                self._put(states.wait(job, searchable=False))

    def unblock(self) -> None:
        """Let every blocked job try again now, all at once so that they keep their order."""
        with self._locked():
            for record in self.registry.active():
                if record.job.status is Status.BLOCKED:
                    self._put(states.requeue(record.job))
            self._retries.clear()
            self._admit()

    def hurry(self, job_id: str) -> None:
        """Shorten the wait of a job that has long been blocked, because somebody is asking for its work."""
        if retry := self._retries.get(job_id):
            retry.delay = min(retry.delay, _RETRY_SECONDS[-1])

    def begin_head_start(self, place: Place) -> None:
        """Record in the pending jobs on a place that its files are being parsed ahead of their turn."""
        with self._locked():
            for job in self._pending_on(place):
                record = self.record(job.job_id)
                if not (job.started_at or record.head_start_at):
                    record = replace(record, head_start_at=timestamp())
                self.registry.update(replace(record, job=states.wait(job, searchable=False)))

    def finish_head_start(self, place: Place) -> None:
        with self._locked():
            for job in self._pending_on(place):
                self._put(states.wait(job, searchable=True))

    def submit(
        self, place: Place, name: str, project_id: str, branch: str | None, force: bool
    ) -> tuple[Job, bool]:
        """Return the job that will index `place` for the project, and whether it is a new one."""
        with self._locked():
            active = self.registry.active()
            for record in active:
                if (record.place, record.job.project_id) == (place, project_id) and not record.cancelling:
                    self.hurry(record.job.job_id)
                    return record.job, False
            if len(active) >= MAX_QUEUED_JOBS:
                message = f"{MAX_QUEUED_JOBS:,} jobs are queued already, which is the limit. Try again later."
                raise CodetrayError(Code.LIMIT_EXCEEDED, message)
            job = Job(
                job_id=str(uuid.uuid4()),
                status=Status.PENDING,
                repo_path=str(place.root),
                ref=place.ref,
                repo_name=name,
                branch=branch,
                project_id=project_id,
                created_at=timestamp(),
            )
            self.registry.add(job, place.repo_id, force)
            self._admit()
            return self.record(job.job_id).job, True

    def cancel(self, job_id: str, timeout: float) -> Job:
        """Cancel a job, and return it. It is still active if it did not stop within `timeout` seconds."""
        with self._locked():
            record = self.record(job_id)
            states.cancel(record.job)  # It refuses a job that has ended.
            # This is stored first, so that the next start finishes a cancel that a crash cut short.
            self.registry.update(replace(record, cancelling=True))
            if run := self._runs.get(job_id):
                run.stop.set()
        if run is None and not record.cancelling:
            self._finish_cancel(record)
        with self._changed:
            self._changed.wait_for(lambda: not self.record(job_id).job.status.active, timeout)
            return self.record(job_id).job

    def record(self, job_id: str) -> JobRecord:
        """Return a job's record, or raise `JOB_NOT_FOUND`."""
        record = self.registry.get(job_id)
        if record is None:
            raise CodetrayError(Code.JOB_NOT_FOUND, f"Job not found: {job_id}", job_id=job_id)
        return record

    def active_in(self, repo_id: int) -> list[Job]:
        """Return the active jobs on any checkout or branch of the repository."""
        return [record.job for record in self.registry.active() if record.repo_id == repo_id]

    def active_on(self, place: Place) -> list[Job]:
        return [job for job in self.active_in(place.repo_id) if _is_on(job, place)]

    def last_on(self, place: Place) -> Job | None:
        records = reversed(self.registry.all())
        return next((one.job for one in records if _is_on(one.job, place) and not one.disowned), None)

    def disown(self, repo_id: int, is_meant: Callable[[Job], bool]) -> list[Job]:
        """Keep jobs of a removed folder from marking any index, and return those that are still active."""
        with self._locked():
            records = [one for one in self.registry.all() if one.repo_id == repo_id and is_meant(one.job)]
            for record in records:
                if record.job.status is not Status.COMPLETED and not record.disowned:
                    self.registry.update(replace(record, disowned=True))
        return [record.job for record in records if record.job.status.active]

    def forget_finished(self, before: str) -> None:
        with self._locked():
            self.registry.forget_finished(before)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the lock, and publish what changed once it is released."""
        try:
            with self._changed:
                yield
        finally:
            self.registry.publish_changes()

    def _pending_on(self, place: Place) -> list[Job]:
        return [job for job in self.active_on(place) if job.status is Status.PENDING]

    def _admit(self) -> None:
        active = self.registry.active()
        # A job that is being cancelled keeps its place busy, or its mark could fall on the next job's work.
        cancelling = [record.job for record in active if record.cancelling]
        for record in active:
            if not self._open or len(self._runs) >= MAX_RUNNING_JOBS:
                return
            job = record.job
            others = [*(run.job for run in self._runs.values()), *cancelling]
            if job.status is not Status.PENDING or any(_is_on(other, record.place) for other in others):
                continue
            wants_turn = job.job_id in self._waiting_for_turn
            if wants_turn and self._is_turn_taken(record.repo_id):
                continue
            # It gets the turn as it starts, or all who wait would start and all but one be sent back.
            run = ScheduledRun(states.start(job), record, self._report, self._offer_turn, has_turn=wants_turn)
            self._waiting_for_turn.discard(job.job_id)
            self._runs[job.job_id] = run
            self._put(run.job)
            self._execute(partial(self._perform, run, record.place))

    def _offer_turn(self, run: ScheduledRun) -> None:
        with self._changed:
            run.has_turn |= not self._is_turn_taken(run.record.repo_id)

    def _is_turn_taken(self, repo_id: int) -> bool:
        return any(run.has_turn and run.record.repo_id == repo_id for run in self._runs.values())

    def _perform(self, run: ScheduledRun, place: Place) -> None:
        """Run a job on a thread of the executor, and record how it ended."""
        job_id = run.job.job_id
        error: Exception | None = None
        try:
            self._runner.run(run, place)
        except Exception as raised:
            error = raised
        interrupted = run.stop.is_set()
        abandoned_as = None
        while True:  # A cancel can arrive while a failed job is being abandoned.
            with self._locked():
                job = outcome(self.record(job_id), error, interrupted)
                if job.status not in (Status.CANCELLED, Status.FAILED) or job.status is abandoned_as:
                    if job.status is Status.BLOCKED and isinstance(error, BlockedError):
                        self._plan_retry(job_id, error)
                    if isinstance(error, TurnTakenError) and not interrupted:
                        self._waiting_for_turn.add(job_id)
                    del self._runs[job_id]
                    self._conclude(job)
                    return
            if job.status is Status.FAILED and not isinstance(error, CodetrayError):
                log.error("Job failed", exc_info=error, extra={"job_id": job_id})
            self._abandon(job, place)
            abandoned_as = job.status

    def _finish_cancel(self, record: JobRecord) -> None:
        """End a job that is marked as cancelling and is not running."""
        job = states.cancel(record.job)
        self._abandon(job, record.place)
        with self._locked():
            self._conclude(job)

    def _abandon(self, job: Job, place: Place) -> None:
        """Have the job's index marked as partial.

        This comes before the job ends, so that whoever sees it end also sees the mark.
        """
        if self.record(job.job_id).disowned:
            return
        try:
            self._runner.abandon(job, place)
        except (BlockedError, CodetrayError):
            pass  # Upkeep also learns of it from the job's own record.
        except Exception:
            log.exception("The index could not be marked as partial", extra={"job_id": job.job_id})

    def _conclude(self, job: Job) -> None:
        """Record the state that a job is left in, and let others run."""
        if not job.status.active:
            self._retries.pop(job.job_id, None)
            self._waiting_for_turn.discard(job.job_id)
        self.registry.update(replace(self.record(job.job_id), job=job, cancelling=False))
        self._admit()
        self._changed.notify_all()

    def _plan_retry(self, job_id: str, error: BlockedError) -> None:
        attempts = self._retries[job_id].attempts + 1 if job_id in self._retries else 0
        delays = _READ_RETRY_SECONDS if isinstance(error, PassingError) else _RETRY_SECONDS
        self._retries[job_id] = _Retry(error.cleared, time.monotonic(), delays[: attempts + 1][-1], attempts)

    def _report(self, run: ScheduledRun, progress: JobProgress) -> None:
        with self._locked():
            run.job = states.advance(run.job, progress)
            self._put(run.job)

    def _retry_blocked_jobs(self) -> None:
        """Queue again each blocked job whose cause has passed. The thread sleeps while there are none."""
        while True:
            with self._changed:
                if self._open:
                    self._changed.wait(_TICK_SECONDS if self._retries or self.registry.unsaved else None)
                if not self._open:
                    return
                if self.registry.unsaved:
                    self.registry.flush()
                due = {
                    job_id: retry
                    for job_id, retry in self._retries.items()
                    if self.record(job_id).job.status is Status.BLOCKED and retry.is_due
                }
            cleared = [job_id for job_id, retry in due.items() if retry.cleared()]  # This may ask the disk.
            with self._locked():
                for job_id in cleared:
                    if job_id in self._retries and (job := self.record(job_id).job).status is Status.BLOCKED:
                        self._put(states.requeue(job))
                self._admit()

    def _put(self, job: Job) -> None:
        self.registry.update(replace(self.record(job.job_id), job=job))


def _is_on(job: Job, place: Place) -> bool:
    return (job.repo_path, job.ref) == (str(place.root), place.ref)


@dataclass
class _Retry:
    cleared: Callable[[], bool]
    blocked_at: float
    delay: float
    attempts: int

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self.blocked_at + self.delay
