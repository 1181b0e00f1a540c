"""The extras that a client can be given: where its guide and its hook go, and in what format."""

import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from codetray.contract.editors import Extra
from codetray.contract.hooks import EDIT_TOOLS, HOOK_COMMAND, HOOK_SECONDS
from codetray.editors.clients import BY_ID
from codetray.editors.entries import NAME, ConnectionInfo
from codetray.editors.guide import GUIDE
from codetray.editors.hook_list import ListedHook
from codetray.editors.locations import claude_home, cline_home, codex_home, copilot_home, gemini_home
from codetray.editors.machine import Machine
from codetray.editors.own_file import OwnFile
from codetray.system.home import VARIABLE
from codetray.system.shell import command_line

ExtraContent = ListedHook | OwnFile

# Each of these folders has the client's `skills` folder in it.
_SKILL_HOMES: dict[str, Callable[[Machine], Path]] = {
    "claude-code": claude_home,
    "cursor": lambda machine: machine.home / ".cursor",
    "vscode": lambda machine: machine.home / ".copilot",
    "windsurf": lambda machine: machine.home / ".codeium/windsurf",
    "codex": lambda machine: machine.home / ".agents",
    "gemini": gemini_home,
    "zed": lambda machine: machine.home / ".agents",
    "opencode": lambda machine: machine.xdg_config / "opencode",
    "antigravity": lambda machine: BY_ID["antigravity"].file(machine).parent,
    "copilot-cli": copilot_home,
    "cline": cline_home,
    "roo": lambda machine: machine.home / ".roo",
    "kilo": lambda machine: machine.xdg_config / "kilo",
    "junie": lambda machine: machine.home / ".junie",
}
_WITH_HOOKS = (*EDIT_TOOLS, "vscode")

_PLUGIN = """\
// Written by `codetray connect --hook`. After an edit, it tells the agent what the edit broke.
import { execFile } from "node:child_process"

const [program, ...args] = %(command)s
const editTools = %(tools)s

export const Codetray = async ({ directory }) => ({
  "tool.execute.after": async (call, result) => {
    if (!editTools.includes(call.tool)) return
    const edit = { session_id: call.sessionID, cwd: directory, tool_name: call.tool, tool_input: call.args }
    const findings = await new Promise((resolve) => {
      const options = { timeout: %(milliseconds)d, windowsHide: true }
      const { stdin } = execFile(program, args, options, (error, stdout) => resolve(error ? "" : stdout))
      stdin.on("error", () => {}).end(JSON.stringify(edit))
    }).catch(() => "")
    if (findings) result.output += `\\n\\n${findings}`
  },
})
"""


def extras_of(client: str) -> tuple[Extra, ...]:
    """Return the extras that a client can be given."""
    takers: dict[Extra, Collection[str]] = {"guide": _SKILL_HOMES, "hook": _WITH_HOOKS}
    return tuple(extra for extra, clients in takers.items() if client in clients)


def content_of(extra: Extra, client: str, machine: Machine, connection: ConnectionInfo) -> ExtraContent:
    if extra == "guide":
        return OwnFile(_SKILL_HOMES[client](machine) / "skills" / NAME / "SKILL.md", GUIDE)
    if client == "vscode":
        return _copilot_hook(machine.home / ".copilot", machine, connection)
    if client == "copilot-cli":
        return _copilot_hook(copilot_home(machine), machine, connection)
    words = _hook_words(client, connection)
    if client in ("opencode", "kilo"):
        return _plugin(client, words, machine)
    return _listed_hook(client, command_line(words, machine.system), machine)


def _hook_words(client: str, connection: ConnectionInfo) -> list[str]:
    """Return the hook's command. The home is an option, as no way to set a variable suits every shell."""
    home = connection.environment.get(VARIABLE)
    return [*connection.program, HOOK_COMMAND, *(("--home", home) if home else ()), client]


def _matcher(client: str) -> str:
    return "|".join(EDIT_TOOLS[client])


def _listed_hook(client: str, command: str, machine: Machine) -> ListedHook:
    def group(**options: object) -> dict[str, Any]:
        handler = {"type": "command", "command": command, "timeout": HOOK_SECONDS} | options
        return {"matcher": _matcher(client), "hooks": [handler]}

    if client == "claude-code":
        # On Windows it would otherwise choose between Git Bash and PowerShell, which quote differently.
        item = group(shell="powershell") if command.startswith("&") else group()
        return ListedHook(claude_home(machine) / "settings.json", "PostToolUse", item, command)
    if client == "codex":
        return ListedHook(codex_home(machine) / "hooks.json", "PostToolUse", group(), command)
    if client == "gemini":
        item = group(name=NAME, timeout=HOOK_SECONDS * 1000)
        return ListedHook(gemini_home(machine) / "settings.json", "AfterTool", item, command)
    item = {"command": command, "matcher": _matcher(client), "timeout": HOOK_SECONDS}
    return ListedHook(machine.home / ".cursor/hooks.json", "postToolUse", item, command, {"version": 1})


def _copilot_hook(folder: Path, machine: Machine, connection: ConnectionInfo) -> ListedHook:
    """Return the hook that VS Code and Copilot CLI share, since each would run the other's as well."""
    command = command_line(_hook_words("copilot-cli", connection), machine.system)
    shell = "powershell" if machine.system == "win32" else "bash"
    item = {"type": "command", "matcher": _matcher("copilot-cli"), shell: command, "timeoutSec": HOOK_SECONDS}
    return ListedHook(folder / f"hooks/{NAME}.json", "postToolUse", item, command, {"version": 1})


def _plugin(client: str, words: list[str], machine: Machine) -> OwnFile:
    values = {"command": json.dumps(words), "tools": json.dumps(EDIT_TOOLS[client])}
    text = _PLUGIN % {**values, "milliseconds": HOOK_SECONDS * 1000}
    return OwnFile(machine.xdg_config / client / f"plugins/{NAME}.js", text)
