"""The state of the whole app at a glance, as the tray and the sidebar give it."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from codetray.contract.jobs import Job, Status
from codetray.contract.phrases import count
from codetray.contract.repos import Freshness, Repository


class State(StrEnum):
    """Each has its own picture, `tray-<value>.svg`."""

    IDLE = "idle"
    INDEXING = "indexing"
    ATTENTION = "attention"


@dataclass(frozen=True)
class Summary:
    """The words hold no names: some panels read a tooltip as markup and others do not."""

    state: State
    headline: str
    detail: str
    percentage: int = 0


def summarize(jobs: Collection[Job], repositories: Collection[Repository]) -> Summary:
    active = [job for job in jobs if job.status.active]
    if blocked := sum(job.status is Status.BLOCKED for job in active):
        return Summary(State.ATTENTION, "Needs attention", f"{count(blocked, 'job')} blocked")
    if failed := _standing_failures(jobs, repositories):
        return Summary(State.ATTENTION, "Needs attention", f"{count(failed, 'job')} failed")
    if active:
        running = [job.progress_percentage for job in active if job.status is Status.RUNNING]
        percentage = sum(running) // max(len(running), 1)
        detail = f"{count(len(active), 'job')}, {percentage}% done"
        return Summary(State.INDEXING, "Indexing", detail, percentage)
    if not repositories:
        return Summary(State.IDLE, "Ready", "No folders yet")
    if behind := sum(repository.index.state is not Freshness.READY for repository in repositories):
        return Summary(State.IDLE, "Idle", f"{behind:,} not fully indexed")
    return Summary(State.IDLE, "Up to date", count(len(repositories), "repository", "repositories"))


def _standing_failures(jobs: Collection[Job], repositories: Collection[Repository]) -> int:
    """A failure stands until its repository is indexed again or removed."""
    last = {(job.repo_path, job.project_id): job for job in sorted(jobs, key=lambda job: job.created_at)}
    failed = {place for place, job in last.items() if job.status is Status.FAILED}
    return sum((repository.path, repository.project_id) in failed for repository in repositories)
