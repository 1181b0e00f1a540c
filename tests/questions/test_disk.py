"""While the index is behind, every tool leaves out what is no longer on disk."""

from pathlib import Path

import pytest

from codetray.contract.settings import ChangeSettings
from tests.questions.conftest import CORE, caller

WITHOUT_FUNCTION = caller(2).partition("def ")[0]


@pytest.fixture
def edit(host, shop):
    """Changes a file, or deletes it, with indexing paused."""
    host.service.command(ChangeSettings(paused=True))
    yield lambda path, text: Path(shop, path).unlink() if text is None else Path(shop, path).write_text(text)
    host.service.command(ChangeSettings(paused=False))


def lines_in(found, path):
    return [one["line"] for one in found if one["file_path"] == path]


def test_a_deleted_function_is_neither_a_user_nor_a_symbol_nor_a_target(agent, shop, edit):
    assert lines_in(agent.call("find_usages", symbol="price", repo=shop)["usages"], "caller_2.py") == [1, 7]
    edit("caller_2.py", WITHOUT_FUNCTION)

    users = agent.call("find_usages", symbol="price", repo=shop)
    assert (lines_in(users["usages"], "caller_2.py"), users["total_count"]) == ([1], 15)
    assert users["index"]["state"] == "stale"
    assert "results that no longer hold were left out" in users["notices"][0]
    assert "call_2" not in [
        one["name"] for one in agent.call("find_symbols", name="call_2", repo=shop)["symbols"]
    ]
    used = agent.call("find_usages", symbol="call_3", direction="outgoing", repo=shop)["usages"]
    assert {one["target"].rpartition(":")[2] for one in used} == {"price(cart)", "Cart"}


@pytest.mark.parametrize(("symbol", "text"), [("call_2", WITHOUT_FUNCTION), ("caller_2.py", None)])
def test_asking_about_what_was_deleted_is_an_error_that_says_so(agent, shop, edit, symbol, text):
    edit("caller_2.py", text)
    message = agent.error("find_usages", symbol=symbol, repo=shop)["message"]
    assert "is no longer in caller_2.py, which has changed on disk" in message


def test_a_function_that_moved_and_changed_keeps_its_users(agent, shop, edit):
    edit("core.py", "import os\n\n" + CORE.replace("price(cart)", "price(cart, tax)"))
    found = agent.call("find_usages", symbol="price", repo=shop)
    assert (found["symbol"]["start_line"], found["total_count"], found["index"]["state"]) == (8, 16, "stale")


def test_a_violation_and_evidence_that_have_gone_are_left_out(agent, shop, edit):
    edit("caller_7.py", "\n")
    report = agent.call("check_rules", repo=shop, rule="short")
    assert (len(report["violations"]), report["errors"], report["rules"][0]["violations"]) == (7, 7, 7)
    (view,) = agent.call("read_view", view="shop", repo=shop)["views"]
    assert (len(view["boundaries"][0]["evidence"]), view["gotchas"][0]["evidence"]) == (1, [])


def test_a_rule_does_not_hold_just_because_its_violation_moved(agent, shop, edit):
    edit("caller_7.py", "\n" + caller(7))
    report = agent.call("check_rules", repo=shop, rule="short", path="caller_7.py")
    assert (report["violations"], report["rules"][0]["status"]) == ([], "unchecked")
