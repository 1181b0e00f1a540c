"""`codetray stdio` in front of a real host that stays up."""

import json
import socket

import pytest
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from tests.bridge.clients import MODERN
from tests.support.repos import SHOP, write


@pytest.fixture(scope="module")
def shop(shared_app, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("shop"), SHOP)
    shared_app.agent().index(folder)
    return folder


@pytest.mark.parametrize("mode", ["legacy", "auto", *MODERN_PROTOCOL_VERSIONS])
def test_the_sdk_client_lists_and_calls_tools(mode, shared_app, shop, agent_of):
    agent = agent_of(shared_app, mode=mode)
    assert (agent.client.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS) == (mode == "legacy")
    tools = agent.portal.call(agent.client.list_tools).tools
    assert "search_code" in [tool.name for tool in tools]
    assert "x-mcp-header" not in str(tools), "the bridge would have to send Mcp-Param headers"
    assert agent.paths("addToCart é", repo=str(shop))[0] == "web/cart.ts"
    assert agent.error("search_code", nonsense=1)["code"] == "VALIDATION_ERROR"


@pytest.mark.parametrize("revision", HANDSHAKE_PROTOCOL_VERSIONS)
def test_input_that_comes_all_at_once_is_all_answered(revision, shared_app, lines_to):
    bridge = lines_to(shared_app.home)
    bridge.greet(revision)
    for number in range(20):
        bridge.call(number, "list_background_jobs")
    greeting, *replies = bridge.finish()
    assert greeting["result"]["protocolVersion"] == revision
    assert sorted(reply["id"] for reply in replies if "jobs" in str(reply["result"])) == list(range(20))
    assert bridge.stderr == ""


@pytest.mark.parametrize("mode", ["legacy", MODERN])
def test_the_working_directory_names_the_project_unless_the_option_does(mode, shared_app, agent_of, tmp_path):
    project = f"alpha-{mode}"
    folder = write(
        tmp_path / "a+b &c=%41#é", {".codebase-mcp/config.json": json.dumps({"project": {"name": project}})}
    )
    elsewhere = str(write(tmp_path / "elsewhere", {"a.py": "a = 1"}))

    def project_of(agent):
        return agent.call("start_indexing_background", repo_path=elsewhere)["project_id"]

    assert project_of(agent_of(shared_app, mode=mode, cwd=folder)) == project
    assert project_of(agent_of(shared_app, "--project", "beta", mode=mode, cwd=folder)) == "beta"


def test_a_bad_line_gets_an_error_and_the_next_is_served(shared_app, lines_to):
    bridge = lines_to(shared_app.home).ready()
    for line, request_id, code in [
        (b"hello", None, -32700),
        (b'"\xff"', None, -32700),
        (b"[" * 100_000, None, -32700),
        (b'[{"jsonrpc": "2.0", "id": 1, "method": "ping"}]', None, -32600),
        (b'{"jsonrpc": "2.0", "id": [], "method": "ping"}', None, -32600),
        (b'{"jsonrpc": "2.0", "id": 0}', 0, -32600),
        (b'{"jsonrpc": "2.0", "id": 0, "method": "tools/list", "params": 7}', 0, -32600),
    ]:
        bridge.write(line)
        reply = bridge.read()
        assert (reply["id"], reply["error"]["code"]) == (request_id, code), line[:80]
    bridge.write(b'\r\n\xef\xbb\xbf{"jsonrpc": "2.0", "id": 0, "method": "tools/list"}\r')
    (reply,) = bridge.finish()
    assert reply["result"]["tools"]


@pytest.mark.parametrize("modern", [False, True])
def test_a_refusal_is_an_error_with_the_requests_id(modern, shared_app, lines_to):
    bridge = lines_to(shared_app.home, modern).ready()
    bridge.call("huge", "search_code", query="x" * 5_000_000)
    bridge.request("method", "no/such")
    bridge.call("tool", " é\r\n")
    errors = {reply["id"]: reply["error"] for reply in bridge.finish()}
    assert errors["huge"]["data"]["code"] == "LIMIT_EXCEEDED"
    assert errors["method"]["code"] == -32601
    assert "Unknown tool" in errors["tool"]["message"]


def test_a_request_before_the_handshake_or_in_an_unknown_revision_is_told_so(shared_app, lines_to):
    bridge = lines_to(shared_app.home)
    bridge.request(1, "tools/list")
    bridge.modern = True
    bridge.request(2, "tools/list", _meta={"io.modelcontextprotocol/protocolVersion": "2099-01-01"})
    errors = {reply["id"]: reply["error"] for reply in bridge.finish()}
    assert "session" in errors[1]["message"]
    assert MODERN in errors[2]["data"]["supported"]


def test_no_proxy_is_used(shared_app, agent_of):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        variables = dict.fromkeys(["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"], url)
        agent_of(shared_app, no_proxy="", NO_PROXY="", **variables).repositories()
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


def test_it_imports_nothing_heavy(shared_app, lines_to):
    bridge = lines_to(shared_app.home, PYTHONPROFILEIMPORTTIME="1").ready()
    bridge.call(1, "list_repositories")
    assert "result" in bridge.finish()[0]
    modules = {line.rpartition("|")[2].strip() for line in bridge.stderr.splitlines()}
    assert "codetray.remote.bridge" in modules
    assert not modules & {"PySide6", "chromadb", "mcp", "mcp_types", "numpy", "keyring"}
