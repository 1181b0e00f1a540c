"""The clients that Codetray can connect: where each keeps its MCP servers, and in what format."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from codetray.contract.editors import CLIENT_NAMES
from codetray.editors import locations
from codetray.editors.entries import EntryFormat, HttpFormat, StdioFormat
from codetray.editors.locations import ConfigLocation
from codetray.editors.machine import Machine


@dataclass(frozen=True)
class Client:
    """An editor or agent that Codetray can connect."""

    id: str
    locations: Callable[[Machine], list[ConfigLocation]]  # The first that exists is used, or else the last.
    container: str
    entry_format: EntryFormat
    next_step: str
    programs: tuple[str, ...] = ()
    bundles: tuple[str, ...] = ()  # These are its application bundles on macOS.
    inner_container: str | None = None  # This newer layout is used where the file already has it.
    hook_step: str = ""  # The user has to do this before a new hook runs.
    format_by_folder: Mapping[str, EntryFormat] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return CLIENT_NAMES[self.id]

    def file(self, machine: Machine) -> Path:
        possible = self.locations(machine)
        return next((one for one in possible if os.path.exists(one.marker)), possible[-1]).file

    def format_in(self, file: Path) -> EntryFormat:
        return self.format_by_folder.get(file.parent.name, self.entry_format)

    def is_installed(self, machine: Machine, created_by_us: Collection[Path] = ()) -> bool:
        """Whether the client's programs or settings are on this machine.

        Files and folders that Codetray made itself prove nothing.
        """
        markers = [
            path for location in self.locations(machine) for path in location if path not in created_by_us
        ]
        if machine.system == "darwin":
            markers += [path for bundle in self.bundles for path in machine.applications(bundle)]
        return any(map(os.path.exists, markers)) or any(map(machine.program, self.programs))


_TABLE = (
    Client(
        "claude-code",
        locations.claude_code,
        "mcpServers",
        HttpFormat({"type": "http"}),
        "Start a new Claude Code session to use it.",
        programs=("claude",),
    ),
    Client(
        "claude-desktop",
        locations.claude_desktop,
        "mcpServers",
        StdioFormat(),
        "Quit Claude Desktop and open it again to use it.",
        programs=("claude-desktop",),
        bundles=("Claude.app",),
    ),
    Client(
        "cursor",
        locations.cursor,
        "mcpServers",
        HttpFormat(),
        "Restart Cursor if its MCP settings do not show codetray.",
        programs=("cursor", "cursor-agent"),
        bundles=("Cursor.app",),
    ),
    Client(
        "vscode",
        locations.vscode,
        "servers",
        HttpFormat({"type": "http"}),
        "When VS Code asks whether to trust codetray, say yes.",
        programs=("code", "code-insiders", "codium"),
        bundles=("Visual Studio Code.app",),
    ),
    Client(
        "windsurf",
        locations.windsurf,
        "mcpServers",
        HttpFormat(url_key="serverUrl"),
        "Refresh its MCP servers, or restart it, to use it.",
        programs=("windsurf", "devin"),
        bundles=("Windsurf.app", "Devin.app"),
        format_by_folder={"devin": HttpFormat()},
    ),
    Client(
        "codex",
        locations.codex,
        "mcp_servers",
        HttpFormat(headers_key="http_headers"),
        "Start a new Codex session to use it.",
        programs=("codex",),
        bundles=("Codex.app",),
        hook_step="Codex runs the hook once you have trusted it under /hooks.",
    ),
    Client(
        "gemini",
        locations.gemini,
        "mcpServers",
        HttpFormat({"type": "http"}),
        "Start Gemini CLI again, in a folder that it trusts, to use it.",
        programs=("gemini",),
    ),
    Client(
        "zed",
        locations.zed,
        "context_servers",
        HttpFormat(),
        "Restart Zed if its agent settings do not show codetray.",
        programs=("zed", "zeditor"),
        bundles=("Zed.app",),
    ),
    Client(
        "opencode",
        locations.opencode,
        "mcp",
        HttpFormat({"type": "remote", "oauth": False}),
        "Start OpenCode again to use it.",
        programs=("opencode",),
        bundles=("OpenCode.app",),
        inner_container="servers",
    ),
    Client(
        "antigravity",
        locations.antigravity,
        "mcpServers",
        HttpFormat(url_key="serverUrl"),
        "Refresh its MCP servers, or restart it, to use it.",
        programs=("antigravity", "agy"),
        bundles=("Antigravity.app",),
    ),
    Client(
        "copilot-cli",
        locations.copilot_cli,
        "mcpServers",
        # An agent keeps to grep while the tools are hidden behind a search for tools.
        HttpFormat({"type": "http", "tools": ["*"], "deferTools": "never"}),
        "Start a new Copilot CLI session to use it.",
        programs=("copilot",),
    ),
    Client(
        "cline",
        locations.cline,
        "mcpServers",
        HttpFormat({"type": "streamableHttp"}),
        "Restart Cline if its MCP servers do not show codetray.",
        programs=("cline",),
    ),
    Client(
        "roo",
        locations.roo,
        "mcpServers",
        HttpFormat({"type": "streamable-http"}),
        "Reload the editor if Roo Code's MCP servers do not show codetray.",
    ),
    Client(
        "kilo",
        locations.kilo,
        "mcp",
        HttpFormat({"type": "remote", "oauth": False}),
        "Start Kilo Code again to use it.",
        programs=("kilo", "kilocode"),
    ),
    Client(
        "lm-studio",
        locations.lm_studio,
        "mcpServers",
        HttpFormat(),
        "Switch on mcp/codetray among a chat's integrations to use it.",
        programs=("lms", "lm-studio"),
        bundles=("LM Studio.app",),
    ),
    Client(
        "junie",
        locations.junie,
        "mcpServers",
        HttpFormat(),
        "Restart Junie if its MCP settings do not show codetray.",
        programs=("junie",),
    ),
)

BY_ID = {client.id: client for client in _TABLE}
