"""One run of a job on a thread, and the state that it leaves the job in."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Unpack

from codetray.contract.errors import BlockedError, Code, CodetrayError, StoppedError
from codetray.contract.jobs import Job, JobProgress
from codetray.jobs import states
from codetray.storage.jobs import JobRecord


class TurnTakenError(StoppedError):
    """Unwinds a job that has to wait for another job of its repository."""


@dataclass
class ScheduledRun:
    """The scheduler's side of a `JobRun`. `record` is the job's record as it was when the run began."""

    job: Job
    record: JobRecord
    on_report: Callable[["ScheduledRun", JobProgress], None]
    on_turn_wanted: Callable[["ScheduledRun"], None]
    has_turn: bool = False
    stop: threading.Event = field(default_factory=threading.Event)

    @property
    def force(self) -> bool:
        return self.record.force

    @property
    def began_at(self) -> str:
        return self.record.head_start_at or self.job.started_at or self.job.created_at

    def report(self, **progress: Unpack[JobProgress]) -> None:
        self.on_report(self, progress)

    def take_turn(self) -> None:
        self.on_turn_wanted(self)
        if not self.has_turn:
            raise TurnTakenError

    def check(self) -> None:
        if self.stop.is_set():
            raise StoppedError


def outcome(record: JobRecord, error: Exception | None, interrupted: bool) -> Job:
    """Return the state of a job whose run has returned, or has raised `error`."""
    job = record.job
    if record.cancelling:
        return states.cancel(job)
    if error is None:
        return states.complete(job)
    if interrupted:
        return states.requeue(job)
    if isinstance(error, TurnTakenError):
        return states.requeue(job, "Waiting for vectors from another job")
    if isinstance(error, BlockedError):
        return states.block(job, error.kind, error.message)
    if isinstance(error, CodetrayError):
        return states.fail(job, error.code, error.message)
    return states.fail(job, Code.INTERNAL_ERROR, f"{type(error).__name__}: {error}")
