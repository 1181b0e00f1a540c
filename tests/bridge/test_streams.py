"""What the real host cannot be made to do on cue: an SDK server that streams, stalls and fails."""

import os
import threading
from collections import Counter

import anyio
import msgspec
import pytest
from mcp import types
from mcp.server import Server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from starlette.requests import Request
from starlette.responses import Response

from codetray.contract.host import CONTROL_PATH, Endpoint
from codetray.mcp.server.http import serving
from codetray.system.address import Address, announce
from codetray.system.home import Home
from codetray.system.ports import listen
from tests.support.waiting import eventually

HINTS = {
    "read": types.ToolAnnotations(read_only_hint=True),
    "add": types.ToolAnnotations(destructive_hint=False),
    "destroy": types.ToolAnnotations(destructive_hint=True),
    "unhinted": None,
}

either_era = pytest.mark.parametrize("modern", [False, True])


class StandIn:
    """A server whose tools report progress and wait for `release`. With `failing`, answers are lost."""

    def __init__(self, home, port):
        self.home = home
        self.release = threading.Event()
        self.failing = False
        self.calls, self.cancelled, self.ended_sessions = Counter(), [], []
        self._endpoint = Endpoint(f"http://127.0.0.1:{port}/mcp", "token", os.getpid(), True, None)
        server = Server(
            "stand-in",
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_subscriptions_listen=ListenHandler(InMemorySubscriptionBus()),
        )
        self._mcp = server.streamable_http_app()

    async def __call__(self, scope, receive, send):
        async def send_unless_failing(event):
            if self.failing and b"the answer" in event.get("body", b""):
                event = event | {"body": b""}
            await send(event)

        if scope.get("path", "").startswith(CONTROL_PATH):
            return await Response(msgspec.json.encode(self._endpoint))(scope, receive, send)
        if scope.get("method") == "DELETE":
            self.ended_sessions.append(Request(scope).headers["mcp-session-id"])
        return await self._mcp(scope, receive, send_unless_failing)

    async def _list_tools(self, call, params):
        schema = {"type": "object"}
        tools = [types.Tool(name=name, input_schema=schema, annotations=HINTS[name]) for name in HINTS]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(self, call, params):
        self.calls[params.name] += 1
        try:
            await call.session.report_progress(1, 2)
            await anyio.to_thread.run_sync(self.release.wait, abandon_on_cancel=True)
        except anyio.get_cancelled_exc_class():
            self.cancelled.append(params.name)
            raise
        return types.CallToolResult(content=[types.TextContent(text="the answer\u2028é\n")])


@pytest.fixture
def stand_in(tmp_path):
    with listen(0) as listener:
        port = listener.getsockname()[1]
        server = StandIn(tmp_path, port)
        with serving(server, listener):
            announce(Home.at(tmp_path), Address(os.getpid(), port, "key"))
            yield server
            server.release.set()


def start_slow_call(bridge):
    bridge.request("slow", "tools/call", name="read", _meta={"progressToken": "p"})
    assert bridge.read()["params"] == {"progressToken": "p", "progress": 1, "total": 2}


@either_era
def test_a_slow_call_streams_progress_holds_nothing_up_and_is_answered_at_the_end(modern, stand_in, lines_to):
    bridge = lines_to(stand_in.home, modern).ready()
    start_slow_call(bridge)
    for method in ("ping", "tools/list"):
        bridge.request(method, method)
        assert bridge.read()["id"] == method

    bridge.process.stdin.close()
    stand_in.release.set()
    (reply,) = bridge.finish()
    assert (reply["id"], reply["result"]["content"][0]["text"]) == ("slow", "the answer\u2028é\n")
    assert len(stand_in.ended_sessions) == (0 if modern else 1)


@either_era
def test_a_cancelled_call_stops_and_is_neither_answered_nor_repeated(modern, stand_in, lines_to):
    bridge = lines_to(stand_in.home, modern).ready()
    start_slow_call(bridge)
    bridge.notify("notifications/cancelled", requestId="slow")
    eventually(lambda: stand_in.cancelled, 30)
    assert bridge.finish() == []
    assert stand_in.calls == {"read": 1}


def test_an_open_subscription_does_not_keep_the_bridge_from_leaving(stand_in, lines_to):
    bridge = lines_to(stand_in.home, modern=True)
    bridge.request(1, "subscriptions/listen", notifications={"toolsListChanged": True})
    assert bridge.read()["method"] == "notifications/subscriptions/acknowledged"
    assert bridge.finish() == []


@either_era
def test_only_harmless_calls_are_repeated_and_not_for_ever(modern, stand_in, lines_to):
    bridge = lines_to(stand_in.home, modern).ready()
    stand_in.failing = True
    stand_in.release.set()
    for name in HINTS:
        bridge.call(name, name)
    errors = {reply["id"]: reply["error"]["message"] for reply in bridge.finish()}
    assert stand_in.calls == {"read": 3, "add": 3, "destroy": 1, "unhinted": 1}
    assert "did not answer" in errors["read"]
    assert "may have taken effect" in errors["destroy"]
