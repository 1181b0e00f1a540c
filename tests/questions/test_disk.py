"""While the index is behind, every tool leaves out what is no longer on disk."""

import threading
from pathlib import Path

import pytest

from codetray.analysis import disk
from codetray.analysis.edits import EditedFile
from codetray.contract.settings import ChangeSettings
from codetray.upkeep import syncer
from codetray.upkeep.change_queue import ChangeQueue
from tests.questions.conftest import CORE, FILES, caller
from tests.support import repos
from tests.support.systems import WINE
from tests.support.waiting import eventually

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


def test_a_view_counts_only_the_violations_that_are_still_there(agent, shop, edit):
    edit("caller_2.py", WITHOUT_FUNCTION)
    (view,) = agent.call("read_view", view="shop", repo=shop)["views"]
    assert (view["rules"][0]["rule_id"], view["rules"][0]["violations"]) == ("python.function.short", 7)


def test_a_rule_does_not_hold_just_because_its_violation_was_edited(agent, shop, edit):
    edit("caller_7.py", caller(7).replace("call_7()", "call_7(tax)"))
    report = agent.call("check_rules", repo=shop, rule="short", path="caller_7.py")
    assert (report["violations"], report["rules"][0]["status"]) == ([], "unchecked")
    assert "left out because caller_7.py changed. They may be there in another form" in report["notices"][-1]


def test_every_tool_finds_lines_that_only_moved_where_they_are_now(agent, shop, edit):
    edit("caller_7.py", f"# One.\n# Two.\n{caller(7)}# The end.\n")

    users = agent.call("find_usages", symbol="price", repo=shop)
    assert (lines_in(users["usages"], "caller_7.py"), users["total_count"]) == ([3, 9], 16)
    assert not any("another form" in notice for notice in users["notices"])
    symbol = agent.call("find_symbols", name="call_7", repo=shop)["symbols"][0]
    assert (symbol["name"], symbol["start_line"], symbol["end_line"]) == ("call_7", 7, 9)
    assert lines_in(agent.call("check_rules", repo=shop, rule="short")["violations"], "caller_7.py") == [7]
    (view,) = agent.call("read_view", view="shop", repo=shop, context_lines=0)["views"]
    assert [(one["start_line"], one["end_line"]) for one in view["gotchas"][0]["evidence"]] == [(7, 9)]
    (hit,) = agent.search("def call_7", mode="text", repo=shop)["results"]
    on_disk = Path(shop, "caller_7.py").read_text().splitlines()[hit["start_line"] - 1 : hit["end_line"]]
    assert hit["content"].splitlines() == on_disk


@pytest.mark.parametrize(
    ("indexed", "current", "moved_to"),
    [
        ("a b c", "x a b c", [2, 3, 4]),
        ("a b c", "a c", [1, None, 2]),
        ("a b c", "c b a", [3, 2, 1]),
        ("a a a", "x a a a y", [2, 3, 4]),
        ("a } b }", "x } a } b }", [3, 4, 5, 6]),
        ("a b c", "x b b y", [None, 2, None]),
    ],
)
def test_a_line_is_followed_through_an_edit(indexed, current, moved_to):
    edited = EditedFile(indexed.split(), current.split())
    assert [edited.lines_now(line, line) for line in range(1, len(moved_to) + 1)] == moved_to


def test_totals_leave_out_what_has_gone_from_later_pages(agent, shop, edit):
    for number in range(2, 8):
        edit(f"caller_{number}.py", None)
    users = agent.call("find_usages", symbol="price", repo=shop, limit=2)
    assert (len(users["usages"]), users["total_count"]) == (2, 4)
    assert "because caller_2.py and 5 more files changed" in users["notices"][-1]
    assert agent.call("check_rules", rule="short", repo=shop, limit=1)["errors"] == 2


def test_a_page_reads_only_its_own_files_while_just_the_vectors_are_missing(
    agent, gate, tmp_path, monkeypatch
):
    folder = repos.write(tmp_path / "shop", FILES | {"unique.py": f"def {tmp_path.name}(): ..."})
    gate.hold("embedding")
    job_id = agent.start(folder)
    agent.wait(job_id, lambda job: job["searchable"])
    agent.cancel(job_id)
    compared, compare = set(), disk._compare
    monkeypatch.setattr(disk, "_compare", lambda *one: compared.add(one[-1]) or compare(*one))

    def files_compared():
        compared.clear()
        users = agent.call("find_usages", symbol="price", repo=str(folder), limit=2)
        assert (users["index"]["state"], users["total_count"]) == ("partial", 16)
        return compared

    # The scan that follows the job's end may still be under way at first. The rule file has a mention.
    eventually(
        lambda: files_compared() == {"core.py", "caller_0.py", ".code-moniker.toml"}, 90 if WINE else 10
    )


def test_a_folder_is_not_ready_until_it_is_watched(agent, tmp_path, monkeypatch):
    folder = repos.write(tmp_path / "shop", FILES)
    monkeypatch.setattr(syncer, "_whole_scans", turn := threading.Semaphore(0))
    try:
        agent.index(folder)
        repos.write(folder, {"late.py": "def late(): ...\n"})
        assert agent.call("find_symbols", name="late", repo=str(folder))["index"]["state"] == "stale"
    finally:
        turn.release()
    assert eventually(lambda: agent.call("find_symbols", name="late", repo=str(folder))["symbols"])


def test_no_question_waits_for_the_watches_of_a_folder_that_a_job_is_still_reading(
    agent, gate, tmp_path, monkeypatch
):
    folder = repos.write(tmp_path / "shop", FILES | {"unique.py": f"def {tmp_path.name}(): ..."})
    monkeypatch.setattr(syncer, "_whole_scans", turn := threading.Semaphore(0))
    waits, settle = [], ChangeQueue.settle
    gate.hold("parsing")
    try:
        job_id = agent.start(folder)
        monkeypatch.setattr(ChangeQueue, "settle", lambda *one: waits.append(one) or settle(*one))
        assert agent.search("price", mode="keyword", repo=str(folder))["index"]["state"] == "partial"
        assert waits == []
    finally:
        turn.release()
        gate.open()
    agent.wait(job_id)


def test_passing_over_what_has_gone_keeps_to_the_budget(agent, shop, edit, monkeypatch):
    for number in range(7):
        edit(f"caller_{number}.py", None)
    with monkeypatch.context() as late:
        late.setattr(disk.DiskCheck, "is_out_of_time", True)
        first = agent.call("find_usages", symbol="price", repo=shop)
    assert (first["usages"], first["timed_out"]) == ([], True)
    assert "Not examined: whether the other results still hold" in first["notices"][0]
    rest = agent.call("find_usages", cursor=first["next_cursor"])
    assert (lines_in(rest["usages"], "caller_7.py"), rest["total_count"], rest["timed_out"]) == (
        [1, 7],
        2,
        False,
    )


def test_a_branch_that_has_moved_does_not_claim_to_have_been_checked(host, agent, tmp_path):
    folder = repos.git_repo(tmp_path / "shop", FILES)
    agent.index(folder)
    repos.git(folder, "branch", "dev")
    assert agent.call("find_usages", symbol="call_2", repo=str(folder), branch="dev")["notices"] == []
    host.service.command(ChangeSettings(paused=True))
    try:
        repos.commit(repos.write(folder, {"caller_2.py": WITHOUT_FUNCTION}))
        repos.git(folder, "branch", "--force", "dev")
        found = agent.call("find_usages", symbol="call_2", repo=str(folder), branch="dev")
    finally:
        host.service.command(ChangeSettings(paused=False))
    assert found["index"]["state"] == "stale"
    assert found["notices"][0].endswith("not indexed yet, so its results are as last indexed.")
