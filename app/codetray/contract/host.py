"""The running host itself."""

from typing import Literal

from codetray.contract.base import Command, Data, Event, Query

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 27615
MCP_PATH = "/mcp"
CONTROL_PATH = "/control/"


def url_for(port: int) -> str:
    return f"http://{LOOPBACK}:{port}{MCP_PATH}"


class Endpoint(Data, frozen=True):
    """Where the host answers, and its token.

    `token_file` is set when no keyring could hold the token. The first release gives no `version`.
    `is_moved` means that the host's program is no longer where it was started.
    """

    url: str
    token: str
    pid: int
    headless: bool
    token_file: str | None
    version: str | None = None
    is_moved: bool = False

    @property
    def token_notice(self) -> str | None:
        if self.token_file is None:
            return None
        return (
            f"No system keyring is available, so the token is kept in an owner-only file: {self.token_file}"
        )


class GetEndpoint(Query[Endpoint], frozen=True):
    pass


class EndpointChanged(Event, frozen=True):
    """The port or token changed. Connected editors were updated, except those that `problems` tell of."""

    endpoint: Endpoint
    problems: tuple[str, ...] = ()


class RotateToken(Command[Endpoint], frozen=True):
    """Replaces the token. Every earlier one stops working."""


class Check(Data, frozen=True):
    """One finding of `codetray doctor`.

    With a warning Codetray works, but less well. `advice` says what to do about anything but ok.
    """

    name: str
    status: Literal["ok", "warning", "problem"]
    message: str
    advice: str | None = None


class Report(Data, frozen=True):
    healthy: bool
    checks: tuple[Check, ...]


class Done(Data, frozen=True):
    message: str


class ShowWindow(Command[Done], frozen=True):
    pass


class WindowRequested(Event, frozen=True):
    """Codetray was launched again."""


class Quit(Command[Done], frozen=True):
    """Stops the host. Unfinished jobs resume at the next start."""


class QuitRequested(Event, frozen=True):
    pass
