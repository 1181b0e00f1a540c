"""Guides and hooks go where each client reads them, and come out again without a trace."""

import json
import re
import shlex
from dataclasses import replace
from itertools import permutations

import pytest

from codetray.contract.editors import CLIENTS
from codetray.contract.errors import CodetrayError
from codetray.editors import extras
from codetray.editors.connections import Editors
from codetray.editors.guide import GUIDE
from codetray.editors.machine import Machine
from codetray.mcp.tools.table import TOOLS
from codetray.system.shell import command_line
from tests.editors.user import FIRST, SECOND, as_kept, edit, identity, tree
from tests.support.repos import write
from tests.support.systems import WINDOWS

BOTH = ("guide", "hook")
SKILLS = {
    "claude-code": ".claude",
    "cursor": ".cursor",
    "vscode": ".copilot",
    "windsurf": ".codeium/windsurf",
    "codex": ".agents",
    "gemini": ".gemini",
    "zed": ".agents",
    "opencode": ".config/opencode",
    "antigravity": ".gemini/config",
    "copilot-cli": ".copilot",
    "cline": ".cline",
    "roo": ".roo",
    "kilo": ".config/kilo",
    "junie": ".junie",
}
HOOKS = {
    "claude-code": ".claude/settings.json",
    "cursor": ".cursor/hooks.json",
    "vscode": ".copilot/hooks/codetray.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "opencode": ".config/opencode/plugins/codetray.js",
    "copilot-cli": ".copilot/hooks/codetray.json",
    "kilo": ".config/kilo/plugins/codetray.js",
}
CLAUDE = HOOKS["claude-code"]
CLAUDE_GUIDE = ".claude/skills/codetray/SKILL.md"
MINE = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "./mine.sh"}]}'
LAYOUTS = [
    "",
    "{ }",
    "// only a comment",
    '{"hooks":{"EVENT":[ ]}}',
    '{\r\n\t"theme": "dark",\r\n\t"hooks": {\r\n\t}\r\n}\r\n',
    '\ufeff{"hooks": {"Stop": [], "EVENT": [MINE]}}',
    '{\n  "hooks": {\n    "EVENT": [\n      MINE, // mine\n    ],\n  },\n}\n',
]


def available(client):
    return ("guide",) * (client in SKILLS) + ("hook",) * (client in HOOKS)


def hooks_in(user, client):
    return json.loads((user.home / HOOKS[client]).read_text())["hooks"]


@pytest.mark.parametrize("client", CLIENTS)
def test_extras_are_added_once_are_kept_and_leave_nothing_behind(user, client):
    wanted = available(client)
    assert user.editor(client).available_extras == wanted
    user.connect(client)
    assert user.editor(client).extras == ()

    user.connect(client, extras=wanted)
    files = {path: identity(path) for path in user.home.rglob("*")}
    user.connect(client, extras=wanted)
    user.connect(client)
    assert {path: identity(path) for path in user.home.rglob("*")} == files
    assert not any(one.found for one in user.editors.list(FIRST).editors)

    assert user.editors.update(SECOND) == []
    assert user.editor(client, SECOND).extras == wanted
    if "guide" in wanted:
        assert (user.home / SKILLS[client] / "skills/codetray/SKILL.md").read_text() == GUIDE
    if "hook" in wanted:
        text = (user.home / HOOKS[client]).read_text()
        assert (text.count("/new/ct"), text.count("/opt/codetray")) == (1, 0)

    assert user.disconnect(client).editor.extras == ()
    assert list(user.home.iterdir()) == []


def test_each_client_gets_its_own_spelling_of_the_hook(user):
    for client in HOOKS:
        user.connect(client, extras=["hook"])

    def grouped(matcher, client, **more):
        handler = {"type": "command", "command": f"/opt/codetray/codetray hook {client}", "timeout": 15}
        return [{"matcher": matcher, "hooks": [handler | more]}]

    assert hooks_in(user, "claude-code") == {"PostToolUse": grouped("Edit|Write|MultiEdit", "claude-code")}
    assert hooks_in(user, "codex") == {"PostToolUse": grouped("apply_patch", "codex")}
    assert hooks_in(user, "gemini") == {
        "AfterTool": grouped("replace|write_file", "gemini", name="codetray", timeout=15000)
    }
    cursor = {"command": "/opt/codetray/codetray hook cursor", "matcher": "Write|Delete", "timeout": 15}
    assert json.loads((user.home / HOOKS["cursor"]).read_text()) == {
        "version": 1,
        "hooks": {"postToolUse": [cursor]},
    }
    (shared,) = hooks_in(user, "vscode")["postToolUse"]
    assert shared["powershell" if WINDOWS else "bash"] == "/opt/codetray/codetray hook copilot-cli"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("client", "event"), [("claude-code", "PostToolUse"), ("gemini", "AfterTool"), ("cursor", "postToolUse")]
)
def test_a_file_comes_back_byte_for_byte_after_a_new_token_and_command(user, client, event, layout):
    file = user.home / HOOKS[client]
    file.parent.mkdir()
    file.write_bytes(layout.replace("EVENT", event).replace("MINE", MINE).encode())
    before = tree(user.home)
    user.connect(client, extras=BOTH)
    assert user.editors.update(SECOND) == []
    assert user.editor(client, SECOND).extras == BOTH
    assert file.read_text().count("mine.sh") == layout.count("MINE")
    user.disconnect(client)
    assert tree(user.home) == before


@pytest.mark.parametrize("layout", [LAYOUTS[-2], LAYOUTS[-1], '{\n  "theme": "dark"\n}\n'])
@pytest.mark.parametrize(("client", "event"), [("claude-code", "PostToolUse"), ("gemini", "AfterTool")])
def test_later_edits_to_the_file_stay(user, client, event, layout):
    text = layout.replace("EVENT", event).replace("MINE", MINE)
    file = write(user.home, {HOOKS[client]: text}) / HOOKS[client]
    user.connect(client, extras=["hook"])
    edit(file, "{", '{"later": 1,')
    user.disconnect(client)
    assert file.read_text("utf-8") == text.replace("{", '{"later": 1,', 1)


def test_what_the_user_puts_in_or_beside_the_hook_stays(user):
    user.connect("claude-code", extras=["hook"])
    file = user.home / CLAUDE
    edit(file, '"timeout": 15', '"timeout": 60}, {"command": "./format.sh"')
    edit(file, "/opt/codetray/codetray", "nice /opt/codetray/codetray")
    user.connect("claude-code", SECOND, extras=["hook"])
    (group,) = hooks_in(user, "claude-code")["PostToolUse"]
    assert group["hooks"][0] == {"type": "command", "command": "nice /new/ct hook claude-code", "timeout": 60}

    user.disconnect("claude-code")
    assert hooks_in(user, "claude-code") == {"PostToolUse": [group | {"hooks": [{"command": "./format.sh"}]}]}


def test_the_version_stays_for_hooks_that_the_user_added(user):
    user.connect("cursor", extras=["hook"])
    file = user.home / HOOKS["cursor"]
    edit(file, '"postToolUse"', '"stop": [{"command": "x"}], "postToolUse"')
    user.disconnect("cursor")
    assert json.loads(file.read_text()) == {"version": 1, "hooks": {"stop": [{"command": "x"}]}}


def test_an_extra_that_the_user_removed_comes_back_only_when_asked_for(user):
    user.connect("claude-code", extras=BOTH)
    (user.home / CLAUDE).write_text("{}")
    (user.home / CLAUDE_GUIDE).unlink()
    user.editors.update(SECOND)
    user.connect("claude-code")
    assert user.editor("claude-code").extras == ()
    user.connect("claude-code", extras=BOTH)
    assert user.editor("claude-code").extras == BOTH


def test_a_file_that_the_user_deleted_is_codetrays_own_when_it_is_made_again(user):
    file = write(user.home, {CLAUDE: '{"hooks": {}}'}) / CLAUDE
    user.connect("claude-code", extras=["hook"])
    file.unlink()
    user.connect("claude-code", extras=["hook"])
    user.disconnect("claude-code")
    assert not file.exists()


def test_a_guide_follows_a_new_version_until_the_user_edits_it(user, monkeypatch):
    file = user.home / CLAUDE_GUIDE
    user.connect("claude-code", extras=["guide"])
    monkeypatch.setattr(extras, "GUIDE", "The next version's guide.")
    user.editors.update(FIRST)
    assert file.read_text() == "The next version's guide."

    file.write_text("My own words.")
    user.connect("claude-code", extras=["guide"])
    assert f"The guide stays in {file}" in user.disconnect("claude-code").message
    assert file.read_text() == "My own words."


@pytest.mark.parametrize("order", list(permutations(["vscode", "copilot-cli", "roo"])))
def test_what_clients_share_goes_with_the_last_of_them(user, order):
    for client in ("vscode", "copilot-cli", "roo"):
        user.connect(client, extras=available(client))
    for gone, client in enumerate(order, 1):
        user.disconnect(client)
        assert all(user.editor(other).extras == available(other) for other in order[gone:])
    assert list(user.home.iterdir()) == []


def test_two_homes_keep_their_own_hooks(user, tmp_path):
    other = Editors(user.codetray.at(tmp_path / "other"))
    other.connect("claude-code", replace(FIRST, environment={"CODETRAY_HOME": "/other home"}), ["hook"])
    user.connect("claude-code", extras=["hook"])
    user.disconnect("claude-code")
    (group,) = hooks_in(user, "claude-code")["PostToolUse"]
    assert (
        group["hooks"][0]["command"]
        == "& " * WINDOWS + "/opt/codetray/codetray hook --home '/other home' claude-code"
    )


def test_extras_are_found_again_in_another_environment(user, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(user.home / "moved"))
    user.connect("claude-code", extras=BOTH)
    assert (user.home / "moved/settings.json").exists()
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    user.disconnect("claude-code")
    assert list(user.home.iterdir()) == []


@pytest.mark.parametrize(
    ("client", "files", "complaint"),
    [
        ("zed", {}, "no hook for Zed"),
        ("lm-studio", {}, "no guide for LM Studio"),
        ("claude-code", {CLAUDE: '{\n"a": 1\n"b": 2}'}, "settings.json, line 3: not valid JSON"),
        ("claude-code", {CLAUDE: "[]"}, "line 1: the file should hold an object"),
        ("claude-code", {CLAUDE: '{\n"hooks": null}'}, 'line 2: "hooks" should hold an object'),
        (
            "claude-code",
            {CLAUDE: '{"hooks": {\n\n"PostToolUse": {}}}'},
            'line 3: "PostToolUse" should hold a list',
        ),
        ("claude-code", {CLAUDE_GUIDE: "Mine."}, "SKILL.md: a file that Codetray did not write"),
        ("claude-code", {".claude/skills": ""}, "not a directory"),
        ("claude-code", {".claude.json": "{"}, "not valid JSON"),
    ],
)
def test_nothing_is_written_unless_all_of_it_can_be(user, client, files, complaint):
    before = tree(write(user.home, files))
    with pytest.raises(CodetrayError, match=re.escape(complaint)):
        user.connect(client, extras=BOTH)
    assert tree(user.home) == before


def test_a_hook_file_that_breaks_later_is_reported_and_can_be_undone_once_mended(user):
    user.connect("codex", extras=["hook"])
    file = user.home / HOOKS["codex"]
    edit(file, "{", "{{")
    assert str(file) in user.editors.update(SECOND)[0]
    assert user.editor("codex", SECOND).state == "connected"
    with pytest.raises(CodetrayError, match="json, line 1"):
        user.disconnect("codex")
    edit(file, "{{", "{")
    user.disconnect("codex")
    assert list(user.home.iterdir()) == []


def test_a_record_from_before_there_were_extras_still_restores_its_file(user):
    file = user.write("gemini", '{"mcpServers": {"codetray": {"url": "http://127.0.0.1:1/mcp"}}}')
    record = {"client": "gemini", "file": str(file), "mode": 0o644, "missing_folders": []}
    record |= {"had_container": False, "users_entry": None, "address": "http://127.0.0.1:1/mcp"}
    write(user.codetray.config, {"editors.json": json.dumps([record | {"signatures": [], "undo": None}])})
    user.connect("gemini", extras=BOTH)
    user.disconnect("gemini")
    assert tree(user.home) == {".gemini": False, ".gemini/settings.json": (b"{}", as_kept(0o644))}


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (r"C:\Apps\codetray.exe", "C:/Apps/codetray.exe hook"),
        (r"C:\Program Files\codetray.exe", r"& 'C:\Program Files\codetray.exe' hook"),
        (r"C:\O'Neil’s $x\codetray.exe", r"& 'C:\O''Neil’’s $x\codetray.exe' hook"),
    ],
)
def test_a_command_is_quoted_for_the_shell_of_its_system(program, expected):
    assert command_line([program, "hook"], "win32") == expected
    assert shlex.split(command_line([program, "hook"], "linux")) == [program, "hook"]


def test_on_windows_a_client_with_a_choice_of_shells_is_told_to_use_powershell(user):
    editors = Editors(user.codetray, Machine("win32", user.home, {}))
    for client in ("claude-code", "copilot-cli"):
        editors.connect(client, replace(FIRST, command=(r"C:\My Apps\codetray.exe", "stdio")), ["hook"])
    assert hooks_in(user, "claude-code")["PostToolUse"][0]["hooks"][0]["shell"] == "powershell"
    assert hooks_in(user, "copilot-cli")["postToolUse"][0]["powershell"].startswith(r"& 'C:\My Apps")


def test_the_guide_is_a_valid_skill_and_names_only_tools_that_exist():
    _, head, body = GUIDE.split("---\n", 2)
    fields = dict(line.split(": ") for line in head.splitlines())  # A second colon would not be plain YAML.
    assert fields["name"] == "codetray"
    assert len(fields["description"]) <= 1024
    named = set(re.findall(r"`([a-z]+(?:_[a-z]+)+)`", body))
    assert {"get_overview", "review_changes"} <= named <= {tool.name for tool in TOOLS}
