"""Registered repositories and the state of their indexes."""

from enum import StrEnum
from typing import Annotated, Literal

from codetray.contract.arguments import CursorText, ProjectId, about
from codetray.contract.base import Command, Data, Event, Query
from codetray.contract.errors import invalid
from codetray.contract.jobs import SkippedFile


class Freshness(StrEnum):
    """How far an index can be trusted, from best to worst."""

    READY = "ready"
    STALE = "stale"
    PARTIAL = "partial"
    UNAVAILABLE = "unavailable"


class IndexState(Data, frozen=True):
    state: Freshness
    commit: str | None = None
    pending_files: int = 0
    job_id: str | None = None
    semantic: bool = False


class Caveat(Data, frozen=True):
    """A lasting condition that makes an index less than it could be."""

    kind: Literal["polling", "git", "blocked", "paused"]
    message: str


class Repository(Data, frozen=True):
    name: str
    path: str
    project_id: str
    branch: str | None
    files: int
    skipped: int
    index: IndexState
    warnings: tuple[Caveat, ...] = ()
    builds_allowed: bool = False


class RepositoriesChanged(Event, frozen=True):
    """A repository was added or removed, or its index changed outside a job."""


class FolderAdded(Event, frozen=True):
    """A folder was registered. `client` names the agent that added it, and None means the person."""

    name: str
    path: str
    client: str | None


class Measures(Data, frozen=True):
    """The size of a repository and of its index.

    `languages` pairs each with its lines, most first. `updated_at` is when the index last changed.
    """

    path: str
    lines: int
    index_bytes: int
    languages: tuple[tuple[str, int], ...]
    updated_at: str | None


class MeasureRepository(Query[Measures], frozen=True):
    path: str


class SkippedFiles(Data, frozen=True):
    files: tuple[SkippedFile, ...]


class ListSkipped(Query[SkippedFiles], frozen=True):
    """Lists every file that the repository at `path` leaves out now. A job lists only the first few."""

    path: str


class Branches(Data, frozen=True):
    names: tuple[str, ...]


class ListBranches(Query[Branches], frozen=True):
    """Lists the branches, remote-tracking branches and tags of the repository at `path`."""

    path: str


class FoundRepository(Data, frozen=True):
    """A git repository on disk. `used_at` is when git last changed something in it."""

    path: str
    used_at: str


class FoundRepositories(Data, frozen=True):
    """Repositories, the last used first. There may be more unless the search `is_complete`."""

    repositories: tuple[FoundRepository, ...]
    is_complete: bool = True


class DiscoverRepositories(Query[FoundRepositories], frozen=True):
    """Looks for git repositories in a folder that is not in one, or else where people usually keep them."""

    folder: str | None = None


class RepositoryList(Data, frozen=True):
    repositories: tuple[Repository, ...]
    next_cursor: str | None = None


class ListRepositories(Query[RepositoryList], frozen=True):
    """Lists the repositories by name."""

    project_id: ProjectId = None
    limit: Annotated[int | None, about("Repositories per page (default: all)", minimum=1, maximum=10_000)] = (
        None
    )
    cursor: CursorText = None


class FindRepository(Query[Repository], frozen=True):
    """Asks for the repository that `RemoveRepository` would remove."""

    repo: str
    project_id: ProjectId = None


class RepositoryRemoved(Data, frozen=True):
    name: str
    path: str
    message: str


class RemoveRepository(Command[RepositoryRemoved], frozen=True):
    """Forgets a repository, cancels its jobs and deletes its index.

    With no project named, it leaves every project. `repo` is its name or its own path; a path inside it is
    refused.
    """

    repo: str
    project_id: ProjectId = None


class Workspace(Data, frozen=True):
    """The project that a folder belongs to, and the name of the registered repository around it."""

    directory: str
    project_id: str
    repo: str | None


class DescribeDirectory(Query[Workspace], frozen=True):
    directory: Annotated[str, about("Absolute path of the folder you are working in", minLength=1)]

    def __post_init__(self) -> None:
        if not self.directory:
            raise invalid("directory", "Working directory cannot be empty")
