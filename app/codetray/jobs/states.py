"""The state transitions of a job. Each returns the next state, or raises an error if it is not allowed."""

from typing import Any

from msgspec.structs import replace

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.jobs import Job, JobProgress, Phase, Status
from codetray.system.clock import timestamp

TRANSITIONS = {
    Status.PENDING: {Status.RUNNING, Status.CANCELLED},
    Status.RUNNING: {Status.COMPLETED, Status.FAILED, Status.CANCELLED, Status.BLOCKED, Status.PENDING},
    Status.BLOCKED: {Status.PENDING, Status.CANCELLED},
}


def start(job: Job) -> Job:
    started_at = job.started_at or timestamp()
    return _transition(job, Status.RUNNING, "Looking for files", phase=Phase.SCANNING, started_at=started_at)


def advance(job: Job, progress: JobProgress) -> Job:
    """Return the job with new progress.

    The percentage never goes back, not even when a job resumes, and 100 means completed.
    """
    percentage = max(job.progress_percentage, min(progress.get("progress_percentage", 0), 99))
    return replace(job, **{**progress, "progress_percentage": percentage})


def block(job: Job, kind: str, cause: str) -> Job:
    return _transition(job, Status.BLOCKED, cause, error_type=kind, error_message=cause)


def requeue(job: Job, message: str = "Waiting to resume") -> Job:
    return _transition(job, Status.PENDING, message, phase=Phase.QUEUED)


def wait(job: Job, *, searchable: bool) -> Job:
    """Return a pending job that says whether its files have been parsed ahead of its turn."""
    message = "Waiting for its turn to compute vectors" if searchable else "Waiting for its turn"
    return replace(job, searchable=searchable, progress_message=message)


def complete(job: Job) -> Job:
    return _transition(
        job,
        Status.COMPLETED,
        job.progress_message,
        phase=Phase.DONE,
        progress_percentage=100,
        estimated_time_remaining_seconds=0,
        completed_at=timestamp(),
    )


def fail(job: Job, kind: str, cause: str) -> Job:
    return _transition(
        job, Status.FAILED, cause, error_type=kind, error_message=cause, completed_at=timestamp()
    )


def cancel(job: Job) -> Job:
    return _transition(
        job, Status.CANCELLED, "Cancelled; what was indexed stays searchable", cancelled_at=timestamp()
    )


def _transition(job: Job, status: Status, message: str, **changes: Any) -> Job:
    if status not in TRANSITIONS.get(job.status, ()):
        raise CodetrayError(
            Code.INVALID_STATUS,
            f"Job {job.job_id} cannot be {status}: it is already {job.status}",
            job_id=job.job_id,
            status=job.status.value,
        )
    cleared = {"error_type": None, "error_message": None, "estimated_time_remaining_seconds": None}
    return replace(job, status=status, progress_message=message, **cleared | changes)
