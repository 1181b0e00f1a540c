"""The sessions of the revisions that begin with a handshake.

The SDK's own sessions end with their process, and the TypeScript SDK never shakes hands a second time. So the
SDK runs without sessions here, and this layer hands out the ids, ends them and cancels their requests.
"""

import asyncio
import json
from typing import Any, NamedTuple

from mcp import types
from mcp.server.streamable_http import MCP_SESSION_ID_HEADER, REQUEST_CANCELLED
from mcp.shared.inbound import MCP_PROTOCOL_VERSION_HEADER
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from codetray.contract.host import MCP_PATH
from codetray.mcp.server.recorder import client_label
from codetray.mcp.server.session_store import SessionRecord, SessionStore

_KEY = "codetray.session"


class CallerSession(NamedTuple):
    session_id: str
    record: SessionRecord


def session_of(scope: Scope) -> CallerSession | None:
    """Return a request's session. The newest revision has none, whatever header comes with it."""
    session: CallerSession | None = scope.get(_KEY)
    return session


class SessionLayer:
    """Gives sessions to an app that answers each request on its own, in plain JSON."""

    def __init__(self, app: ASGIApp, store: SessionStore) -> None:
        self._app = app
        self._store = store
        self._running: dict[asyncio.Task[Response], tuple[str, object]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _has_sessions(scope):
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            body = await request.body()
        except ClientDisconnect:
            return None
        response = await self._respond(request, _json_object(body))
        return await response(scope, receive, send)

    async def _respond(self, request: Request, message: dict[str, Any]) -> Response:
        if request.method not in ("POST", "DELETE"):
            # Nothing would ever be sent on a GET stream, and clients give up on a server whose stream drops.
            refusal = _error(405, "Method Not Allowed")
            refusal.headers["Allow"] = "POST, DELETE"
            return refusal
        if message.get("method") == "initialize":
            return await self._shake_hands(request, message)
        if not (session_id := request.headers.get(MCP_SESSION_ID_HEADER)):
            if request.method == "POST" and not message:
                return await self._forward(request)  # The SDK says what is wrong with the body.
            return _error(400, "Bad Request: Missing session ID")

        # It is listed before anything is awaited, so that its cancellation cannot overtake it.
        task = asyncio.create_task(self._serve(request, message, session_id))
        if "method" in message and "id" in message:
            self._running[task] = session_id, message["id"]
            task.add_done_callback(self._running.pop)
        try:
            await asyncio.wait([task])
            if task.cancelled():
                return _error(200, "Request cancelled", REQUEST_CANCELLED, message["id"])
            return task.result()
        finally:
            task.cancel()

    async def _shake_hands(self, request: Request, message: dict[str, Any]) -> Response:
        response = await self._forward(request)
        if result := _json_object(bytes(response.body)).get("result"):
            record = SessionRecord(
                client_label(message["params"]["clientInfo"]["name"]), result["protocolVersion"]
            )
            response.headers[MCP_SESSION_ID_HEADER] = await asyncio.to_thread(self._store.open, record)
        return response

    async def _serve(self, request: Request, message: dict[str, Any], session_id: str) -> Response:
        record = self._store.cached(session_id) or await asyncio.to_thread(self._store.find, session_id)
        if record is None or (record.is_lost and _is_from_bridge(request)):
            return _error(404, "Session not found")
        if request.method == "DELETE":
            for task, (owner, _) in self._running.items():
                if owner == session_id:
                    task.cancel()
            await asyncio.to_thread(self._store.end, session_id)
            return Response()
        if message.get("method") == "notifications/cancelled" and isinstance(message.get("params"), dict):
            for task, running in self._running.items():
                if running == (session_id, message["params"].get("requestId")):
                    task.cancel()

        request.scope[_KEY] = CallerSession(session_id, record)
        # Gemini CLI names its revision only in the handshake.
        MutableHeaders(scope=request.scope).setdefault(MCP_PROTOCOL_VERSION_HEADER, record.revision)
        return await self._forward(request)

    async def _forward(self, request: Request) -> Response:
        """Pass on a request whose body has been read, and return the app's whole response."""
        unread: list[Message] = [{"type": "http.request", "body": await request.body()}]
        sent: list[Message] = []

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        async def send(message: Message) -> None:
            sent.append(message)

        await self._app(request.scope, receive, send)
        start, *parts = sent
        response = Response(b"".join(part.get("body", b"") for part in parts), start["status"])
        response.raw_headers = list(start["headers"])
        return response


def _has_sessions(scope: Scope) -> bool:
    if scope["type"] != "http" or scope["path"] != MCP_PATH:
        return False
    return Request(scope).headers.get(MCP_PROTOCOL_VERSION_HEADER) in (None, *HANDSHAKE_PROTOCOL_VERSIONS)


def _is_from_bridge(request: Request) -> bool:
    """Whether `codetray stdio` sent a request. On a 404 it restores its session, directory and all.

    The bridge of 0.1.0 may still be running after an upgrade, and this is all that it can be told by.
    """
    return "directory" in request.query_params and "user-agent" not in request.headers


def _json_object(body: bytes) -> dict[str, Any]:
    """Return the object that a body holds, or an empty one if it holds anything else."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _error(
    status: int, message: str, code: int = types.INVALID_REQUEST, request_id: object = None
) -> Response:
    return JSONResponse(
        {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}, status
    )
