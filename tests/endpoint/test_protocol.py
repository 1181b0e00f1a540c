"""The endpoint as clients meet it: revisions, the token, foreign pages, and the tool list."""

import http.client
import json
from urllib.parse import urlsplit

import psutil
import pytest
from mcp import MCPError
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from codetray.contract.repos import Freshness, IndexState
from codetray.mcp.tools.replies import index_line
from tests.support.systems import WINE, lacking


def post(app, message, path="/mcp", **headers):
    headers = {
        "Authorization": f"Bearer {app.endpoint.token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    } | {name.replace("_", "-"): value for name, value in headers.items()}
    connection = http.client.HTTPConnection(urlsplit(app.endpoint.url).netloc, timeout=30)
    sent = {name: value for name, value in headers.items() if value is not None}
    connection.request("POST", path, json.dumps({"jsonrpc": "2.0", **message}), sent)
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return response, json.loads(body) if body else None


def initialize(revision="2025-11-25"):
    params = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    return {"id": 1, "method": "initialize", "params": params}


@pytest.mark.parametrize("revision", HANDSHAKE_PROTOCOL_VERSIONS)
def test_every_handshake_revision_can_call_a_tool(shared_app, revision):
    response, body = post(shared_app, initialize(revision))
    assert body["result"]["protocolVersion"] == revision
    session = {"Mcp_Session_Id": response.getheader("mcp-session-id"), "Mcp_Protocol_Version": revision}
    post(shared_app, {"method": "notifications/initialized"}, **session)

    call = {"id": 2, "method": "tools/call", "params": {"name": "list_background_jobs"}}
    _, body = post(shared_app, call, **session)
    assert "0 of 0 jobs" in body["result"]["content"][0]["text"]


@pytest.mark.parametrize("revision", MODERN_PROTOCOL_VERSIONS)
def test_every_sessionless_revision_can_call_a_tool(shared_app, revision):
    agent = shared_app.agent(mode=revision)
    assert agent.call("list_background_jobs")["total_count"] == 0


@pytest.mark.parametrize("authorization", [None, "Bearer wrong", "Bearer ", "Basic dXNlcg==", "Bearer é"])
def test_a_missing_or_wrong_token_is_401(shared_app, authorization):
    response, body = post(shared_app, initialize(), Authorization=authorization)
    assert response.status == 401
    assert "codetray endpoint" in body["error"]["message"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "attacker.example"}, 421),
        ({"Host": "127.0.0.1.attacker.example:80"}, 421),
        ({"Origin": "http://attacker.example"}, 403),
        ({"Origin": "http://localhost.attacker.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:3000"}, 200),
    ],
)
def test_only_this_machine_may_be_the_host_or_origin(shared_app, headers, status):
    assert post(shared_app, initialize(), **headers)[0].status == status


def test_an_agents_token_does_not_open_the_control_route(shared_app):
    assert post(shared_app, {}, path="/control/Quit")[0].status == 401


def test_an_oversized_request_is_refused_before_it_is_read(shared_app):
    response, body = post(shared_app, initialize(), Content_Length=str(50_000_000))
    assert (response.status, body["error"]["code"]) == (413, "LIMIT_EXCEEDED")


@lacking(not WINE, "Wine does not say which process a socket belongs to")
def test_it_listens_on_loopback_only(shared_app):
    listening = [
        one for one in psutil.Process(shared_app.process.pid).net_connections() if one.status == "LISTEN"
    ]
    assert [one.laddr.ip for one in listening] == ["127.0.0.1"]


def test_tools_are_short_flat_and_hinted(shared_app):
    agent = shared_app.agent()
    tools = {tool.name: tool for tool in agent.portal.call(agent.client.list_tools).tools}

    assert set(tools) == {
        "start_indexing_background",
        "get_job_status",
        "list_background_jobs",
        "cancel_job",
        "set_working_directory",
        "list_repositories",
        "search_code",
        "find_symbols",
        "find_usages",
        "read_symbol",
        "get_overview",
        "review_changes",
        "check_rules",
        "read_view",
        "ls",
        "read_file",
        "git",
        "make",
        "env",
    }
    assert (
        sum(len(one.name + one.description + json.dumps(one.input_schema)) for one in tools.values()) < 18_000
    )
    for tool in tools.values():
        assert tool.input_schema["additionalProperties"] is False
        for argument in tool.input_schema["properties"].values():
            assert argument["type"] in ("string", "integer", "boolean")
            assert argument["description"]
    destructive = [name for name, tool in tools.items() if tool.annotations.destructive_hint]
    assert destructive == ["cancel_job", "make"]
    assert tools["search_code"].annotations.read_only_hint
    assert not tools["start_indexing_background"].annotations.read_only_hint


def test_the_main_tools_ask_to_be_always_loaded_and_the_instructions_name_them(shared_app):
    response, body = post(shared_app, initialize())
    instructions = body["result"]["instructions"]
    session = response.getheader("mcp-session-id")
    _, body = post(shared_app, {"id": 2, "method": "tools/list"}, Mcp_Session_Id=session)
    main = [
        one["name"] for one in body["result"]["tools"] if one.get("_meta") == {"anthropic/alwaysLoad": True}
    ]
    assert main == ["search_code", "find_usages", "read_symbol", "get_overview", "review_changes"]
    assert all(name in instructions for name in main)
    assert len(instructions.encode()) < 2000  # Claude Code cuts off the rest.


def test_an_unknown_tool_is_named(shared_app):
    with pytest.raises(MCPError, match="Unknown tool: serch_code"):
        shared_app.agent().raw("serch_code")


def test_one_pending_file_is_singular():
    assert index_line(IndexState(Freshness.STALE, pending_files=1)) == "index: stale, 1 file pending"
