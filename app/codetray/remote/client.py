"""Talking to the running host."""

import http.client
import json
from contextlib import closing
from typing import cast

import msgspec

from codetray.contract.base import ANYONE, Caller, Command, Query, R, Request
from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import CONTROL_PATH, LOOPBACK, Endpoint, GetEndpoint
from codetray.contract.wire import result_type
from codetray.system.address import Address, find_address
from codetray.system.home import Home


class Remote:
    """The `contract.base.Requests` of the running host. It follows the host when another takes over."""

    def __init__(self, home: Home, timeout: float = 300) -> None:
        self.home = home
        self._timeout = timeout

    def query(self, request: Query[R], caller: Caller = ANYONE) -> R:
        return self._send(request)

    def command(self, request: Command[R], caller: Caller = ANYONE) -> R:
        return self._send(request)

    def _send(self, request: Request[R]) -> R:
        address = find_address(self.home)
        if address is None:
            raise _not_running()
        try:
            status, body = self._post(address, request)
            if status == 200:
                return cast(R, msgspec.json.decode(body, type=result_type(type(request))))
            refusal = CodetrayError.from_json(json.loads(body))
        except TimeoutError as error:
            message = f"Codetray did not answer within {self._timeout:g} s."
            raise CodetrayError(Code.HOST_UNAVAILABLE, message) from error
        except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError) as error:
            raise _not_running() from error
        # A 401 comes from some other home's host, which has taken the port since.
        raise _not_running() if status == 401 else refusal

    def _post(self, address: Address, request: Request[R]) -> tuple[int, bytes]:
        headers = {"Authorization": f"Bearer {address.key}", "Content-Type": "application/json"}
        # An older host would refuse an argument that it does not know, even one that is left out.
        given = {name: value for name, value in msgspec.to_builtins(request).items() if value is not None}
        body = json.dumps(given).encode()
        with closing(http.client.HTTPConnection(LOOPBACK, address.port, timeout=self._timeout)) as connection:
            connection.request("POST", CONTROL_PATH + type(request).__name__, body, headers)
            response = connection.getresponse()
            return response.status, response.read()


def running_host(home: Home) -> tuple[Remote, Endpoint] | None:
    try:
        return Remote(home), Remote(home, timeout=10).query(GetEndpoint())
    except CodetrayError:
        return None


def _not_running() -> CodetrayError:
    return CodetrayError(Code.HOST_UNAVAILABLE, "Codetray is not running.")
