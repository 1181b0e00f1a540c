"""Indexing jobs."""

from enum import StrEnum
from typing import Annotated, Any, Protocol, TypedDict, Unpack

from codetray.contract.arguments import (
    MAX_NAME_LENGTH,
    Branch,
    JobId,
    ProjectId,
    about,
)
from codetray.contract.base import Command, Data, Event, Query
from codetray.contract.errors import invalid

MAX_RUNNING_JOBS = 3
MAX_JOBS_PER_PAGE = 100
MAX_SKIPPED_LISTED = 50
# These are the `error_type` of a job that is blocked because the person wants it to wait.
PAUSED, ON_BATTERY = "PAUSED", "ON_BATTERY"


class Status(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"
    BLOCKED = "blocked"

    @property
    def active(self) -> bool:
        return self in (Status.PENDING, Status.RUNNING, Status.BLOCKED)


STATUSES = tuple(status.value for status in Status)


class Phase(StrEnum):
    QUEUED = "queued"
    SCANNING = "scanning"
    PARSING = "parsing"
    EMBEDDING = "embedding"
    DONE = "done"


class SkippedFile(Data, frozen=True):
    path: str
    reason: str


class Job(Data, frozen=True, kw_only=True):
    """An indexing job and its progress.

    Each scanned file ends up indexed (parsed by this job), reused (parsed before) or skipped.
    Times are ISO 8601, in UTC. A blocked job gives its cause as `error_type` and `error_message`.
    """

    job_id: str
    status: Status
    repo_path: str
    repo_name: str
    branch: str | None
    project_id: str
    ref: str | None = None  # Set when it indexes a branch, a tag or a commit rather than the checkout.
    phase: Phase = Phase.QUEUED
    progress_percentage: int = 0
    progress_message: str = "Waiting for its turn"
    searchable: bool = False
    files_scanned: int = 0
    files_indexed: int = 0
    files_reused: int = 0
    files_skipped: int = 0
    skipped: tuple[SkippedFile, ...] = ()
    cut_by_lines: tuple[SkippedFile, ...] = ()  # Indexed, but the parser failed on them.
    chunks_created: int = 0
    chunks_embedded: int = 0
    estimated_time_remaining_seconds: int | None = None
    created_at: str
    started_at: str | None = None
    completed_at: str | None = None
    cancelled_at: str | None = None
    error_type: str | None = None
    error_message: str | None = None


class JobProgress(TypedDict, total=False):
    """The fields of a job that its work reports."""

    branch: str | None
    phase: Phase
    progress_percentage: int
    progress_message: str
    searchable: bool
    files_scanned: int
    files_indexed: int
    files_reused: int
    files_skipped: int
    skipped: tuple[SkippedFile, ...]
    cut_by_lines: tuple[SkippedFile, ...]
    chunks_created: int
    chunks_embedded: int
    estimated_time_remaining_seconds: int | None


class JobRun(Protocol):
    """A running job, as its work sees it."""

    @property
    def job(self) -> Job: ...

    @property
    def force(self) -> bool: ...

    @property
    def began_at(self) -> str:
        """When the work began, which is before the job started if its files were parsed while it waited."""

    def report(self, **progress: Unpack[JobProgress]) -> None: ...

    def take_turn(self) -> None:
        """Begin work that only one job of a repository does at a time, and keep that turn to the end.

        If another job has the turn, this raises `StoppedError`, and the job is run again once it is free.
        """

    def check(self) -> None:
        """Raise `StoppedError` if the work should end now."""


class JobChanged(Event, frozen=True):
    job: Job


class JobsForgotten(Event, frozen=True):
    """Some finished jobs have grown too old to keep."""

    job_ids: tuple[str, ...]


class JobStarted(Data, frozen=True, omit_defaults=True):
    job_id: str
    status: Status
    message: str
    project_id: str
    code: str | None = None


class StartIndexing(Command[JobStarted], frozen=True):
    repo_path: Annotated[str, about("Absolute path of the repository's folder", minLength=1)]
    name: Annotated[
        str | None, about("Display name (default: the folder's)", minLength=1, maxLength=MAX_NAME_LENGTH)
    ] = None
    project_id: ProjectId = None
    force_reindex: Annotated[bool, about("Parse and embed every file again, changed or not")] = False
    branch: Branch = None

    def __post_init__(self) -> None:
        if not self.repo_path:
            raise invalid("repo_path", "Repository path cannot be empty")
        if self.name is not None and not self.name.strip():
            raise invalid("name", "Repository name cannot be empty")
        if self.name is not None and len(self.name) > MAX_NAME_LENGTH:
            raise invalid("name", f"Repository name exceeds maximum length ({MAX_NAME_LENGTH}): {self.name}")
        super().__post_init__()


class GetJob(Query[Job], frozen=True):
    job_id: JobId
    project_id: ProjectId = None


class JobEvent(Data, frozen=True):
    at: str
    status: Status
    message: str


class JobHistory(Data, frozen=True):
    """A job's changes of status and phase, oldest first."""

    events: tuple[JobEvent, ...]


class GetJobHistory(Query[JobHistory], frozen=True):
    job_id: str


class JobPage(Data, frozen=True):
    jobs: tuple[Job, ...]
    total_count: int
    limit: int
    offset: int
    next_call: dict[str, Any] | None


class ListJobs(Query[JobPage], frozen=True):
    """Lists jobs, newest first."""

    status: Annotated[str | None, about("Only jobs in this status", enum=STATUSES)] = None
    repo_path: Annotated[str | None, about("Only jobs whose repository path contains this text")] = None
    project_id: ProjectId = None
    limit: Annotated[int, about("Jobs per page", minimum=1, maximum=MAX_JOBS_PER_PAGE)] = 20
    offset: Annotated[int, about("Jobs to skip", minimum=0)] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.offset < 0:
            raise invalid("offset", f"Offset must be non-negative: {self.offset}")

    def next_call(self, shown: int, total: int) -> dict[str, Any] | None:
        """The arguments that ask for the page after one of `shown` jobs, with the same filters."""
        if self.offset + shown >= total:
            return None
        filters = {"status": self.status, "repo_path": self.repo_path, "project_id": self.project_id}
        given = {name: value for name, value in filters.items() if value is not None}
        return given | {"limit": self.limit, "offset": self.offset + shown}


class JobCancelled(Data, frozen=True):
    job_id: str
    status: str
    message: str
    files_indexed: int
    chunks_created: int


class CancelJob(Command[JobCancelled], frozen=True):
    job_id: JobId
    confirmed: Annotated[bool, about("Must be true. Set it only when the user wants the job stopped")] = False
    project_id: ProjectId = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.confirmed:
            raise invalid("confirmed", "Confirmation required to cancel job. Set confirmed=true.")
