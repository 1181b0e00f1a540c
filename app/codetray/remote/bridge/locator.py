"""Finding the host's address and token, which is done again for each message.

That costs one quick call. In return a new port or token needs no handling, and the token never goes to a
stranger who has taken the port of a host that died.
"""

import os
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from codetray.contract.errors import CodetrayError
from codetray.contract.host import Endpoint
from codetray.remote.client import running_host
from codetray.remote.lifetime import ensure_host
from codetray.system.home import Home
from codetray.system.signpost import find_signpost


class HostAddress(NamedTuple):
    port: int
    path: str
    token: str


class Locator:
    def __init__(self, home: Home, project: str | None) -> None:
        self._home = home
        self._query = _query(project)

    def find(self) -> HostAddress | None:
        running = running_host(self._home)
        with suppress(CodetrayError):  # A damaged signpost is reported when a host is to be started.
            if not running and (signpost := find_signpost()) and signpost.home != self._home:
                running = running_host(signpost.home)
        return self._target(running[1]) if running else None

    def find_or_start(self) -> HostAddress | None:
        """Return the host's address, starting a host if none is running.

        Return None if the new host has exited again, as it does for a tray app that is taking over.
        """
        if target := self.find():
            return target
        try:
            if signpost := find_signpost():
                ensure_host(signpost.reachable_home(), signpost.environment, in_tray=True)
            else:
                ensure_host(self._home, in_tray=True)
        except CodetrayError as error:
            raise CodetrayError(error.code, f"Codetray cannot start: {error.message}") from error
        return self.find()

    def _target(self, endpoint: Endpoint) -> HostAddress:
        url = urlsplit(endpoint.url)
        return HostAddress(url.port or 80, f"{url.path}?{self._query}", endpoint.token)


def _query(project: str | None) -> str:
    fields = {} if project is None else {"project": project}
    with suppress(OSError):  # The folder that we were started in has been deleted.
        fields["directory"] = os.getcwd()
    return urlencode(fields, quote_via=quote, errors="surrogateescape")
