"""The state of the whole app at a glance, as the tray and the sidebar give it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

from codetray.contract.jobs import ON_BATTERY, PAUSED, Job, Status
from codetray.contract.phrases import count
from codetray.contract.repos import Freshness, Repository


class AppState(StrEnum):
    """The app's overall state. Each has its own icons, `tray-<value>.svg` and `mask-<value>.svg`."""

    IDLE = "idle"
    INDEXING = "indexing"
    PAUSED = "paused"
    ATTENTION = "attention"


@dataclass(frozen=True)
class StatusSummary:
    """The app's state, with a headline and a line of detail.

    The words hold no names: some panels read a tooltip as markup and others do not.
    """

    state: AppState
    headline: str
    detail: str
    percentage: int = 0
    about_folders: bool = False  # The Repositories page explains it, rather than Jobs.
    is_well: bool = False  # There is code to search, and all of it is indexed.


def is_paused(job: Job) -> bool:
    """Return whether a job waits because the user wants it to."""
    return job.status is Status.BLOCKED and job.error_type in (PAUSED, ON_BATTERY)


def is_stuck(job: Job) -> bool:
    return job.status is Status.BLOCKED and not is_paused(job)


def is_missing(repository: Repository) -> bool:
    return repository.index.state is Freshness.UNAVAILABLE


def blocked_reason(repository: Repository) -> str | None:
    """Return what keeps changes out of a repository's index. Its other warnings need no action."""
    return next((warning.message for warning in repository.warnings if warning.kind == "blocked"), None)


def summarize(
    active: Collection[Job], repositories: Collection[Repository], *, failed: int, pause: str | None
) -> StatusSummary:
    """Sum up the app's state. `pause` describes a pause, if there is one."""
    if attention := _attention_summary(active, repositories, failed):
        return replace(attention, detail=f"{pause} · {attention.detail}") if pause else attention
    if pause:
        waiting = f"{count(len(active), 'job')} waiting" if active else "Search still works"
        return StatusSummary(AppState.PAUSED, pause, waiting)
    if active and all(job.error_type == ON_BATTERY for job in active):
        return StatusSummary(AppState.PAUSED, "Saving battery", "Search by keyword works")
    if active:
        running = [job.progress_percentage for job in active if job.status is Status.RUNNING]
        percentage = sum(running) // max(len(running), 1)
        detail = f"{count(len(active), 'job')}, {percentage}% done"
        return StatusSummary(AppState.INDEXING, "Indexing", detail, percentage)
    if not repositories:
        return StatusSummary(AppState.IDLE, "Ready", "No folders yet")
    # A stale index catches up in a moment, and routine work should not blink.
    if partial := sum(repository.index.state is Freshness.PARTIAL for repository in repositories):
        return StatusSummary(AppState.IDLE, "Idle", f"{partial:,} not fully indexed", about_folders=True)
    folders = count(len(repositories), "repository", "repositories")
    return StatusSummary(AppState.IDLE, "Up to date", folders, about_folders=True, is_well=True)


def _attention_summary(
    active: Collection[Job], repositories: Collection[Repository], failed: int
) -> StatusSummary | None:
    for number, noun, what in (
        (sum(map(is_missing, repositories)), "folder", "missing"),
        (sum(map(is_stuck, active)), "job", "blocked"),
        (failed, "job", "failed"),
        (sum(blocked_reason(repository) is not None for repository in repositories), "folder", "blocked"),
    ):
        if number:
            detail = f"{count(number, noun)} {what}"
            return StatusSummary(
                AppState.ATTENTION, "Needs attention", detail, about_folders=noun == "folder"
            )
    return None
