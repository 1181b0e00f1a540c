"""Running `make`, which is running a repository's own code."""

from enum import StrEnum
from typing import Annotated

from codetray.contract.arguments import Branch, ProjectId, Repo, about
from codetray.contract.base import Command, Data, Event, Query


class BuildStatus(StrEnum):
    WAITING = "waiting"  # For an earlier build of the same files, or for its worktree.
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    STOPPED = "stopped"

    @property
    def active(self) -> bool:
        return self in (BuildStatus.WAITING, BuildStatus.RUNNING)


class Build(Data, frozen=True):
    """One run of `make`.

    `message` says why it was stopped or could not start. `seconds` leaves out the wait for its turn.
    """

    run_id: str
    repo: str
    branch: str | None
    command: str
    client: str | None
    created_at: str
    status: BuildStatus = BuildStatus.WAITING
    commit: str | None = None
    exit_code: int | None = None
    message: str | None = None
    seconds: float = 0.0
    last_line: str = ""


class BuildReport(Data, frozen=True):
    """A build with its output, which is the head and the tail of all the `characters` that it printed."""

    build: Build
    output: str
    characters: int


class Make(Command[BuildReport], frozen=True):
    """Starts a build, or finds the one with `run_id`, and answers at once."""

    args: Annotated[str, about("Targets, -jN and NAME=value")] = ""
    run_id: Annotated[str | None, about("Wait on this run instead of starting one")] = None
    repo: Repo = None
    branch: Branch = None
    project_id: ProjectId = None


class AwaitBuild(Query[BuildReport], frozen=True):
    """Answers when the build ends, or after `seconds`."""

    run_id: str
    seconds: float = 0.0


class StopBuild(Command[Build], frozen=True):
    run_id: str


class BuildList(Data, frozen=True):
    """The latest builds, newest first. They are kept in memory only."""

    builds: tuple[Build, ...]


class ListBuilds(Query[BuildList], frozen=True):
    pass


class BuildsChanged(Event, frozen=True):
    """A build was asked for, began or ended."""


class BuildPermission(Data, frozen=True):
    name: str
    path: str
    builds_allowed: bool
    message: str


class AllowBuilds(Command[BuildPermission], frozen=True):
    """Gives or takes back the permission to build. Taking it back stops the repository's builds.

    Only a person may send it, never a tool. `repo` is the repository's name or its own path.
    """

    repo: str
    allowed: bool = True
    project_id: ProjectId = None


class Toolchain(Data, frozen=True):
    """The version of each build tool that is installed."""

    tools: dict[str, str]


class GetToolchain(Query[Toolchain], frozen=True):
    """Asks which build tools are installed.

    Agents pass these three arguments to every tool, so they are accepted, but they change nothing.
    """

    repo: Annotated[str | None, about("No effect")] = None
    branch: Annotated[str | None, about("No effect")] = None
    project_id: Annotated[str | None, about("No effect")] = None
