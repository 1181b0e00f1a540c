"""check_rules and read_view, and the commands that ask a running host."""

import json
import re

import pytest

from codetray.contract.rules import FRAGMENT_FILE, ROOT_FILE
from codetray.mcp.tools.replies import MAX_CHARACTERS
from tests.rules.checking import rule
from tests.support import repos

RULES = (
    "[profiles.quick]\nenable = ['short']\n"
    + rule("python.function", "name =~ ^.$", id="short", rationale="For a reason. " * 30)
    + rule("python.function", "name =~ ^x", id="x-first", severity="warn")
    + rule("python.class", "lines < 9", id="small", rationale="Too long.\n" * 3000)
)
VIEWS = """\
fragment = "web"
[[views]]
id = "web"
title = "Pages"
[[views.boundaries]]
id = "pages"
owns = ["pages"]
forbids = ["long names"]
symbols = ["module:a/function:fn1()", "function:gone"]
rules = ["class.small", "nonesuch"]
forbid_rules = ["short"]
[[views.gotchas]]
id = "first"
rationale = "Mind it."
symbols = ["function:fn2"]
check = "touch ran"
[[views.gotchas]]
id = "second"
rationale = "And this."
symbols = ["function:fn3"]
[[views]]
id = "other"
"""
FUNCTIONS = "".join(f"def fn{number}(): ...\n" for number in range(12))
FILES = {ROOT_FILE: RULES, f"web/{FRAGMENT_FILE}": VIEWS, "web/a.py": FUNCTIONS, "db/b.py": FUNCTIONS}


@pytest.fixture(scope="module")
def shop(shared_app, tmp_path_factory):
    repo = repos.git_repo(tmp_path_factory.mktemp("code") / "shop", FILES)
    repos.git(repo, "branch", "before")
    repos.write(repo, {"db/b.py": FUNCTIONS.replace("fn", "new")})
    shared_app.agent().index(repo)
    return repo


@pytest.fixture(scope="module")
def agent(shared_app, shop):
    return shared_app.agent()


def pages(agent, tool, **arguments):
    """Return every page, asking for each after the first by its cursor alone."""
    found = [agent.call(tool, **arguments)]
    while cursor := found[-1]["next_cursor"]:
        found.append(agent.call(tool, cursor=cursor))
    return found


@pytest.mark.parametrize(
    ("name", "value", "total", "mark"),
    [
        ("path", "web", 24, '"web/a.py"'),
        ("profile", "quick", 24, "function.short"),
        ("rule", "x-first", 24, "function.x-first"),
        ("severity", "warn", 24, '"warn"'),
        ("branch", "before", 48, "`fn"),
        ("repo", "shop", 48, ".py"),
        ("project_id", "default", 48, ".py"),
    ],
)
def test_paging_keeps_each_filter(agent, name, value, total, mark):
    found = pages(agent, "check_rules", limit=10, **{name: value})
    violations = [json.dumps(one) for page in found for one in page["violations"]]

    assert len(set(violations)) == len(violations) == total
    assert all(mark in one for one in violations)
    other = {name: "error" if name == "severity" else "other"}
    assert agent.error("check_rules", cursor=found[0]["next_cursor"], **other)["code"] == "STALE_CURSOR"


def test_an_expr_is_tried_alone_and_pages_by_its_cursor(agent):
    found = pages(agent, "check_rules", expr="name !~ ^fn", table="python.function", limit=5)
    other = agent.call("check_rules", expr="name !~ ^new1$", table="python.function")

    assert [len(page["violations"]) for page in found] == [5, 5, 2]
    assert {one["rule_id"] for page in found for one in page["rules"]} == {"python.function.expr"}
    assert [(one["file_path"], one["line"]) for one in other["violations"]] == [("db/b.py", 2)]
    assert (found[0]["problems"], agent.call("check_rules")["warnings"]) == ([], 24)


def test_the_text_says_how_often_a_rule_applied(agent):
    reply = agent.raw("check_rules", expr="name = new1 => lines < 99", table="python.function")
    assert re.search(r"Applied: python.function.expr to 1 of \d\d\.", reply.content[0].text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"expr": "name =~"}, "Invalid expr"),
        ({"expr": "lines < 9", "table": "pyton.class"}, "Did you mean `python`?"),
        ({"path": "webs"}, "Did you mean web?"),
    ],
)
def test_a_check_that_could_only_pass_is_refused(agent, arguments, cause):
    error = agent.error("check_rules", **arguments)
    assert (error["code"], cause in error["message"]) == ("VALIDATION_ERROR", True)


def test_answers_fit_the_budget_and_lose_nothing(agent):
    found = pages(agent, "check_rules", limit=500)
    listed = pages(agent, "check_rules", action="list")

    assert len(found) > 1
    assert sum(len(page["violations"]) for page in found) == 48
    assert [one["expr"] for page in listed for one in page["rules"]] == [
        "name =~ ^.$",
        "name =~ ^x",
        "lines < 9",
    ]
    assert max(len(json.dumps(page)) for page in found + listed) <= MAX_CHARACTERS
    assert found[0]["index"]["state"] == "ready"


def test_a_view_has_live_evidence_and_the_state_of_its_rules(agent, shop):
    answers = pages(agent, "read_view", view="web")
    view = answers[0]["views"][0]
    (boundary,) = view["boundaries"]
    (evidence,) = boundary["evidence"]

    assert [one["status"] for one in view["rules"]] == ["holds", "missing", "violated"]
    assert (boundary["enforcement"], boundary["missing"]) == ("enforced_by_rules", ["function:gone"])
    assert (evidence["file_path"], evidence["start_line"], evidence["end_line"]) == ("web/a.py", 1, 4)
    assert [(one["severity"], one["line"]) for one in answers[0]["problems"]] == [("warn", 9), ("warn", 10)]
    assert "code+moniker" not in json.dumps(answers)
    assert "touch ran" in json.dumps(answers)
    assert not list(shop.rglob("ran"))
    assert "Did you mean `web`?" in agent.error("read_view", view="wep")["message"]


def test_paging_keeps_how_a_view_is_shown(agent):
    shown = {"moniker_format": "compact", "include_code": True, "context_lines": 0}
    *_, last = found = pages(agent, "read_view", view="web", limit=1, **shown)
    (evidence,) = last["views"][0]["gotchas"][0]["evidence"]

    assert len(found) == 3
    assert (evidence["moniker"], evidence["code"]) == ("python:web/a.function:fn3()", "def fn3(): ...")
    assert [page["views"][0]["id"] for page in pages(agent, "read_view", limit=1)] == ["web", "other"]


def test_commands_ask_the_host_and_see_an_edit_at_once(shared_app, agent, shop):
    cursor = agent.call("check_rules")["next_cursor"]
    repos.write(shop, {"db/c.py": "def late(): ...\n"})
    found = json.loads(shared_app.run("check", shop, "--json").stdout)
    (shop / "db/c.py").unlink()

    assert (found["index"]["state"], len(found["violations"])) == ("ready", 50)
    assert agent.error("check_rules", cursor=cursor)["code"] == "STALE_CURSOR"
    assert "Evidence: function fn1, web/a.py:1-4" in shared_app.run("view", "web").stdout
