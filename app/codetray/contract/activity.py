"""What agents have been asking, so that a person can see it."""

from msgspec import field

from codetray.contract.base import Command, Data, Event, Query
from codetray.contract.host import Done

MAX_CALLS_KEPT = 500
DAYS_COUNTED = 7


class ToolCall(Data, frozen=True):
    """One call by an agent.

    `client` is whatever the client calls itself, `about` is its query or path, and `files` are those that it
    was shown. `repos` names the repositories that it was about, and `repo_path` is set if there was just one.
    """

    client: str
    tool: str
    about: str
    at: str
    milliseconds: int
    files: tuple[str, ...] = ()
    error: str | None = None
    error_code: str | None = None
    repos: tuple[str, ...] = ()
    repo_path: str | None = None


class ActivityChanged(Event, frozen=True):
    """A call was recorded, or the list was cleared."""


class RecordCall(Command[Done], frozen=True):
    call: ToolCall


class Activity(Data, frozen=True):
    """The latest calls, newest first, and how many were answered on each of the last days, by local date."""

    calls: tuple[ToolCall, ...] = ()
    answered: dict[str, int] = field(default_factory=dict)


class GetActivity(Query[Activity], frozen=True):
    pass


class ClearActivity(Command[Done], frozen=True):
    pass
