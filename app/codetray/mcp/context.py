"""What a tool may do: ask the service, on behalf of one connection."""

from collections.abc import Callable

from msgspec.structs import replace

from codetray.contract.base import Caller, Command, Query, R, Requests
from codetray.contract.budget import Budget

_SESSIONS_KEPT = 10_000


class WorkingDirectories:
    """The working directory of each session. One client's never changes what another sees."""

    def __init__(self) -> None:
        self._by_session: dict[str, str] = {}

    def get(self, session_id: str | None) -> str | None:
        return self._by_session.get(session_id) if session_id else None

    def set(self, session_id: str, directory: str) -> None:
        self._by_session.pop(session_id, None)
        self._by_session[session_id] = directory
        if len(self._by_session) > _SESSIONS_KEPT:
            self._by_session.pop(next(iter(self._by_session)), None)


class Context:
    """One call of a tool. Its `budget` is cancelled once the client has given up on it."""

    def __init__(
        self,
        service: Requests,
        connection: Caller,
        budget: Budget,
        directories: WorkingDirectories,
        session_id: str | None,
        report_progress: Callable[[str], None],
    ) -> None:
        self.report_progress = report_progress
        self.budget = budget
        self._service = service
        self._directories = directories
        self._session_id = session_id
        directory = directories.get(session_id) or connection.working_directory
        self._caller = replace(connection, working_directory=directory, budget=budget)

    def query(self, request: Query[R], reply_size: Callable[[R], float] | None = None) -> R:
        """Ask the service. A paged result is shortened until its `reply_size` is at most 1."""
        return self._service.query(request, replace(self._caller, reply_size=reply_size))

    def command(self, request: Command[R]) -> R:
        return self._service.command(request, self._caller)

    def remember_directory(self, directory: str) -> bool:
        """Remember the session's working directory, and return whether the connection has a session."""
        if self._session_id is not None:
            self._directories.set(self._session_id, directory)
        return self._session_id is not None
