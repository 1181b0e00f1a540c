"""Decides which jobs run, and sees each to its end."""

import logging
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, Unpack

from msgspec.structs import replace

from codetray.contract.errors import BlockedError, Code, CodetrayError, StoppedError
from codetray.contract.jobs import MAX_RUNNING_JOBS, Job, JobProgress, JobRun, Status
from codetray.jobs import states
from codetray.jobs.registry import JobRegistry
from codetray.storage.catalog import Place
from codetray.storage.jobs import JobRecord
from codetray.system.clock import timestamp

log = logging.getLogger(__name__)

MAX_QUEUED_JOBS = 1000
_RETRY_SECONDS = (1, 2, 5, 10, 20)
_TICK_SECONDS = 0.5

Executor = Callable[[Callable[[], None]], None]


class Work(Protocol):
    def run(self, run: JobRun, place: Place) -> None:
        """Do what is left of the job. Raises `BlockedError` to wait, and anything else to fail."""

    def abandon(self, job: Job, place: Place) -> None:
        """The job was cancelled or failed, and will not run again."""


class Scheduler:
    """At most three jobs run, oldest first. Jobs on one place take turns."""

    def __init__(self, registry: JobRegistry, work: Work, execute: Executor) -> None:
        self.registry = registry
        self._work = work
        self._execute = execute
        self._changed = threading.Condition()
        self._runs: dict[str, _Run] = {}
        self._waits: dict[str, _Wait] = {}
        self._open = False

    def start(self) -> None:
        """Take up whatever the last host left unfinished."""
        with self._changed:
            self._open = True
            for record in self.registry.active():
                if record.cancelling:
                    self._end(record, states.cancel(record.job))
                elif record.job.status is not Status.PENDING:
                    self._put(states.requeue(record.job))
            self._admit()
        threading.Thread(target=self._mind_waiting_jobs, name="jobs", daemon=True).start()

    def close(self) -> None:
        """Running jobs stop, and wait in the queue for the next start."""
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
        """Have a job that has started look at its folder again. It keeps its place in the queue."""
        with self._changed:
            job = self._record(job_id).job
            if run := self._runs.get(job_id):
                run.stop.set()
            elif job.status is Status.BLOCKED:
                self._put(states.requeue(job))
                self._admit()

    def unblock(self) -> None:
        """Let every blocked job try again now, all at once so that they keep their order."""
        with self._changed:
            for record in self.registry.active():
                if record.job.status is Status.BLOCKED:
                    self._put(states.requeue(record.job))
            self._waits.clear()
            self._admit()

    def submit(
        self, place: Place, name: str, project_id: str, branch: str | None, force: bool
    ) -> tuple[Job, bool]:
        """The job that will index `place` for the project, and whether it is a new one."""
        with self._changed:
            active = self.registry.active()
            for record in active:
                if (record.place, record.job.project_id) == (place, project_id) and not record.cancelling:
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
            return self._record(job.job_id).job, True

    def cancel(self, job_id: str, patience: float) -> Job:
        """The job afterwards. It is still running if it did not stop within `patience` seconds."""
        with self._changed:
            record = self._record(job_id)
            cancelled = states.cancel(record.job)
            if run := self._runs.get(job_id):
                self.registry.update(replace(record, cancelling=True))
                run.stop.set()
                self._changed.wait_for(lambda: job_id not in self._runs, patience)
            else:
                self._end(record, cancelled)
                self._admit()
            return self._record(job_id).job

    def active_in(self, repo_id: int) -> list[Job]:
        """On any checkout or branch of the repository."""
        return [record.job for record in self.registry.active() if record.repo_id == repo_id]

    def active_on(self, place: Place) -> list[Job]:
        return [job for job in self.active_in(place.repo_id) if _is_on(job, place)]

    def last_on(self, place: Place) -> Job | None:
        return next((one.job for one in reversed(self.registry.all()) if _is_on(one.job, place)), None)

    def forget_finished(self, before: str) -> None:
        with self._changed:
            self.registry.forget_finished(before)

    def _admit(self) -> None:
        for record in self.registry.active():
            if not self._open or len(self._runs) >= MAX_RUNNING_JOBS:
                return
            job = record.job
            busy = any(_is_on(run.job, record.place) for run in self._runs.values())
            if job.status is Status.PENDING and not busy:
                run = self._runs[job.job_id] = _Run(states.start(job), record.force, self._report)
                self._put(run.job)
                self._execute(partial(self._perform, run, record.place))

    def _perform(self, run: "_Run", place: Place) -> None:
        """On a thread of the executor."""
        problem: Exception | None = None
        try:
            self._work.run(run, place)
        except Exception as error:
            problem = error
        with self._changed:
            record = self._record(run.job.job_id)
            del self._runs[run.job.job_id]
            self._conclude(record, problem, interrupted=run.stop.is_set())
            self._admit()
            self._changed.notify_all()

    def _conclude(self, record: JobRecord, problem: Exception | None, interrupted: bool) -> None:
        job = record.job
        if record.cancelling:
            self._end(record, states.cancel(job))
        elif problem is None:
            self._end(record, states.complete(job))
        elif interrupted:
            self._put(states.requeue(job))
        elif isinstance(problem, BlockedError):
            attempts = self._waits[job.job_id].attempts + 1 if job.job_id in self._waits else 0
            delay = _RETRY_SECONDS[min(attempts, len(_RETRY_SECONDS) - 1)]
            self._waits[job.job_id] = _Wait(problem.cleared, time.monotonic() + delay, attempts)
            self._put(states.block(job, problem.kind, problem.message))
        elif isinstance(problem, CodetrayError):
            self._end(record, states.fail(job, problem.code, problem.message))
        else:
            log.error("Job failed", exc_info=problem, extra={"job_id": job.job_id})
            self._end(record, states.fail(job, Code.INTERNAL_ERROR, f"{type(problem).__name__}: {problem}"))

    def _end(self, record: JobRecord, job: Job) -> None:
        self._waits.pop(job.job_id, None)
        if job.status is not Status.COMPLETED:
            # First, so that whoever sees the job end also sees its index marked partial.
            with suppress(BlockedError, CodetrayError):
                self._work.abandon(job, record.place)
        self.registry.update(replace(record, job=job, cancelling=False))

    def _report(self, run: "_Run", progress: JobProgress) -> None:
        with self._changed:
            run.job = states.advance(run.job, progress)
            self._put(run.job)

    def _mind_waiting_jobs(self) -> None:
        """Wake blocked jobs whose cause has passed. Sleeps for good while there are none."""
        with self._changed:
            while self._open:
                self._changed.wait(_TICK_SECONDS if self._waits or self.registry.unsaved else None)
                if not self._open:
                    return
                if self.registry.unsaved:
                    self.registry.flush()
                for job_id, wait in self._waits.items():
                    job = self._record(job_id).job
                    if job.status is Status.BLOCKED and time.monotonic() >= wait.until and wait.cleared():
                        self._put(states.requeue(job))
                self._admit()

    def _put(self, job: Job) -> None:
        self.registry.update(replace(self._record(job.job_id), job=job))

    def _record(self, job_id: str) -> JobRecord:
        record = self.registry.get(job_id)
        if record is None:
            raise CodetrayError(Code.JOB_NOT_FOUND, f"Job not found: {job_id}", job_id=job_id)
        return record


def _is_on(job: Job, place: Place) -> bool:
    return (job.repo_path, job.ref) == (str(place.root), place.ref)


@dataclass
class _Run:
    job: Job
    force: bool
    on_report: Callable[["_Run", JobProgress], None]
    stop: threading.Event = field(default_factory=threading.Event)

    def report(self, **progress: Unpack[JobProgress]) -> None:
        self.on_report(self, progress)

    def check(self) -> None:
        if self.stop.is_set():
            raise StoppedError


@dataclass(frozen=True)
class _Wait:
    cleared: Callable[[], bool]
    until: float
    attempts: int
