"""Finding the host's address and token, which is done again for each message.

That costs one quick call. In return a new port or token needs no handling, and the token never goes to a
stranger who has taken the port of a host that died.
"""

import os
import threading
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from codetray.contract.errors import CodetrayError
from codetray.contract.host import Endpoint
from codetray.remote.client import running_host
from codetray.remote.lifetime import ensure_host
from codetray.system.home import Home


class HostAddress(NamedTuple):
    port: int
    path: str
    token: str


class Locator:
    def __init__(self, home: Home, project: str | None) -> None:
        self._home = home
        self._query = _query(project)
        self._starting = threading.Lock()
        self._failure: CodetrayError | None = None

    def find(self) -> HostAddress | None:
        running = running_host(self._home)
        return self._target(running[1]) if running else None

    def find_or_start(self) -> HostAddress | None:
        """Return the host's address, starting a host if none is running.

        Return None if the new host has exited again, as it does for a tray app that is taking over.

        Callers that wait for the same start share its failure, instead of each trying in turn.
        """
        earlier_failure = self._failure
        if target := self.find():
            return target
        with self._starting:
            if self._failure and self._failure is not earlier_failure:
                raise self._failure
            try:
                ensure_host(self._home)
            except CodetrayError as error:
                self._failure = CodetrayError(error.code, f"Codetray cannot start: {error.message}")
                raise self._failure from error
        return self.find()

    def _target(self, endpoint: Endpoint) -> HostAddress:
        url = urlsplit(endpoint.url)
        return HostAddress(url.port or 80, f"{url.path}?{self._query}", endpoint.token)


def _query(project: str | None) -> str:
    fields = {} if project is None else {"project": project}
    with suppress(OSError):  # The folder that we were started in has been deleted.
        fields["directory"] = os.getcwd()
    return urlencode(fields, quote_via=quote, errors="surrogateescape")
