"""Progress notifications on a server that otherwise answers in plain JSON."""

import asyncio
import json
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_KEY = "codetray.progress"
_HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-cache, no-transform")]


class _ProgressStream:
    """One request's response. The first notification makes it an event stream, which the answer ends.

    The SDK streams every response or none, and JSON is quicker and suits a client such as curl.
    """

    def __init__(self, send: Send) -> None:
        self._send = send
        self._order = asyncio.Lock()
        self._notified = 0
        self._answering = False
        self._answer = b""

    async def notify(self, token: str | int, message: str) -> None:
        async with self._order:
            if self._answering:
                return
            if not self._notified:
                await self._send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            self._notified += 1
            params = {"progressToken": token, "progress": self._notified, "message": message}
            notification = {"jsonrpc": "2.0", "method": "notifications/progress", "params": params}
            await self._event(json.dumps(notification).encode(), last=False)

    async def send(self, message: Message) -> None:
        async with self._order:
            self._answering = True
            if not self._notified:
                await self._send(message)
            elif message["type"] == "http.response.body":
                self._answer += message.get("body", b"")
                if not message.get("more_body"):
                    await self._event(self._answer, last=True)

    async def _event(self, data: bytes, *, last: bool) -> None:
        body = b"event: message\ndata: " + data + b"\n\n"
        await self._send({"type": "http.response.body", "body": body, "more_body": not last})


def with_progress(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and "text/event-stream" in Headers(scope=scope).get("accept", ""):
            scope[_KEY] = progress = _ProgressStream(send)
            send = progress.send
        await app(scope, receive, send)

    return serve


def reporter(scope: Scope, token: str | int | None) -> Callable[[str], None]:
    """Return the function by which a tool reports from its thread. It is idle unless the client asked."""
    loop, progress = asyncio.get_running_loop(), scope.get(_KEY)

    def report(message: str) -> None:
        if progress and token is not None and loop.is_running():
            asyncio.run_coroutine_threadsafe(progress.notify(token, message), loop)

    return report
