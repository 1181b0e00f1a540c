"""Pasting a bug report, and getting the code to fix."""

import pytest

from tests.search.lending import SOURCE, change, lending_repo
from tests.support.repos import git, git_repo, write


@pytest.fixture(scope="module")
def lending(shared_app, tmp_path_factory):
    root = lending_repo(tmp_path_factory.mktemp("reports") / "lending")
    shared_app.agent().index(root)
    return root


@pytest.fixture
def ask(shared_app, lending):
    return lambda query, **more: shared_app.agent().search(
        query, **{"repo": str(lending), "explain": True} | more
    )


def signal(found, name):
    """Return the greatest value of a signal in each file."""
    ordered = sorted(found["results"], key=lambda one: one["signals"].get(name, 0))
    return {one["file_path"]: one["signals"][name] for one in ordered if name in one["signals"]}


TRACES = {
    "tools/tally.py": "Traceback (most recent call last):\n"
    '  File "/opt/x/tools/tally.py", line 70, in outer\n'
    '  File "/opt/x/tools/tally.py", line 1, in inner\n  File "/lib/other/tally.py", line 2, in get\n'
    "IndexError: boom",
    "web/src/queue.ts": "TypeError: boom\n    at inner (/opt/x/dist/queue.js:1:9)\n"
    "    at outer (/opt/x/dist/queue.js:70:3)",
    "api/src/main/java/org/lending/Ledger.java": "java.lang.IllegalStateException: boom\n"
    "\tat org.lending.Ledger.inner(Ledger.java:1)\n\tat org.lending.Ledger.outer(Ledger.java:70)",
    "sync/mirror/mirror.go": "panic: boom\n\ngoroutine 1 [running]:\nx.org/sync/mirror.inner({0x0, 0x0})\n"
    "\t/go/sync/mirror/mirror.go:1 +0x1d\nx.org/sync/mirror.outer(...)\n\t/go/sync/mirror/mirror.go:70",
    "scan/src/barcode.rs": "stack backtrace:\n   0: core::panicking::panic_fmt\n   1: scan::barcode::inner\n"
    "   2: scan::barcode::outer",
    "kiosk/Screen.cs": "System.IndexOutOfRangeException: boom\n   at Kiosk.Screen.inner(Int32[] rows)\n"
    "   at Kiosk.Screen.outer(Int32[] rows)",
    "mail/lib/letter.rb": "/gems/mail/lib/letter.rb:1:in `inner': boom (NoMethodError)\n"
    "\tfrom /gems/mail/lib/letter.rb:70:in `outer'",
    "site/src/Page.php": "Stack trace:\n#0 /var/www/index.php(4): App\\Page->inner(Array)\n"
    "#1 /var/www/index.php(9): App\\Page->outer(Array)",
}


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
@pytest.mark.parametrize("path", TRACES)
def test_a_trace_from_another_version_leads_to_its_innermost_function(ask, path, mode):
    found = ask(TRACES[path], mode=mode)
    assert [(one["file_path"], one["symbol"][-5:]) for one in found["results"][:2]] == [
        (path, "inner"),
        (path, "outer"),
    ]
    assert signal(found, "frame").keys() == {path}
    assert not found["notices"]


@pytest.mark.parametrize(
    "place",
    [
        "lending/desk.py:23",
        "https://example.com/us/lending/blob/main/lending/desk.py#L23",
        "Something is off\nSee https://example.com/us/lending/blob/main/lending/desk.py#L23",
    ],
)
def test_a_place_with_no_function_goes_by_its_line(ask, place):
    assert ask(place)["results"][0]["symbol"] == "Desk.take_back"


def test_the_name_of_a_file_gets_that_file(ask):
    assert ask("fees.md")["results"][0]["file_path"] == "docs/fees.md"


def test_a_library_s_file_of_the_same_name_is_not_taken_for_ours(ask):
    assert not signal(ask('Oops\n  File "/usr/lib/python3/calendar.py", line 5, in monthrange'), "frame")
    assert not signal(ask('Oops\n  File "/usr/lib/python3/other/README.py", line 1, in read'), "frame")


def test_a_report_that_speaks_of_tests_docs_and_examples_gets_the_source(ask):
    report = (
        "The receipt shows 1.5 for a late fee of 105 cents\n\n"
        "The example in the docs has the same amount, and "
        "the tests pass. See the changelog.\n\n### Versions\npytest 7.1.0\ndocs-builder 2.0\n"
    )
    paths = [one["file_path"] for one in ask(report)["results"]]
    assert paths[:2] == ["lending/fees.py"] * 2


def test_an_error_s_message_leads_to_the_line_that_raises_it(ask):
    best = ask("Cannot borrow\n\nLookupError: every copy of 9780 is out on loan")["results"][0]
    assert best["symbol"] == "Shelves"
    assert best["signals"]["error_text"] > 0


@pytest.mark.parametrize("name", ["lending/isbn.py", "C:\\src\\lending\\isbn.py", "lending.isbn"])
def test_a_file_is_known_by_its_path_or_its_module(ask, name):
    assert signal(ask(f"It is slow\nI suspect {name} of that."), "named_file").keys() == {"lending/isbn.py"}


def test_what_the_best_function_calls_is_offered_too(ask):
    found = ask("Desk.renew is one day off\n`renew` gave me the 16th.")
    assert found["results"][0]["symbol"] == "Desk.renew"
    assert "add_open_days" in [one["symbol"] for one in found["results"]]
    assert "lending/calendar.py" in signal(found, "called_by_best")
    assert "lending/calendar.py" in signal(found, "imported_by_best")


STOCKTAKE = "The stocktake is off\nThe count for an isbn differs."


def test_a_file_is_found_by_the_messages_of_its_commits(ask):
    likeness = signal(ask(STOCKTAKE), "similar_commits")
    assert max(likeness, key=likeness.get) == "lending/shelves.py"


def test_only_the_commits_before_a_branch_count_for_it(ask, lending):
    assert "lending/shelves.py" not in signal(
        ask(STOCKTAKE, branch=git(lending, "rev-parse", "HEAD~3")), "similar_commits"
    )


def test_history_follows_new_commits_of_a_folder_inside_a_repository(shared_app, tmp_path):
    agent, root = (
        shared_app.agent(),
        git_repo(tmp_path / "outer", {f"inner/{path}": text for path, text in SOURCE.items()}),
    )
    agent.index(root / "inner")
    arguments = {"repo": str(root / "inner"), "explain": True, "mode": "keyword"}
    assert not signal(agent.search(STOCKTAKE, **arguments), "similar_commits")
    change(root, "Mend the stocktake", "inner/lending/isbn.py")
    agent.index(root / "inner")
    assert signal(agent.search(STOCKTAKE, **arguments), "similar_commits").keys() == {"lending/isbn.py"}


def test_a_history_that_git_cannot_read_is_announced_and_tried_again(shared_app, tmp_path):
    agent, root = shared_app.agent(), lending_repo(tmp_path / "damaged")
    agent.index(root)
    arguments = {"repo": str(root), "explain": True, "mode": "keyword"}
    old = git(root, "rev-parse", "HEAD~2")
    stored = root / ".git/objects" / old[:2] / old[2:]
    stored.rename(tmp_path / "away")
    found = agent.search(STOCKTAKE, **arguments)
    assert found["results"]
    assert any(
        one.startswith("This was ranked without git's history: git failed") for one in found["notices"]
    )
    (tmp_path / "away").rename(stored)
    assert signal(agent.search(STOCKTAKE, **arguments), "similar_commits")


def test_a_folder_outside_git_is_answered_without_a_notice(shared_app, tmp_path):
    agent = shared_app.agent()
    agent.index(write(tmp_path / "plain", SOURCE))
    found = agent.search("late_fee is too high\nIt charges for Sundays.", repo="plain")
    assert (found["results"][0]["symbol"], found["notices"]) == ("late_fee", [])


def test_a_report_s_score_is_the_sum_of_its_signals(ask):
    for one in ask(TRACES["tools/tally.py"] + "\nDesk.renew does it too.")["results"]:
        assert sum(one["signals"].values()) == pytest.approx(one["score"], abs=0.003)


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "semantic"])
def test_it_says_when_every_match_is_weak(ask, mode):
    found = ask("chocolate cake by the book", mode=mode)
    assert found["results"]
    assert found["notices"] == [
        "Every match is weak, so what you ask for may not be here. "
        "These words are in no indexed file: chocolate and cake."
    ]
    assert found["weak"]
    good = ask("fee for an overdue book", mode=mode)
    assert not good["notices"]
    assert "weak" not in good


def test_a_vague_title_does_not_make_a_good_answer_weak(ask):
    found = ask("Weird glitch puzzles everybody here\n\nA member owes too many cents for an overdue book.")
    assert (found["results"][0]["symbol"], found["notices"]) == ("late_fee", [])


def test_the_text_says_so_before_the_results(shared_app, lending):
    reply = shared_app.agent().raw("search_code", query="chocolate cake recipe", repo=str(lending))
    assert reply.content[0].text.startswith("Only weak matches:\n\n1. ")


def test_a_match_by_meaning_alone_is_not_weak(ask):
    found = ask("overdue penalties, fines and surcharges")
    assert not found["notices"]
    assert ask("overdue penalties, fines and surcharges", mode="keyword")["notices"]
