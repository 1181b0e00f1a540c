"""The two ways in: `/mcp` for agents, and `/control` for Codetray's own command line."""

import asyncio
import hmac
import json
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.transport_security import RequestBodyLimitMiddleware, TransportSecuritySettings
from msgspec.structs import replace
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from codetray import __version__
from codetray.contract.arguments import check_project_id
from codetray.contract.base import Caller, Query, Request, Requests
from codetray.contract.budget import Budget
from codetray.contract.errors import CodetrayError, invalid
from codetray.contract.host import CONTROL_PATH, MCP_PATH
from codetray.contract.rules import CheckFolder
from codetray.contract.wire import input_schema, read_request, read_tool_call
from codetray.mcp.context import Context
from codetray.mcp.lost_directory import answer_without_directory
from codetray.mcp.server.gate import MAX_BODY_BYTES, Gate
from codetray.mcp.server.hangups import noticing_hangups, on_hang_up
from codetray.mcp.server.progress import reporter, with_progress
from codetray.mcp.server.recorder import Recorder, client_label
from codetray.mcp.server.session_store import SessionStore
from codetray.mcp.server.sessions import SessionLayer, session_of
from codetray.mcp.tools.replies import MAX_CHARACTERS, Reply
from codetray.mcp.tools.table import INSTRUCTIONS, TOOLS
from codetray.mcp.tools.tool import Lane, QuestionTool, Tool

T = TypeVar("T")

# A thread starts only when the others are busy. Slow questions must leave enough for the quick ones.
_THREADS: dict[Lane, int] = {"quick": 8, "questions": 64, "files": 16, "build": 64}
_TOOLS = {tool.name: tool for tool in TOOLS}


class Routes:
    """Turns HTTP requests into calls of the service, each on a thread of its lane."""

    def __init__(self, service: Requests, requests: Iterable[type[Request[Any]]], sessions: Path) -> None:
        self._service = service
        self._requests = {kind.__name__: kind for kind in requests}
        self._sessions = SessionStore(sessions)
        self._executors = {lane: ThreadPoolExecutor(threads, lane) for lane, threads in _THREADS.items()}
        self._lanes: dict[type[Request[Any]], Lane] = {tool.request: tool.lane for tool in TOOLS} | {
            CheckFolder: "questions"
        }

    def app(self, is_token: Callable[[str], bool], control_key: str) -> ASGIApp:
        server: Server[Any] = Server(
            "codetray",
            version=__version__,
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            get_tool_input_schema=lambda name: input_schema(_TOOLS[name].request) if name in _TOOLS else None,
        )
        server.middleware.clear()  # The SDK adds OpenTelemetry tracing by default.
        app = server.streamable_http_app(
            streamable_http_path=MCP_PATH,
            json_response=True,
            json_cancel_on_disconnect=True,
            max_request_body_size=MAX_BODY_BYTES,
            stateless_http=True,  # The sessions are those of `SessionLayer`.
            # The gate checks the Host and Origin headers.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
            custom_starlette_routes=[Route(CONTROL_PATH + "{name}", self._control, methods=["POST"])],
        )

        def admits(path: str, secret: str) -> bool:
            if path.startswith(CONTROL_PATH):
                return hmac.compare_digest(secret.encode(), control_key.encode())
            return is_token(secret)

        with_sessions = SessionLayer(noticing_hangups(app), self._sessions)
        return Gate(with_progress(RequestBodyLimitMiddleware(with_sessions, MAX_BODY_BYTES)), admits)

    def close(self) -> None:
        for executor in self._executors.values():
            executor.shutdown(wait=False, cancel_futures=True)

    async def _list_tools(self, call: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(tool) for tool in TOOLS])

    async def _call_tool(
        self, call: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        tool = _TOOLS.get(params.name)
        if tool is None:
            raise MCPError(
                types.INVALID_PARAMS, f"Unknown tool: {params.name}. The tools are {', '.join(_TOOLS)}"
            )
        arguments = params.arguments or {}
        assert isinstance(call.request, HttpRequest)
        recorder = Recorder(self._service, _client_name(call, call.request), tool.name, arguments)
        try:
            request = read_tool_call(tool.request, arguments)
            caller = replace(_caller(call, call.request), on_repository=recorder.note_repository)
            reply = await self._answer(tool, request, caller, call, call.request)
        except CodetrayError as error:
            recorder.failed(error)
            return types.CallToolResult(content=[types.TextContent(text=_error_text(error))], is_error=True)
        recorder.answered(reply.fields)
        return types.CallToolResult(
            content=[types.TextContent(text=reply.text)], structured_content=reply.fields
        )

    async def _answer(
        self,
        tool: Tool | QuestionTool,
        request: Request[Any],
        caller: Caller,
        call: ServerRequestContext[Any],
        http: HttpRequest,
    ) -> Reply:
        session = session_of(http.scope)
        set_directory = partial(self._sessions.set_directory, session.session_id) if session else None
        report = reporter(http.scope, (call.meta or {}).get("progress_token"))
        context = Context(self._service, caller, Budget(request.budget_seconds), set_directory, report)
        answer: Callable[[], Reply] = partial(tool.answer, request, context)
        if session and session.record.is_lost:
            answer = partial(answer_without_directory, request, caller, answer)
        return await self._run(http, request, context.budget, answer)

    async def _control(self, http: HttpRequest) -> Response:
        try:
            kind = self._requests.get(http.path_params["name"])
            if kind is None:
                raise invalid(
                    "request", "The running Codetray is an older version. Run `codetray quit` and retry."
                )
            request = read_request(kind, msgspec.json.decode(await http.body(), type=dict[str, Any]))
            ask: Callable[..., object] = (
                self._service.query if isinstance(request, Query) else self._service.command
            )
            budget = Budget(request.budget_seconds)
            result = await self._run(http, request, budget, partial(ask, request, Caller(budget=budget)))
            return Response(msgspec.json.encode(result), media_type="application/json")
        except msgspec.DecodeError as error:
            return JSONResponse(invalid("request", str(error)).to_json(), 400)
        except CodetrayError as error:
            return JSONResponse(error.to_json(), 400)

    async def _run(
        self, http: HttpRequest, request: Request[Any], budget: Budget, answer: Callable[[], T]
    ) -> T:
        """Answer on a thread. That cannot be interrupted, so it is told through its budget when to stop."""
        on_hang_up(http.scope, budget.cancel)
        executor = self._executors[self._lanes.get(type(request), "quick")]
        try:
            return await asyncio.get_running_loop().run_in_executor(executor, answer)
        except asyncio.CancelledError:
            budget.cancel()
            raise


def _caller(call: ServerRequestContext[Any], http: HttpRequest) -> Caller:
    project_id, directory = (http.query_params.get(name) or None for name in ("project", "directory"))
    check_project_id(project_id)
    if directory is not None and ("\0" in directory or not os.path.isabs(directory)):
        raise invalid("directory", f"Working directory must be absolute: {directory}")
    if session := session_of(http.scope):
        directory = session.record.directory or directory
    return Caller(project_id, directory, _client_name(call, http))


def _client_name(call: ServerRequestContext[Any], http: HttpRequest) -> str:
    if session := session_of(http.scope):
        return client_label(session.record.client)
    introduction = call.session.client_params
    return client_label(introduction.client_info.name if introduction else "")


def _describe(tool: Tool | QuestionTool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.effect == "reads",
        destructive_hint=tool.effect == "destroys",
        open_world_hint=tool.open_world,
    )
    is_main = isinstance(tool, QuestionTool) and tool.is_main
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=input_schema(tool.request),
        annotations=hints,
        _meta={"anthropic/alwaysLoad": True} if is_main else None,
    )


def _error_text(error: CodetrayError) -> str:
    text = json.dumps(error.to_json(), ensure_ascii=False)
    if len(text) <= MAX_CHARACTERS:
        return text
    # Messages repeat the value that they refuse, however long it was.
    return json.dumps(
        CodetrayError(error.code, f"{error.message[:2000]}… (cut)").to_json(), ensure_ascii=False
    )
