"""Noticing that a client has hung up on a call that is still being answered."""

import asyncio
from collections.abc import Callable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_KEY = "codetray.hang_up"


class _Connection:
    """The incoming side of one request. Once its body has been read, all that can come is a hang-up."""

    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self.hang_up: asyncio.Future[Message] | None = None

    async def receive(self) -> Message:
        if self.hang_up is not None:
            return await asyncio.shield(self.hang_up)
        message = await self._receive()
        if message["type"] == "http.request" and not message.get("more_body"):
            self.hang_up = asyncio.ensure_future(self._receive())
        return message


def noticing_hangups(app: ASGIApp) -> ASGIApp:
    """Wrap an app so that its handlers can use `on_hang_up`.

    The SDK notices a hang-up only on the revisions without sessions. On the others a client could come back
    for the answer, but only to a server that stores its events, which this one does not.
    """

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            return await app(scope, receive, send)
        scope[_KEY] = connection = _Connection(receive)
        try:
            return await app(scope, connection.receive, send)
        finally:
            if connection.hang_up is not None:
                connection.hang_up.cancel()

    return serve


def on_hang_up(scope: Scope, action: Callable[[], None]) -> None:
    """Call `action` when the client of a request hangs up, or when the request has ended."""
    scope[_KEY].hang_up.add_done_callback(lambda _: action())
