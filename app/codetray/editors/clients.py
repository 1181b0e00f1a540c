"""The clients that Codetray can connect: where each keeps its servers, and how it spells one."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from codetray.editors.entries import Http, Shape, Stdio
from codetray.editors.machine import Machine


class Place(NamedTuple):
    """The client reads `file` if `sign` exists."""

    file: Path
    sign: Path


@dataclass(frozen=True)
class Client:
    id: str
    name: str
    places: Callable[[Machine], list[Place]]  # Best first. The last serves when there is no sign of any.
    container: str
    shape: Shape
    next_step: str
    programs: tuple[str, ...] = ()
    bundles: tuple[str, ...] = ()  # On macOS.
    inner_container: str | None = None  # A newer layout, used where the file already has it.
    shape_by_folder: Mapping[str, Shape] = field(default_factory=dict)

    def file(self, machine: Machine) -> Path:
        places = self.places(machine)
        return next((place for place in places if os.path.exists(place.sign)), places[-1]).file

    def shape_in(self, file: Path) -> Shape:
        return self.shape_by_folder.get(file.parent.name, self.shape)

    def is_installed(self, machine: Machine, our_own: Collection[Path] = ()) -> bool:
        """Files and folders that Codetray made itself prove nothing."""
        signs = [path for place in self.places(machine) for path in place if path not in our_own]
        if machine.system == "darwin":
            signs += [path for bundle in self.bundles for path in machine.applications(bundle)]
        return any(map(os.path.exists, signs)) or any(map(machine.program, self.programs))


def _in(folder: Path, name: str) -> Place:
    return Place(folder / name, sign=folder)


def _existing(file: Path) -> Place:
    return Place(file, sign=file)


def _claude_code(machine: Machine) -> list[Place]:
    own_folder = machine.folder("CLAUDE_CONFIG_DIR", machine.home / ".claude")
    return [Place(machine.folder("CLAUDE_CONFIG_DIR", machine.home) / ".claude.json", sign=own_folder)]


def _claude_desktop(machine: Machine) -> list[Place]:
    name = "claude_desktop_config.json"
    usual = _in(machine.app_config / "Claude", name)
    if machine.system != "win32":
        return [usual]
    # An MSIX install has a private copy of APPDATA, and sees the real one where that has no such file.
    package = machine.local_app_data / "Packages/Claude_pzs8sxrjxfjjc"
    private = package / "LocalCache/Roaming/Claude" / name
    return [_existing(private), _existing(usual.file), Place(private, sign=package), usual]


def _cursor(machine: Machine) -> list[Place]:
    return [_in(machine.home / ".cursor", "mcp.json")]


def _vscode(machine: Machine) -> list[Place]:
    stable = machine.app_config / "Code"
    others = [machine.app_config / name for name in ("Code - Insiders", "Code - OSS", "VSCodium")]
    if machine.system == "linux":
        others.insert(0, machine.flatpak_config("com.visualstudio.code") / "Code")
    return [_in(folder, "User/mcp.json") for folder in (stable, *others, stable)]


def _windsurf(machine: Machine) -> list[Place]:
    """It has been renamed Devin Desktop, and its file has moved more than once."""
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


def _codex(machine: Machine) -> list[Place]:
    return [_in(machine.folder("CODEX_HOME", machine.home / ".codex"), "config.toml")]


def _gemini(machine: Machine) -> list[Place]:
    return [_in(machine.folder("GEMINI_CLI_HOME", machine.home) / ".gemini", "settings.json")]


def _zed(machine: Machine) -> list[Place]:
    if machine.system == "win32":
        return [_in(machine.app_config / "Zed", "settings.json")]
    if machine.system == "darwin":
        return [_in(machine.home / ".config/zed", "settings.json")]
    native, flatpak = machine.xdg_config, machine.flatpak_config("dev.zed.Zed")
    return [_in(folder / "zed", "settings.json") for folder in (native, flatpak, native)]


def _opencode(machine: Machine) -> list[Place]:
    folder = machine.xdg_config / "opencode"
    return [_existing(folder / "opencode.jsonc"), _in(folder, "opencode.json")]


_TABLE = (
    Client(
        "claude-code",
        "Claude Code",
        _claude_code,
        "mcpServers",
        Http({"type": "http"}),
        "Start a new Claude Code session to use it.",
        programs=("claude",),
    ),
    Client(
        "claude-desktop",
        "Claude Desktop",
        _claude_desktop,
        "mcpServers",
        Stdio(),
        "Quit Claude Desktop and open it again to use it.",
        programs=("claude-desktop",),
        bundles=("Claude.app",),
    ),
    Client(
        "cursor",
        "Cursor",
        _cursor,
        "mcpServers",
        Http(),
        "Restart Cursor if its MCP settings do not show codetray.",
        programs=("cursor", "cursor-agent"),
        bundles=("Cursor.app",),
    ),
    Client(
        "vscode",
        "VS Code",
        _vscode,
        "servers",
        Http({"type": "http"}),
        "When VS Code asks whether to trust codetray, say yes.",
        programs=("code", "code-insiders", "codium"),
        bundles=("Visual Studio Code.app",),
    ),
    Client(
        "windsurf",
        "Windsurf",
        _windsurf,
        "mcpServers",
        Http(url_key="serverUrl"),
        "Refresh its MCP servers, or restart it, to use it.",
        programs=("windsurf", "devin"),
        bundles=("Windsurf.app", "Devin.app"),
        shape_by_folder={"devin": Http()},
    ),
    Client(
        "codex",
        "Codex",
        _codex,
        "mcp_servers",
        Http(headers_key="http_headers"),
        "Start a new Codex session to use it.",
        programs=("codex",),
        bundles=("Codex.app",),
    ),
    Client(
        "gemini",
        "Gemini CLI",
        _gemini,
        "mcpServers",
        Http({"type": "http"}),
        "Start Gemini CLI again, in a folder that it trusts, to use it.",
        programs=("gemini",),
    ),
    Client(
        "zed",
        "Zed",
        _zed,
        "context_servers",
        Http(),
        "Restart Zed if its agent settings do not show codetray.",
        programs=("zed", "zeditor"),
        bundles=("Zed.app",),
    ),
    Client(
        "opencode",
        "OpenCode",
        _opencode,
        "mcp",
        Http({"type": "remote", "oauth": False}),
        "Start OpenCode again to use it.",
        programs=("opencode",),
        bundles=("OpenCode.app",),
        inner_container="servers",
    ),
)

BY_ID = {client.id: client for client in _TABLE}
