"""Counts, times and jobs in words, so that every face says them alike."""

from collections.abc import Sequence

from codetray.contract.jobs import Job


def count(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(items: Sequence[str], most: int = 5) -> str:
    """Return the first few items as a sentence lists them, and count the rest."""
    *first, last = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else items
    return f"{', '.join(first)} and {last}" if first else last


def one_line(text: str) -> str:
    return " ".join(text.split())


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{max(round(seconds), 1)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def on_branch(repo: str, branch: str | None) -> str:
    return f"{repo}@{branch}" if branch else repo


def progress_text(job: Job) -> str:
    """Say what a job is doing, and how long it has left if that is known."""
    seconds = job.estimated_time_remaining_seconds
    return job.progress_message + (f", {duration(seconds)} left" if seconds else "")


def work_done(job: Job) -> str:
    """Say how far a job has got, which a person weighs before cancelling it."""
    if job.started_at is None:
        return "It has not started yet."
    files = (
        f"{job.files_indexed + job.files_reused:,} of {count(job.files_scanned - job.files_skipped, 'file')}"
    )
    left = " Search by meaning is still being prepared." if job.searchable else ""
    return f"It is {job.progress_percentage}% done: {files} indexed.{left}"
