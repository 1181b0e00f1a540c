"""What agents have been asking, so that a person can see it."""

from codetray.contract.base import Command, Data, Event, Query
from codetray.contract.host import Done

MAX_CALLS_KEPT = 500


class ToolCall(Data, frozen=True):
    """One call by an agent.

    `client` is whatever the client calls itself, `about` is its query or path, and `files` are those that it
    was shown.
    """

    client: str
    tool: str
    about: str
    at: str
    milliseconds: int
    files: tuple[str, ...] = ()
    error: str | None = None


class ToolCalled(Event, frozen=True):
    call: ToolCall


class RecordCall(Command[Done], frozen=True):
    call: ToolCall


class Activity(Data, frozen=True):
    """The latest calls, newest first. They are kept in memory only."""

    calls: tuple[ToolCall, ...]


class GetActivity(Query[Activity], frozen=True):
    pass
