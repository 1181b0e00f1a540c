"""A slow question holds up no other, and a call stops when its client cancels or hangs up."""

import json
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from codetray.contract.builds import AllowBuilds
from codetray.system.address import find_address
from tests.support import repos
from tests.support.agent import Agent
from tests.support.builds import has_ended, makefile_repo, stubborn_process
from tests.support.waiting import eventually

REVISIONS = [*HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS]


def post(host, path, body, headers):
    """Sends a request, and returns the connection without waiting for the answer."""
    connection = HTTPConnection(urlsplit(host.endpoint.url).netloc, timeout=30)
    usual = {
        "Authorization": f"Bearer {host.endpoint.token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    connection.request("POST", path, json.dumps(body), usual | headers)
    return connection


def start_call(host, revision, tool, arguments):
    headers, params = {"MCP-Protocol-Version": revision}, {"name": tool, "arguments": arguments}
    client = {"name": "test", "version": "1"}
    if revision in MODERN_PROTOCOL_VERSIONS:
        headers |= {"Mcp-Method": "tools/call", "Mcp-Name": tool}
        about = {"protocolVersion": revision, "clientInfo": client, "clientCapabilities": {}}
        params["_meta"] = {f"io.modelcontextprotocol/{name}": value for name, value in about.items()}
    else:
        hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": client}
        message = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        with closing(post(host, "/mcp", message, {})) as connection:
            headers["Mcp-Session-Id"] = connection.getresponse().getheader("mcp-session-id")
        with closing(
            post(host, "/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"}, headers)
        ) as told:
            told.getresponse()
    return post(host, "/mcp", {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": params}, headers)


@pytest.fixture
def buildable(host, agent, tmp_path):
    root = makefile_repo(tmp_path / "built")
    agent.start(root)
    host.service.command(AllowBuilds(str(root)))
    return {"repo": str(root), "args": f"stubborn PID={tmp_path.as_posix()}/pid"}


def test_slow_questions_hold_up_no_other(agent, shop, slow, tmp_path):
    other = repos.write(tmp_path / "other", {"mail.py": "def send_mail(): ...\n"})
    agent.index(other)
    questions = [("check_rules", {}), *[("find_usages", {"symbol": "price", "depth": 5})] * 5]
    slow.wanted = len(questions)
    calls = [
        agent.portal.start_task_soon(agent.client.call_tool, tool, {"repo": shop, **arguments})
        for tool, arguments in questions
    ]
    eventually(lambda: len(slow.held) == len(questions))

    assert agent.call("find_symbols", name="Cart", repo=shop)["symbols"][0]["name"] == "Cart"
    assert agent.call("find_usages", symbol="price", repo=shop)["total_count"] == 16
    assert agent.call("check_rules", repo=shop)["errors"] == 9  # Eight names and one cycle.
    assert agent.paths("send mail", repo=str(other), mode="keyword") == ["mail.py"]
    assert not any(call.done() for call in calls)

    slow.release.set()
    checked, *used = (call.result(30).structured_content for call in calls)
    assert (checked["errors"], len({json.dumps(one["usages"]) for one in used})) == (9, 1)


def test_a_question_stops_when_its_client_hangs_up_on_any_revision(host, shop, slow):
    for slow.wanted, revision in enumerate(REVISIONS, 1):
        with closing(start_call(host, revision, "find_usages", {"symbol": "price", "repo": shop})):
            eventually(lambda: len(slow.held) == slow.wanted, 30)
            assert len(slow.stopped) < slow.wanted, revision
        eventually(lambda: len(slow.stopped) == slow.wanted, 30)


def test_a_question_stops_when_its_command_is_interrupted(host, shop, slow):
    slow.wanted = 1
    key = {"Authorization": f"Bearer {find_address(host.home).key}"}
    with closing(post(host, "/control/FindUsages", {"symbol": "price", "repo": shop}, key)):
        eventually(lambda: slow.held, 30)
    eventually(lambda: slow.stopped, 30)


@pytest.mark.parametrize("mode", ["legacy", *MODERN_PROTOCOL_VERSIONS])
def test_a_question_and_a_build_stop_when_their_client_cancels(host, shop, slow, buildable, tmp_path, mode):
    slow.wanted = 1
    with closing(Agent(host.endpoint.url, host.endpoint.token, mode)) as agent:
        call = partial(agent.portal.start_task_soon, agent.client.call_tool)
        calls = [call("find_usages", {"symbol": "price", "repo": shop}), call("make", buildable)]
        process = stubborn_process(tmp_path / "pid")
        eventually(lambda: slow.held, 30)
        for one in calls:
            one.cancel()
        eventually(lambda: slow.stopped and has_ended(process), 15)


def test_a_build_stops_when_its_client_hangs_up_in_a_session(host, buildable, tmp_path):
    with closing(start_call(host, HANDSHAKE_PROTOCOL_VERSIONS[-1], "make", buildable)):
        process = stubborn_process(tmp_path / "pid")
    eventually(partial(has_ended, process), 15)
