"""What a client is told about Codetray: an address with a token, or a command to run."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from codetray.system.home import VARIABLE

NAME = "codetray"

ServerEntry = dict[str, Any]


@dataclass(frozen=True)
class ConnectionInfo:
    """How a client reaches Codetray. `command` runs the stdio bridge, which needs `environment`."""

    url: str
    token: str = field(repr=False)
    command: tuple[str, ...]
    environment: Mapping[str, str]

    @property
    def program(self) -> tuple[str, ...]:
        """The words that run Codetray, before the name of any command."""
        return self.command[:-1]


@dataclass(frozen=True)
class HttpFormat:
    """The format of an entry that gives a client the address and the token."""

    constants: ServerEntry = field(default_factory=dict)
    url_key: str = "url"
    headers_key: str = "headers"

    holds_token = True

    def entry(self, connection: ConnectionInfo, old: ServerEntry | None = None) -> ServerEntry:
        """Return the entry for a connection.

        It keeps what the user added to `old`: options, headers, or a `?project=` after the address.
        """
        old = old or {}
        _, mark, query = str(old.get(self.url_key, "")).partition("?")
        headers = _table(old, self.headers_key) | {"Authorization": f"Bearer {connection.token}"}
        return self.constants | old | {self.url_key: connection.url + mark + query, self.headers_key: headers}

    def address(self, entry: ServerEntry) -> str:
        return str(entry.get(self.url_key, "")).partition("?")[0]

    def signature(self, entry: ServerEntry) -> str | None:
        """Return what tells one Codetray's entry from another's, or None if no Codetray wrote it."""
        authorization = _table(entry, self.headers_key).get("Authorization")
        return authorization if isinstance(authorization, str) else None


@dataclass(frozen=True)
class StdioFormat:
    """The format of an entry that has a client run the stdio bridge."""

    holds_token = False

    def entry(self, connection: ConnectionInfo, old: ServerEntry | None = None) -> ServerEntry:
        old = old or {}
        program, *arguments = connection.command
        environment = {name: value for name, value in _table(old, "env").items() if name != VARIABLE}
        environment.update(connection.environment)
        entry = old | {"command": program, "args": arguments}
        return entry | {"env": environment} if environment or "env" in old else entry

    def address(self, entry: ServerEntry) -> str:
        return json.dumps([entry.get("command"), _table(entry, "env").get(VARIABLE)])

    def signature(self, entry: ServerEntry) -> str | None:
        arguments = entry.get("args")
        return self.address(entry) if isinstance(arguments, list) and "stdio" in arguments else None


EntryFormat = HttpFormat | StdioFormat


def _table(entry: ServerEntry, key: str) -> ServerEntry:
    value = entry.get(key)
    return value if isinstance(value, dict) else {}
