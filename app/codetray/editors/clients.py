"""The clients that Codetray can connect: where each keeps its MCP servers, and in what format."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from codetray.editors.entries import EntryFormat, HttpFormat, StdioFormat
from codetray.editors.machine import Machine


class ConfigLocation(NamedTuple):
    """A possible location of a client's settings. The client reads `file` if `marker` exists."""

    file: Path
    marker: Path


@dataclass(frozen=True)
class Client:
    """An editor or agent that Codetray can connect."""

    id: str
    name: str
    locations: Callable[[Machine], list[ConfigLocation]]  # The first that exists is used, or else the last.
    container: str
    entry_format: EntryFormat
    next_step: str
    programs: tuple[str, ...] = ()
    bundles: tuple[str, ...] = ()  # These are its application bundles on macOS.
    inner_container: str | None = None  # This newer layout is used where the file already has it.
    format_by_folder: Mapping[str, EntryFormat] = field(default_factory=dict)

    def file(self, machine: Machine) -> Path:
        locations = self.locations(machine)
        return next(
            (location for location in locations if os.path.exists(location.marker)), locations[-1]
        ).file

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


def _in(folder: Path, name: str) -> ConfigLocation:
    return ConfigLocation(folder / name, marker=folder)


def _existing(file: Path) -> ConfigLocation:
    return ConfigLocation(file, marker=file)


def _claude_code(machine: Machine) -> list[ConfigLocation]:
    own_folder = machine.folder("CLAUDE_CONFIG_DIR", machine.home / ".claude")
    return [
        ConfigLocation(machine.folder("CLAUDE_CONFIG_DIR", machine.home) / ".claude.json", marker=own_folder)
    ]


def _claude_desktop(machine: Machine) -> list[ConfigLocation]:
    name = "claude_desktop_config.json"
    usual = _in(machine.app_config / "Claude", name)
    if machine.system != "win32":
        return [usual]
    # An MSIX install has a private copy of APPDATA, and sees the real one where that has no such file.
    package = machine.local_app_data / "Packages/Claude_pzs8sxrjxfjjc"
    private = package / "LocalCache/Roaming/Claude" / name
    return [_existing(private), _existing(usual.file), ConfigLocation(private, marker=package), usual]


def _cursor(machine: Machine) -> list[ConfigLocation]:
    return [_in(machine.home / ".cursor", "mcp.json")]


def _vscode(machine: Machine) -> list[ConfigLocation]:
    stable = machine.app_config / "Code"
    others = [machine.app_config / name for name in ("Code - Insiders", "Code - OSS", "VSCodium")]
    if machine.system == "linux":
        others.insert(0, machine.flatpak_config("com.visualstudio.code") / "Code")
    return [_in(folder, "User/mcp.json") for folder in (stable, *others, stable)]


def _windsurf(machine: Machine) -> list[ConfigLocation]:
    """Return Windsurf's possible settings files.

    It has been renamed Devin Desktop, and its file has moved more than once.
    """
    devin = (machine.app_config if machine.system == "win32" else machine.xdg_config) / "devin"
    codeium = machine.home / ".codeium"
    return [
        _existing(devin / "mcp_config.json"),
        _existing(codeium / "windsurf/mcp_config.json"),
        _existing(devin / "config.json"),
        _existing(codeium / "mcp_config.json"),
        _in(devin, "mcp_config.json"),
        _in(codeium / "windsurf", "mcp_config.json"),
    ]


def _codex(machine: Machine) -> list[ConfigLocation]:
    return [_in(machine.folder("CODEX_HOME", machine.home / ".codex"), "config.toml")]


def _gemini(machine: Machine) -> list[ConfigLocation]:
    return [_in(machine.folder("GEMINI_CLI_HOME", machine.home) / ".gemini", "settings.json")]


def _zed(machine: Machine) -> list[ConfigLocation]:
    if machine.system == "win32":
        return [_in(machine.app_config / "Zed", "settings.json")]
    if machine.system == "darwin":
        return [_in(machine.home / ".config/zed", "settings.json")]
    native, flatpak = machine.xdg_config, machine.flatpak_config("dev.zed.Zed")
    return [_in(folder / "zed", "settings.json") for folder in (native, flatpak, native)]


def _opencode(machine: Machine) -> list[ConfigLocation]:
    folder = machine.xdg_config / "opencode"
    return [_existing(folder / "opencode.jsonc"), _in(folder, "opencode.json")]


_TABLE = (
    Client(
        "claude-code",
        "Claude Code",
        _claude_code,
        "mcpServers",
        HttpFormat({"type": "http"}),
        "Start a new Claude Code session to use it.",
        programs=("claude",),
    ),
    Client(
        "claude-desktop",
        "Claude Desktop",
        _claude_desktop,
        "mcpServers",
        StdioFormat(),
        "Quit Claude Desktop and open it again to use it.",
        programs=("claude-desktop",),
        bundles=("Claude.app",),
    ),
    Client(
        "cursor",
        "Cursor",
        _cursor,
        "mcpServers",
        HttpFormat(),
        "Restart Cursor if its MCP settings do not show codetray.",
        programs=("cursor", "cursor-agent"),
        bundles=("Cursor.app",),
    ),
    Client(
        "vscode",
        "VS Code",
        _vscode,
        "servers",
        HttpFormat({"type": "http"}),
        "When VS Code asks whether to trust codetray, say yes.",
        programs=("code", "code-insiders", "codium"),
        bundles=("Visual Studio Code.app",),
    ),
    Client(
        "windsurf",
        "Windsurf",
        _windsurf,
        "mcpServers",
        HttpFormat(url_key="serverUrl"),
        "Refresh its MCP servers, or restart it, to use it.",
        programs=("windsurf", "devin"),
        bundles=("Windsurf.app", "Devin.app"),
        format_by_folder={"devin": HttpFormat()},
    ),
    Client(
        "codex",
        "Codex",
        _codex,
        "mcp_servers",
        HttpFormat(headers_key="http_headers"),
        "Start a new Codex session to use it.",
        programs=("codex",),
        bundles=("Codex.app",),
    ),
    Client(
        "gemini",
        "Gemini CLI",
        _gemini,
        "mcpServers",
        HttpFormat({"type": "http"}),
        "Start Gemini CLI again, in a folder that it trusts, to use it.",
        programs=("gemini",),
    ),
    Client(
        "zed",
        "Zed",
        _zed,
        "context_servers",
        HttpFormat(),
        "Restart Zed if its agent settings do not show codetray.",
        programs=("zed", "zeditor"),
        bundles=("Zed.app",),
    ),
    Client(
        "opencode",
        "OpenCode",
        _opencode,
        "mcp",
        HttpFormat({"type": "remote", "oauth": False}),
        "Start OpenCode again to use it.",
        programs=("opencode",),
        bundles=("OpenCode.app",),
        inner_container="servers",
    ),
)

BY_ID = {client.id: client for client in _TABLE}
