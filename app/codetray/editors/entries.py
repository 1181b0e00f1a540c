"""What a client is told about Codetray: an address with a token, or a command to run."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from codetray.system.home import VARIABLE

NAME = "codetray"

Entry = dict[str, Any]


@dataclass(frozen=True)
class Connection:
    """`command` runs the stdio bridge, and `environment` is what it needs."""

    url: str
    token: str = field(repr=False)
    command: tuple[str, ...]
    environment: Mapping[str, str]


@dataclass(frozen=True)
class Http:
    constants: Entry = field(default_factory=dict)
    url_key: str = "url"
    headers_key: str = "headers"

    holds_token = True

    def entry(self, connection: Connection, old: Entry | None = None) -> Entry:
        """Keeps what the user added to `old`: options, headers, a `?project=` after the address."""
        old = old or {}
        _, mark, query = str(old.get(self.url_key, "")).partition("?")
        headers = _table(old, self.headers_key) | {"Authorization": f"Bearer {connection.token}"}
        return self.constants | old | {self.url_key: connection.url + mark + query, self.headers_key: headers}

    def address(self, entry: Entry) -> str:
        return str(entry.get(self.url_key, "")).partition("?")[0]

    def signature(self, entry: Entry) -> str | None:
        """What tells one Codetray's entry from another's. None for an entry that no Codetray writes."""
        authorization = _table(entry, self.headers_key).get("Authorization")
        return authorization if isinstance(authorization, str) else None


@dataclass(frozen=True)
class Stdio:
    holds_token = False

    def entry(self, connection: Connection, old: Entry | None = None) -> Entry:
        old = old or {}
        program, *arguments = connection.command or ("",)
        environment = {name: value for name, value in _table(old, "env").items() if name != VARIABLE}
        environment.update(connection.environment)
        entry = old | {"command": program, "args": arguments}
        return entry | {"env": environment} if environment or "env" in old else entry

    def address(self, entry: Entry) -> str:
        return json.dumps([entry.get("command"), _table(entry, "env").get(VARIABLE)])

    def signature(self, entry: Entry) -> str | None:
        arguments = entry.get("args")
        return self.address(entry) if isinstance(arguments, list) and "stdio" in arguments else None


Shape = Http | Stdio


def _table(entry: Entry, key: str) -> Entry:
    value = entry.get(key)
    return value if isinstance(value, dict) else {}
