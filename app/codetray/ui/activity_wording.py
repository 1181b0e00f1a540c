"""What agents did, as sentences."""

import re
from typing import NamedTuple

from codetray.contract.activity import ToolCall
from codetray.contract.editors import CLIENT_NAMES
from codetray.contract.errors import Code
from codetray.contract.phrases import listed
from codetray.ui.kit.text import ago, short_name


class KnownAgent(NamedTuple):
    """An editor's id and name."""

    client: str
    name: str


# These patterns match what each editor calls itself when it connects.
# An editor that is built on another may name both, as `cursor-vscode` does, so it comes first.
_INTRODUCTIONS = {
    "claude-code": "claude.code",
    "claude-desktop": "claude.(ai|desktop)",
    "cursor": "cursor",
    "windsurf": "windsurf",
    "codex": "codex",
    "gemini": "gemini",
    "zed": "zed",
    "opencode": "opencode",
    "antigravity": "antigravity",
    "copilot-cli": "copilot.(cli|developer)",
    "roo": "roo",
    "kilo": "kilo(code)?",
    "cline": "cline",
    "lm-studio": "lm.?studio",
    "junie": "junie",
    "vscode": "visual.studio.code|vscode",
}
# Each tool has a verb, its past tense, and the rest of the sentence.
_DEEDS = {
    "search_code": ("search", "searched", "{code}"),
    "find_symbols": ("look up", "looked up", "definitions in {code}"),
    "find_usages": ("trace", "traced", "how a name is used in {code}"),
    "read_symbol": ("read", "read", "a definition in {code}"),
    "get_overview": ("get", "got", "an overview of {code}"),
    "review_changes": ("review", "reviewed", "changes in {code}"),
    "check_rules": ("check", "checked", "the rules of {code}"),
    "read_view": ("read", "read", "about the design of {code}"),
    "list_repositories": ("list", "listed", "your repositories"),
    "set_working_directory": ("say", "said", "where it is working"),
    "start_indexing_background": ("start", "started", "indexing {code}"),
    "get_job_status": ("check", "checked", "on a job"),
    "list_background_jobs": ("list", "listed", "the jobs"),
    "cancel_job": ("cancel", "cancelled", "a job"),
    "ls": ("list", "listed", "files in {code}"),
    "read_file": ("read", "read", "a file in {code}"),
    "git": ("look", "looked", "at the history of {code}"),
    "make": ("run", "ran", "a build in {code}"),
    "env": ("list", "listed", "your build tools"),
}
_MOST_NAMED = 2


def agent_of(call: ToolCall) -> KnownAgent:
    """Return who made a call. One that is not known has no id, and goes by what it calls itself."""
    for client, introduction in _INTRODUCTIONS.items():
        if re.search(rf"(?i)(?<![a-z])({introduction})(?![a-z])", call.client):
            return KnownAgent(client, CLIENT_NAMES[client])
    return KnownAgent("", short_name(call.client))


def is_refused_build(call: ToolCall) -> bool:
    return call.tool == "make" and call.error_code == Code.NOT_ALLOWED


def sentence(call: ToolCall) -> str:
    """Return a sentence such as "Claude Code searched cobra 2 minutes ago"."""
    verb, past, rest = _DEEDS.get(call.tool, ("ask", "asked", "about {code}"))
    if call.error:
        past = f"{'asked to' if is_refused_build(call) else 'could not'} {verb}"
    code = listed([*map(short_name, call.repos)]) if 0 < len(call.repos) <= _MOST_NAMED else "your code"
    return f"{agent_of(call).name} {past} {rest.format(code=code)} {ago(call.at)}"


def first_prompt(repository: str | None) -> str:
    """Return a request that makes an editor's agent call Codetray."""
    code = f"my repository “{repository}”" if repository else "my code"
    return f"Use Codetray to get an overview of {code}. Then tell me in plain words what it does."
