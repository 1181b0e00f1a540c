"""The client's side of the bridge: reading and writing lines, and keeping messages in order."""

import json
import os
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from codetray.contract.errors import CodetrayError
from codetray.remote.bridge.exchange import RelayedCall
from codetray.remote.bridge.locator import Locator
from codetray.remote.bridge.messages import (
    INTERNAL_ERROR,
    BadLineError,
    JsonObject,
    Message,
    RequestId,
    error_reply,
    read_message,
)
from codetray.remote.bridge.session import Session
from codetray.system.home import Home

# Each request holds a socket, and macOS allows a process 256 open files.
_REQUESTS_AT_ONCE = 64


def run_bridge(home: Home, project: str | None) -> int:
    """Serve the client on stdin and stdout until its input ends, and return the exit code."""
    bridge = _Bridge(Session(Locator(home, project)))
    try:
        for line in sys.stdin.buffer:
            if line.strip():
                bridge.receive(line)
        bridge.finish()
    finally:
        bridge.close()
    return 0


class _Bridge:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._threads = ThreadPoolExecutor(_REQUESTS_AT_ONCE, "request")
        self._in_flight: dict[RequestId, RelayedCall] = {}
        self._writing = threading.Lock()

    def receive(self, line: bytes) -> None:
        """Handle one line from the client.

        The handshake and notifications go out from this thread, so that no later line overtakes them.
        """
        try:
            message = read_message(line)
        except BadLineError as error:
            self._write(error.reply)
            return
        if message.id is None or message.method is None:
            self._notify(message)
        elif message.method == "ping" and message.revision is None:
            # Clients ping while idle, which must not bring back a host that the user has quit.
            self._write({"jsonrpc": "2.0", "id": message.id, "result": {}})
        elif message.method == "initialize":
            self._answer(message.id, RelayedCall(message, self._write))
        else:
            call = self._in_flight[message.id] = RelayedCall(message, self._write)
            self._threads.submit(self._answer, message.id, call)

    def finish(self) -> None:
        """Wait for every answer that will come."""
        for call in self._in_flight.copy().values():
            if call.message.is_subscription:
                call.cancel()
        self._threads.shutdown()

    def close(self) -> None:
        for call in self._in_flight.copy().values():
            call.cancel()
        self._session.end()

    def _notify(self, message: Message) -> None:
        if message.method == "notifications/cancelled":
            request_id = message.params.get("requestId")
            if isinstance(request_id, RequestId) and (call := self._in_flight.get(request_id)):
                call.cancel()
        self._session.notify(message)

    def _answer(self, request_id: RequestId, call: RelayedCall) -> None:
        try:
            reply = self._session.request(call)
        except CodetrayError as error:
            reply = error_reply(request_id, INTERNAL_ERROR, error.message, error.to_json()["error"])
        except Exception as error:  # Whatever went wrong, the client must not be left waiting.
            traceback.print_exc()
            reply = error_reply(request_id, INTERNAL_ERROR, f"Codetray's stdio bridge failed: {error!r}")
        self._in_flight.pop(request_id, None)
        if not call.cancelled:
            self._write(reply)

    def _write(self, message: JsonObject) -> None:
        rest = memoryview(json.dumps(message, separators=(",", ":")).encode() + b"\n")
        with self._writing, suppress(OSError):  # A client that has left closes our input too.
            while rest:
                rest = rest[os.write(sys.stdout.fileno(), rest) :]
