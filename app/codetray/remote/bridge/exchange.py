"""Sending one message over Streamable HTTP. `http.client` uses no proxy, so none ever sees the token."""

import base64
import json
import re
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import NamedTuple

from codetray.contract.errors import Code, CodetrayError
from codetray.contract.host import LOOPBACK
from codetray.remote.bridge.locator import HostAddress
from codetray.remote.bridge.messages import INVALID_REQUEST, JsonObject, Message, error_reply

Headers = dict[str, str]

_SESSION = "Mcp-Session-Id"
_REVISION = "MCP-Protocol-Version"
_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
_TIMEOUT_SECONDS = 300
_DELETE_TIMEOUT_SECONDS = 2


class HostLostError(Exception):
    """The host stopped or was replaced during this message. Another attempt may succeed."""


class SessionLostError(HostLostError):
    """The host does not know the session, so it has not acted on the message."""


class RelayedCall:
    """A message in flight. `relay` gets whatever the host sends before its reply, such as progress."""

    def __init__(self, message: Message, relay: Callable[[JsonObject], None] = lambda message: None) -> None:
        self.message = message
        self.relay = relay
        self.cancelled = False
        self.may_have_run = False
        self._socket: socket.socket | None = None

    def cancel(self) -> None:
        """Cancel the call by closing its connection, as the revisions without sessions require.

        Any thread may call this.
        """
        self.cancelled = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def attach(self, connected: socket.socket) -> None:
        self._socket = connected
        if self.cancelled:
            self.cancel()


class HostResponse(NamedTuple):
    """The host's reply and session id. `reply` is empty when the message was not a request."""

    reply: JsonObject
    session_id: str | None

    def session_headers(self) -> Headers:
        """Return the headers that every message must carry after this answer to `initialize`."""
        headers = {_REVISION: self.reply["result"]["protocolVersion"]}
        return headers | ({_SESSION: self.session_id} if self.session_id else {})


def post(target: HostAddress, call: RelayedCall, session: Headers) -> HostResponse:
    headers = _common_headers(target) | _routing_headers(call.message) | session
    with closing(HTTPConnection(LOOPBACK, target.port, timeout=_TIMEOUT_SECONDS)) as connection:
        try:
            connection.connect()
        except OSError as error:
            raise HostLostError(str(error)) from error
        call.attach(connection.sock)
        try:
            connection.request("POST", target.path, call.message.body, headers)
            with connection.getresponse() as response:
                if response.status == 401:
                    raise HostLostError("it refused its own token")
                if response.status == 404 and _SESSION in session:
                    raise SessionLostError("it forgot the session")
                return HostResponse(_read_reply(response, call), response.getheader(_SESSION))
        except TimeoutError as error:
            message = f"Codetray did not answer within {_TIMEOUT_SECONDS} s."
            raise CodetrayError(Code.HOST_UNAVAILABLE, message) from error
        except (OSError, HTTPException, ValueError) as error:
            call.may_have_run = True
            raise HostLostError(str(error)) from error


def delete(target: HostAddress, session: Headers) -> None:
    """End a session, ignoring errors: the host also forgets old sessions to make room."""
    connection = HTTPConnection(LOOPBACK, target.port, timeout=_DELETE_TIMEOUT_SECONDS)
    with closing(connection), suppress(OSError, HTTPException):
        connection.request("DELETE", target.path, headers=_common_headers(target) | session)
        connection.getresponse().read()


def _common_headers(target: HostAddress) -> Headers:
    """Return the headers of every message. The host knows a bridge by its lack of a `User-Agent`."""
    return {
        "Authorization": f"Bearer {target.token}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
    }


def _routing_headers(message: Message) -> Headers:
    """Return the headers in which the revisions without a handshake repeat what the body says."""
    if message.revision is None or message.method is None:
        return {}
    values = {_REVISION: message.revision, "Mcp-Method": message.method}
    if (key := _NAMED_BY.get(message.method)) and key in message.params:
        values["Mcp-Name"] = str(message.params[key])
    return {name: _header_value(value) for name, value in values.items()}


def _header_value(text: str) -> str:
    if re.fullmatch("[!-~]*", text) and not text.startswith("=?base64?"):
        return text
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="


def _read_reply(response: HTTPResponse, call: RelayedCall) -> JsonObject:
    if response.status >= 500:  # Unfinished requests get this from a host that shuts down.
        raise HTTPException(f"HTTP {response.status}: {_excerpt(response.read())}")
    if response.status >= 300:
        return _http_error_reply(response, call.message)
    if response.status == 202:
        return {}
    streamed = response.headers.get_content_type() == "text/event-stream"
    for data in _events(response) if streamed else [response.read()]:
        message: JsonObject = json.loads(data)
        if "method" not in message:
            return message
        call.relay(message)
    raise HTTPException("the stream ended without a reply")


def _events(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the data of each server-sent event that has any."""
    parts: list[bytes] = []
    for line in lines:
        if line.startswith(b"data:"):
            parts.append(line.removeprefix(b"data:"))
        elif not line.strip():
            if data := b"".join(parts).strip():
                yield data
            parts.clear()


def _http_error_reply(response: HTTPResponse, request: Message) -> JsonObject:
    body = response.read()
    with suppress(ValueError, LookupError, TypeError):
        error = json.loads(body)["error"]
        if isinstance(error["code"], int):  # It is JSON-RPC already, but may lack the id.
            return error_reply(request.id, error["code"], error["message"], error.get("data"))
        return error_reply(request.id, INVALID_REQUEST, error["message"], error)
    return error_reply(
        request.id, INVALID_REQUEST, f"HTTP {response.status}: {_excerpt(body) or response.reason}"
    )


def _excerpt(body: bytes) -> str:
    return body[:500].decode(errors="replace").strip()
