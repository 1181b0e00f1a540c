"""`codetray hook`, given what each client sends, with a real host behind it."""

import json
import shutil
import subprocess
from collections import Counter
from contextlib import suppress

import psutil
import pytest

from codetray.cli.hook.findings import ReviewFindings
from codetray.contract.errors import CodetrayError
from codetray.contract.repos import Freshness, IndexState
from codetray.contract.review import BrokenReference, Review, ReviewChanges
from codetray.contract.rules import ROOT_FILE
from codetray.contract.symbols import FindSymbols
from codetray.remote.client import Remote
from codetray.system.home import Home
from tests.support.repos import git, git_repo, write
from tests.support.waiting import eventually

PRICES = "def price():\n    return 1\n\n\ndef tax():\n    return 2\n"
FILES = {
    ROOT_FILE: '[[python.function.where]]\nid = "no-temp"\nexpr = "name !~ ^temp_"\n',
    "shop/prices.py": PRICES,
    "shop/cart.py": "from shop.prices import price, tax\n\nprint(price())\nprint(tax())\n",
}
RENAMED = {"shop/prices.py": PRICES.replace("price", "cost")}


def index(app, folder):
    app.agent().index(folder)
    return folder


@pytest.fixture
def repo(shared_app, make_repo):
    return index(shared_app, make_repo(FILES, "Zoë's shop"))


@pytest.fixture(scope="module")
def broken_repo(shared_app, tmp_path_factory):
    return write(index(shared_app, git_repo(tmp_path_factory.mktemp("broken") / "my shop", FILES)), RENAMED)


def hook(app, client, event):
    finished = app.run("hook", client, answer=event if isinstance(event, str) else json.dumps(event))
    assert finished.returncode == 0
    return finished.stdout


def claude_edit(folder, path="shop/prices.py", **more):
    event = {"session_id": "one", "cwd": "/", "hook_event_name": "PostToolUse", "tool_name": "Edit"}
    return event | {"tool_input": {"file_path": str(folder / path)}} | more


def after(app, folder, files, **more):
    """Make an edit as Claude Code does, and return what its agent is told."""
    write(folder, files)
    with suppress(CodetrayError):  # On a busy machine the index may take longer than the hook waits.
        eventually(
            lambda: not Remote(Home.at(app.home)).query(FindSymbols(name="price", repo=str(folder))).notices
        )
    output = hook(app, "claude-code", claude_edit(folder, next(iter(files)), **more))
    return output and json.loads(output)["hookSpecificOutput"]["additionalContext"]


def test_an_agent_hears_of_each_problem_once(shared_app, repo):
    assert after(shared_app, repo, {"shop/prices.py": PRICES.replace("1", "3")}) == ""
    told = after(shared_app, repo, RENAMED)
    assert "shop/cart.py:1 and 3" in told
    assert "cost" in told

    assert after(shared_app, repo, {"shop/cart.py": "\n\n" + FILES["shop/cart.py"]}) == ""
    told = after(shared_app, repo, {"elsewhere/new.py": "def temp_x():\n    pass\n"})
    assert "no-temp" in told
    assert "elsewhere/new.py:1" in told
    assert "cart.py" not in told
    assert "Still open from earlier edits: 2." in told


def test_a_problem_is_news_again_to_another_agent_and_after_it_was_mended(shared_app, repo):
    told = after(shared_app, repo, RENAMED)
    assert "cart.py" in told
    assert after(shared_app, repo, RENAMED, session_id="two") == told
    assert after(shared_app, repo, RENAMED, agent_id="a subagent") == told
    assert after(shared_app, repo, {"shop/prices.py": PRICES}) == ""
    assert after(shared_app, repo, RENAMED) == told


def test_an_edit_in_a_worktree_is_checked_there(shared_app, repo, tmp_path):
    git(repo, "worktree", "add", str(tmp_path / "tree"))
    assert "cart.py" in after(shared_app, tmp_path / "tree", RENAMED)
    assert after(shared_app, repo, {"shop/prices.py": PRICES}) == ""


def test_an_edit_to_an_ignored_file_is_no_gap(shared_app, repo):
    assert after(shared_app, repo, {"out/page.py": "", ".gitignore": "out/\n"}) == ""


def test_more_uses_than_a_review_lists_are_no_gap(shared_app, make_repo):
    callers = "".join(f"\n\ndef use_{number}():\n    return price()\n" for number in range(100))
    folder = index(shared_app, make_repo(FILES | {"uses.py": f"from shop.prices import price\n{callers}"}))
    assert after(shared_app, folder, {"shop/prices.py": PRICES.replace("1", "3")}) == ""
    assert Remote(Home.at(shared_app.home)).query(ReviewChanges(repo=str(folder))).notices


def test_a_file_that_was_deleted_with_its_folder_is_checked(shared_app, make_repo):
    folder = index(
        shared_app, make_repo({"lib/prices.py": PRICES, "main.py": "from lib.prices import tax\n"})
    )
    shutil.rmtree(folder / "lib")
    assert "main.py:1" in hook(shared_app, "claude-code", claude_edit(folder, "lib/prices.py"))


PATCH = "*** Begin Patch\n*** Update File: my shop/shop/prices.py\n@@\n-a\n+b\n*** End Patch\n"
FILE = "my shop/shop/prices.py"
NESTED = ("hookSpecificOutput", "additionalContext")


@pytest.mark.parametrize(
    ("client", "event", "keys"),
    [
        ("codex", {"session_id": "a", "tool_name": "apply_patch", "tool_input": {"command": PATCH}}, NESTED),
        ("gemini", {"session_id": "a", "tool_name": "replace", "tool_input": {"file_path": FILE}}, NESTED),
        (
            "cursor",
            {"conversation_id": "a", "tool_name": "Write", "tool_input": {"file_path": FILE}},
            ("additional_context",),
        ),
        (
            "copilot-cli",
            {"sessionId": "a", "toolName": "edit", "toolArgs": json.dumps({"path": FILE})},
            ("additionalContext",),
        ),
        (
            "copilot-cli",
            {"sessionId": "b", "toolName": "apply_patch", "toolArgs": PATCH},
            ("additionalContext",),
        ),
        (
            "copilot-cli",
            {
                "session_id": "in VS Code",
                "tool_name": "multi_replace_string_in_file",
                "tool_input": {"replacements": [{"filePath": FILE}]},
            },
            NESTED,
        ),
    ],
)
def test_each_client_is_understood_and_answered_in_its_own_way(shared_app, broken_repo, client, event, keys):
    above = str(broken_repo.parent)
    where = {"workspace_roots": [above]} if client == "cursor" else {"cwd": above}
    # PowerShell puts a byte order mark before what it pipes.
    answer = json.loads(hook(shared_app, client, "\ufeff" + json.dumps(event | where)))
    for key in keys:
        answer = answer[key]
    assert "shop/cart.py:1 and 3" in answer


@pytest.mark.parametrize(
    "event",
    [
        "",
        "not JSON",
        "[]",
        '{"tool_name": "Edit", "cwd": 7}',
        '{"tool_name": "Edit", "tool_input": {"file_path": "/a\\u0000b"}}',
        '{"tool_name": "Edit", "tool_input": {"file_path": "/\\ud800"}}',
    ],
)
def test_odd_input_is_passed_over(shared_app, event):
    assert hook(shared_app, "claude-code", event) == ""


def test_a_tool_that_edits_nothing_and_a_wrong_command_line_are_passed_over(shared_app, broken_repo):
    assert hook(shared_app, "claude-code", claude_edit(broken_repo, tool_name="read_file")) == ""
    assert hook(shared_app, "emacs", claude_edit(broken_repo)) == ""


def test_a_folder_that_is_not_git_or_not_indexed_is_passed_over(shared_app, make_repo, tmp_path):
    assert after(shared_app, index(shared_app, write(tmp_path / "plain", FILES)), RENAMED) == ""
    shared_app.json("config", "auto_index", "on")
    try:
        unasked = write(make_repo(FILES, "unasked"), RENAMED)
        assert hook(shared_app, "claude-code", claude_edit(unasked)) == ""
    finally:
        shared_app.json("config", "auto_index", "off")
    assert "unasked" not in shared_app.run("repos").stdout


def test_with_no_host_nothing_is_said_or_started(app, make_repo):
    assert after(app, make_repo(FILES), RENAMED) == ""
    assert app.run("endpoint").returncode == 1


def test_a_check_that_fails_is_not_taken_for_clean_and_forgets_nothing(shared_app, repo):
    assert "cart.py" in after(shared_app, repo, RENAMED)
    head = repo / ".git/HEAD"
    branch = head.read_text()
    head.write_text("garbage")
    assert "could not check" in hook(shared_app, "claude-code", claude_edit(repo))
    head.write_text(branch)
    assert "cart.py" not in after(shared_app, repo, RENAMED)


def test_a_host_that_does_not_answer_holds_no_edit_up_for_long(shared_app, broken_repo):
    (host := psutil.Process(shared_app.process.pid)).suspend()
    try:
        assert "could not check" in hook(shared_app, "claude-code", claude_edit(broken_repo))
    finally:
        host.resume()


def test_a_gap_is_told_once_however_its_figures_change():
    def indexing(percent):
        notices = (f"The index is {percent}% done.",)
        return ReviewFindings.of(Review((), (), index=IndexState(Freshness.PARTIAL), notices=notices))

    assert "The index is 5% done." in indexing(5).news("shop", Counter())
    told = indexing(5).remembered(Counter())
    assert indexing(60).news("shop", told) == ""
    assert "Too slow." in ReviewFindings.failed("Too slow.").news("shop", told)
    assert ReviewFindings.of(Review((), ())).remembered(told) == Counter()


def test_many_problems_are_cut_and_counted():
    broken = tuple(BrokenReference(f"{file}.py", line, "gone") for file in range(40) for line in range(1, 31))
    text = ReviewFindings.of(Review(broken, ())).news("shop", Counter())
    assert "0.py:1, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 20 more" in text
    assert "lists 840 more" in text
    assert len(text) < 1000


def test_the_command_in_the_settings_reaches_this_host_through_a_shell(app, make_repo, tmp_path):
    app.json("connect", "claude-code", "--hook", CLAUDE_CONFIG_DIR=str(tmp_path / "claude"))
    folder = make_repo(FILES)
    app.json("index", folder)
    write(folder, RENAMED)
    (group,) = json.loads((tmp_path / "claude/settings.json").read_text())["hooks"]["PostToolUse"]
    event = json.dumps(claude_edit(folder))
    output = subprocess.check_output(group["hooks"][0]["command"], shell=True, input=event, text=True)
    assert "cart.py" in output
