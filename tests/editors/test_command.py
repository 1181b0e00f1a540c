"""`codetray connect` and `disconnect`, with a real host behind them."""

import json
import os
import subprocess

from tests.editors.user import mode
from tests.support.agent import Agent

SETTINGS = '{\n  // mine\n  "theme": "One Dark",\n}\n'


def repositories_seen_by(entry):
    agent = Agent(entry["url"], entry["headers"]["Authorization"].removeprefix("Bearer "))
    try:
        return agent.repositories()
    finally:
        agent.close()


def test_a_connected_editor_follows_the_host_and_is_restored_without_one(user, app):
    def cursor():
        return json.loads((user.home / ".cursor/mcp.json").read_text())["mcpServers"]["codetray"]

    zed = user.write("zed", SETTINGS)
    assert app.json("connect", "cursor")["editor"]["state"] == "connected"  # This starts the host.
    assert "Connected Zed" in app.run("connect", "zed").stdout
    first = cursor()
    assert repositories_seen_by(first) == []

    token = app.json("endpoint", "--rotate")["token"]
    assert cursor() != first
    assert token in zed.read_text()
    assert repositories_seen_by(cursor()) == []

    app.json("quit")
    assert "Disconnected Zed" in app.run("disconnect", "zed").stdout
    assert (zed.read_text(), mode(zed)) == (SETTINGS, 0o644)
    assert app.run("endpoint").returncode == 1


def test_the_command_that_claude_desktop_gets_reaches_this_host(user, app):
    app.json("connect", "claude-desktop")
    file = user.home / ".config/Claude/claude_desktop_config.json"
    entry = json.loads(file.read_text())["mcpServers"]["codetray"]
    assert entry["env"] == {"CODETRAY_HOME": str(app.home)}

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    command, pipe = [entry["command"], *entry["args"]], subprocess.PIPE
    with subprocess.Popen(
        command, env=os.environ | entry["env"], stdin=pipe, stdout=pipe, text=True
    ) as bridge:
        print(json.dumps(request), file=bridge.stdin, flush=True)
        assert json.loads(bridge.stdout.readline())["result"]["serverInfo"]["name"] == "codetray"


def test_a_broken_file_is_named_and_the_snippet_shown(user, app):
    file = user.write("codex", "a = 1\nmodel =\n")
    finished = app.run("connect", "codex")
    assert finished.returncode != 0
    assert f"{file}, line 2" in finished.stderr
    assert "[mcp_servers.codetray]" in finished.stdout + finished.stderr
    assert file.read_text() == "a = 1\nmodel =\n"
