"""Settings to paste by hand."""

import json
from pathlib import Path

from codetray.contract.editors import Snippet
from codetray.editors.clients import Client
from codetray.editors.document import Document
from codetray.editors.entries import NAME, ConnectionInfo, HttpFormat, ServerEntry, StdioFormat
from codetray.editors.machine import Machine


def for_client(client: Client, file: Path, connection: ConnectionInfo) -> str:
    """Return the file that connecting would write if there were none."""
    return Document.read(client, file, None).with_entry(client.format_in(file).entry(connection)).text


def for_others(machine: Machine, connection: ConnectionInfo) -> tuple[Snippet, ...]:
    bridge = _json("mcpServers", StdioFormat().entry(connection))
    http = HttpFormat({"type": "http"}).entry(connection)
    config = machine.local_app_data if machine.system == "win32" else machine.xdg_config
    return (
        Snippet(
            "JetBrains AI Assistant",
            "Settings > Tools > AI Assistant > Model Context Protocol (MCP) > Add",
            bridge,
        ),
        Snippet(
            "GitHub Copilot in JetBrains",
            str(config / "github-copilot/intellij/mcp.json"),
            _json("servers", {"url": http["url"], "requestInit": {"headers": http["headers"]}}),
        ),
        Snippet(
            "Other clients (HTTP)",
            "The client's user-level MCP settings. This holds the token, so keep it out of repositories.",
            _json("mcpServers", http),
        ),
        Snippet("Other clients (stdio)", "The client's MCP settings. This holds no token.", bridge),
    )


def _json(container: str, entry: ServerEntry) -> str:
    return json.dumps({container: {NAME: entry}}, indent=2, ensure_ascii=False) + "\n"
