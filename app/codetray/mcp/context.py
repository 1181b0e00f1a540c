"""What a tool may do: ask the service, on behalf of one connection."""

import time
from collections.abc import Callable

from codetray.contract.base import Caller, Command, Query, R, Requests

_SESSIONS_KEPT = 10_000


class WorkingDirectories:
    """By session, so that one client's directory never changes what another sees."""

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
    """One call. `cancelled` is set once the client has given up on it."""

    def __init__(
        self,
        service: Requests,
        connection: Caller,
        directories: WorkingDirectories,
        session_id: str | None,
        report_progress: Callable[[str], None],
    ) -> None:
        self.report_progress = report_progress
        self.cancelled = False
        self._arrived = time.monotonic()
        self._service = service
        self._directories = directories
        self._session_id = session_id
        directory = directories.get(session_id) or connection.working_directory
        self._caller = Caller(connection.project_id, directory, connection.client)

    @property
    def seconds(self) -> float:
        """How long the client has waited, which includes any wait for a thread."""
        return time.monotonic() - self._arrived

    def query(self, request: Query[R]) -> R:
        return self._service.query(request, self._caller)

    def command(self, request: Command[R]) -> R:
        return self._service.command(request, self._caller)

    def remember_directory(self, directory: str) -> bool:
        """False on a connection that has no session to remember it by."""
        if self._session_id is not None:
            self._directories.set(self._session_id, directory)
        return self._session_id is not None
