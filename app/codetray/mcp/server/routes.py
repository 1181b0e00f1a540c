"""The two ways in: `/mcp` for agents, and `/control` for Codetray's own command line."""

import asyncio
import hmac
import json
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import msgspec
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.transport_security import TransportSecuritySettings
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from codetray import __version__
from codetray.contract.arguments import check_project_id
from codetray.contract.base import Caller, Command, Query, Request, Requests
from codetray.contract.errors import CodetrayError, invalid
from codetray.contract.host import CONTROL_PATH, MCP_PATH
from codetray.contract.wire import input_schema, read_request
from codetray.mcp.context import Context, WorkingDirectories
from codetray.mcp.server.gate import MAX_BODY_BYTES, Gate
from codetray.mcp.server.progress import reporter, with_progress
from codetray.mcp.server.recorder import Recorder, brief
from codetray.mcp.tools import INSTRUCTIONS, TOOLS
from codetray.mcp.tools.tool import BUDGET, Lane, Reply, Tool

T = TypeVar("T")

# An editor left open overnight keeps its session; not every client can start a new one.
_SESSION_SECONDS = 3 * 24 * 3600
_THREADS: dict[Lane, int] = {"quick": 8, "search": 4, "files": 16, "build": 64}  # The last two mostly wait.


class Routes:
    def __init__(self, service: Requests, requests: Iterable[type[Request[Any]]]) -> None:
        self._service = service
        self._requests = {kind.__name__: kind for kind in requests}
        self._directories = WorkingDirectories()
        self._executors = {lane: ThreadPoolExecutor(threads, lane) for lane, threads in _THREADS.items()}
        self._lanes = {tool.request: tool.lane for tool in TOOLS.values()}

    def app(self, is_token: Callable[[str], bool], control_key: str) -> ASGIApp:
        server: Server[Any] = Server(
            "codetray",
            version=__version__,
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            get_tool_input_schema=lambda name: input_schema(TOOLS[name].request) if name in TOOLS else None,
        )
        server.middleware.clear()  # The SDK adds OpenTelemetry tracing by default.
        app = server.streamable_http_app(
            streamable_http_path=MCP_PATH,
            json_response=True,
            max_request_body_size=MAX_BODY_BYTES,
            session_idle_timeout=_SESSION_SECONDS,
            transport_security=TransportSecuritySettings(
                enable_dns_rebinding_protection=False
            ),  # The gate's job.
            custom_starlette_routes=[Route(CONTROL_PATH + "{name}", self._control, methods=["POST"])],
        )

        def admits(path: str, secret: str) -> bool:
            if path.startswith(CONTROL_PATH):
                return hmac.compare_digest(secret.encode(), control_key.encode())
            return is_token(secret)

        return Gate(with_progress(app), admits)

    def close(self) -> None:
        for executor in self._executors.values():
            executor.shutdown(wait=False, cancel_futures=True)

    async def _list_tools(self, call: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(tool) for tool in TOOLS.values()])

    async def _call_tool(
        self, call: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        tool = TOOLS.get(params.name)
        if tool is None:
            raise MCPError(
                types.INVALID_PARAMS, f"Unknown tool: {params.name}. The tools are {', '.join(TOOLS)}"
            )
        arguments = params.arguments or {}
        recorder = Recorder(self._service, _client_name(call), tool.name, arguments)
        try:
            reply = await self._answer(tool, read_request(tool.request, arguments), self._context(call))
        except CodetrayError as error:
            recorder.failed(error)
            return types.CallToolResult(content=[types.TextContent(text=_error_text(error))], is_error=True)
        recorder.answered(reply.fields)
        return types.CallToolResult(
            content=[types.TextContent(text=reply.text)], structured_content=reply.fields
        )

    async def _answer(self, tool: Tool, request: Request[Any], context: Context) -> Reply:
        try:
            return await self._run(tool.request, tool.answer, request, context)
        except asyncio.CancelledError:
            context.cancelled = True  # Its thread cannot be interrupted, only told.
            raise

    def _context(self, call: ServerRequestContext[Any]) -> Context:
        http = call.request
        assert isinstance(http, HttpRequest)
        project_id, directory = http.query_params.get("project"), http.query_params.get("directory")
        check_project_id(project_id)
        if directory is not None and ("\0" in directory or not os.path.isabs(directory)):
            raise invalid("directory", f"Working directory must be absolute: {directory}")
        # The newest revision has no sessions, and there nothing vouches for the header.
        has_sessions = call.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS
        session_id = http.headers.get("mcp-session-id") if has_sessions else None
        connection = Caller(project_id, directory, _client_name(call))
        report = reporter(http.scope, (call.meta or {}).get("progress_token"))
        return Context(self._service, connection, self._directories, session_id, report)

    async def _control(self, http: HttpRequest) -> Response:
        try:
            kind = self._requests.get(http.path_params["name"])
            if kind is None:
                raise invalid(
                    "request", "The running Codetray is an older version. Run `codetray quit` and retry."
                )
            request = read_request(kind, msgspec.json.decode(await http.body(), type=dict[str, Any]))
            assert isinstance(request, Query | Command)
            ask = self._service.query if isinstance(request, Query) else self._service.command
            return Response(
                msgspec.json.encode(await self._run(kind, ask, request)), media_type="application/json"
            )
        except msgspec.DecodeError as error:
            return JSONResponse(invalid("request", str(error)).to_json(), 400)
        except CodetrayError as error:
            return JSONResponse(error.to_json(), 400)

    async def _run(self, kind: type[Request[Any]], function: Callable[..., T], *arguments: object) -> T:
        executor = self._executors[self._lanes.get(kind, "quick")]
        return await asyncio.get_running_loop().run_in_executor(executor, function, *arguments)


def _client_name(call: ServerRequestContext[Any]) -> str:
    introduction = call.session.client_params
    return brief(introduction.client_info.name if introduction else "", 80) or "An unnamed client"


def _describe(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.effect == "reads",
        destructive_hint=tool.effect == "destroys",
        open_world_hint=False,
    )
    schema = input_schema(tool.request)
    return types.Tool(name=tool.name, description=tool.description, input_schema=schema, annotations=hints)


def _error_text(error: CodetrayError) -> str:
    text = json.dumps(error.to_json(), ensure_ascii=False)
    if len(text) <= BUDGET:
        return text
    # Messages repeat the value that they refuse, however long it was.
    return json.dumps(
        CodetrayError(error.code, f"{error.message[:2000]}… (cut)").to_json(), ensure_ascii=False
    )
