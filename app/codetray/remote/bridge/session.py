"""The client's MCP session, which survives a restart or replacement of the host."""

import threading
import uuid
from contextlib import suppress

from codetray.contract.errors import Code, CodetrayError
from codetray.remote.bridge.exchange import (
    Headers,
    HostLostError,
    RelayedCall,
    SessionLostError,
    delete,
    post,
)
from codetray.remote.bridge.locator import HostAddress, Locator
from codetray.remote.bridge.messages import JsonObject, Message, make_message

# These are enough for a takeover, and few enough that a request which crashes the host ends in an error.
_ATTEMPTS = 3


class Session:
    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._opening = threading.Lock()
        self._headers: Headers = {}
        # These messages are replayed to a new host, to restore the session.
        self._handshake: Message | None = None
        self._working_directory: Message | None = None

    def request(self, call: RelayedCall) -> JsonObject:
        """Return the host's reply, or raise a `CodetrayError` that says why there is none."""
        cause = "it stopped as soon as it had started"
        for _ in range(_ATTEMPTS):
            # A client that only listens is idle, which is no reason to start another host.
            if call.cancelled or (call.may_have_run and call.message.is_subscription):
                break
            if (target := self._locator.find_or_start()) is None:
                continue
            try:
                if call.may_have_run:
                    self._check_repeatable(target, call.message)
                return self._send(target, call)
            except HostLostError as error:
                cause = str(error)
        raise CodetrayError(Code.HOST_UNAVAILABLE, f"Codetray did not answer: {cause}")

    def notify(self, message: Message) -> None:
        """Forward a notification. It is about its session, so it is dropped when that is gone."""
        if (self._handshake or message.revision) and (target := self._locator.find()):
            with suppress(HostLostError, CodetrayError):
                post(target, RelayedCall(message), {} if message.revision else self._headers)

    def end(self) -> None:
        if self._handshake and (target := self._locator.find()):
            delete(target, self._headers)

    def _send(self, target: HostAddress, call: RelayedCall) -> JsonObject:
        message = call.message
        if message.method == "initialize":
            return self._initialize(target, call)
        if message.revision:
            return post(target, call, {}).reply
        headers = self._headers
        try:
            reply = post(target, call, headers).reply
        except SessionLostError:
            reply = post(target, call, self._reopen(target, lost=headers)).reply
        if message.tool == "set_working_directory" and _succeeded(reply):
            self._working_directory = message
        return reply

    def _initialize(self, target: HostAddress, call: RelayedCall) -> JsonObject:
        with self._opening:
            answer = post(target, call, {})
            if _succeeded(answer.reply):
                self._headers = answer.session_headers()
                self._handshake, self._working_directory = call.message, None
            return answer.reply

    def _reopen(self, target: HostAddress, lost: Headers) -> Headers:
        """Replace a lost session and return its headers. Other requests see it only once it is complete."""
        with self._opening:
            if self._headers is lost and self._handshake:
                answer = post(target, RelayedCall(self._handshake), {})
                if not _succeeded(answer.reply):
                    raise HostLostError(f"it refused a new session: {answer.reply.get('error')}")
                headers = answer.session_headers()
                post(target, RelayedCall(make_message(method="notifications/initialized")), headers)
                if self._working_directory:
                    post(target, RelayedCall(self._working_directory), headers)
                self._headers = headers
            return self._headers

    def _check_repeatable(self, target: HostAddress, message: Message) -> None:
        """Raise an error if it is unsafe to send the message again.

        Only tools have effects, and the host's own hints say which of them can do harm.
        """
        if message.tool is None:
            return
        params = {"_meta": message.params["_meta"]} if message.revision else {}
        list_tools = make_message(id=uuid.uuid4().hex, method="tools/list", params=params)
        tools = self._send(target, RelayedCall(list_tools)).get("result", {}).get("tools", [])
        hints: JsonObject = next(
            (tool.get("annotations", {}) for tool in tools if tool["name"] == message.tool), {}
        )
        if not (
            hints.get("readOnlyHint") or hints.get("idempotentHint") or hints.get("destructiveHint") is False
        ):
            raise CodetrayError(
                Code.HOST_UNAVAILABLE,
                f"Codetray stopped during {message.tool}, which may have taken effect and was not repeated. "
                "Check before calling it again.",
            )


def _succeeded(reply: JsonObject) -> bool:
    return "result" in reply and not reply["result"].get("isError")
