"""A question that runs out of time says so, and its cursor goes on to the whole answer."""

import json
import os

import pytest

from codetray.analysis.batches import each
from codetray.analysis.segments import coverage
from codetray.contract.budget import OutOfTimeError, checking
from codetray.contract.errors import CodetrayError
from codetray.contract.questions import Scoped
from codetray.contract.rules import CheckFolder
from codetray.contract.symbols import FindSymbols
from codetray.features.find_usages import listing
from codetray.graph import incoming
from codetray.search import retrieval
from codetray.search.vectors import VectorRetriever, VectorTimeoutError
from tests.questions.conftest import CORE, FILES
from tests.support import repos
from tests.support.systems import needs_byte_names

QUESTIONS = [
    ("search_code", "results", {"query": "price", "mode": "text"}),
    ("search_code", "results", {"query": r"call_\d\(\)$", "mode": "regex"}),
    ("find_symbols", "symbols", {"name": "call"}),
    ("find_symbols", "symbols", {"kind": "function"}),
    ("find_usages", "usages", {"symbol": "price"}),
    ("find_usages", "usages", {"symbol": "Cart.__init__"}),
    ("find_usages", "usages", {"symbol": "core.py"}),
    ("find_usages", "mentions", {"symbol": "call_7", "kind": "mentions"}),
    ("find_usages", "usages", {"symbol": "call_3", "depth": 5}),
    ("find_usages", "usages", {"symbol": "call_3", "depth": 3, "direction": "outgoing"}),
    ("check_rules", "violations", {}),
]


def pages(agent, tool, **arguments):
    found = [agent.call(tool, **arguments)]
    while cursor := found[-1]["next_cursor"]:
        assert len(found) < 200, "it gets no further"
        found.append(agent.call(tool, cursor=cursor))
    return found


def items(found, field):
    return sorted(json.dumps(one) for page in found for one in page[field])


@pytest.mark.parametrize(("tool", "field", "arguments"), QUESTIONS)
def test_the_pages_after_a_timeout_add_up_to_the_whole_answer(agent, shop, time_for, tool, field, arguments):
    time_for(4)
    found = pages(agent, tool, repo=shop, limit=50, **arguments)
    time_for(10**6)
    whole = pages(agent, tool, repo=shop, limit=50, **arguments)

    assert items(found, field) == items(whole, field) != []
    assert [page["timed_out"] for page in found] == [True] * (len(found) - 1) + [False]
    assert len(found) > len(whole)
    assert all("incomplete. Not examined: " in page["notices"][0] for page in found[:-1])
    assert found[-1]["notices"] == []
    totals = ("total_count", "errors", "files_checked", "rules")
    assert [found[-1].get(name) for name in totals] == [whole[-1].get(name) for name in totals]


@needs_byte_names
def test_a_file_name_that_is_not_unicode_is_printable_in_a_suggestion_and_in_what_is_left(
    agent, tmp_path, time_for
):
    files = {"core.py": CORE, os.fsdecode(b"caf\xe9_menu.py"): "import core\n"}
    agent.index(folder := repos.write(tmp_path / "cafe", files))
    error = agent.error("find_usages", symbol="cafe_menu", repo=str(folder))
    assert "Did you mean caf\\xe9_menu?" in error["message"]
    for tool, arguments in (
        ("find_symbols", {"name": "caf"}),
        ("find_usages", {"symbol": "core.py", "depth": 2}),
    ):
        time_for(10**6)
        agent.call(tool, repo=str(folder), **arguments)
        left = []
        for checkpoints in range(15):
            time_for(checkpoints)
            text = agent.raw(tool, repo=str(folder), **arguments).content[0].text
            left.append(text.partition("Not examined: ")[2])
        assert any("caf\\xe9_menu" in one for one in left), left


def test_a_question_has_five_seconds_by_default(agent, shop, monkeypatch):
    assert FindSymbols.budget_seconds == 5
    monkeypatch.setattr(Scoped, "budget_seconds", 0)
    reply = agent.raw("search_code", query="price", mode="text", repo=shop)
    assert reply.content[0].text.startswith("No results so far.")
    assert "Not examined: 10 of 10 files of shop." in reply.content[0].text
    assert "More: search_code cursor=" in reply.content[0].text


def test_what_was_found_in_time_is_returned_and_counted_as_a_part(agent, shop, time_for):
    agent.call("find_usages", symbol="price", repo=shop)
    time_for(5)
    reply = agent.raw("find_usages", symbol="price", repo=shop, limit=2)
    first = reply.structured_content
    assert (len(first["usages"]), first["total_count"]) == (2, 8)
    assert "8 uses so far" in reply.content[0].text
    assert "the uses of price in 5 more files" in first["notices"][0]
    # The next page comes from what was found, and still owns up to the rest.
    time_for(0)
    second = agent.call("find_usages", cursor=first["next_cursor"])
    assert (len(second["usages"]), second["timed_out"]) == (2, True)


def test_a_ranked_search_says_on_its_first_page_that_a_repository_is_left(agent, tmp_path, monkeypatch):
    for name in ("first", "second"):
        agent.index(repos.write(tmp_path / name, FILES), project_id="two-shops")
    ranked, real = [], retrieval.Search._retrieve

    def late_for_the_second(search, snapshot):
        ranked.append(snapshot)
        if len(ranked) == 2:
            raise OutOfTimeError
        return real(search, snapshot)

    monkeypatch.setattr(retrieval.Search, "_retrieve", late_for_the_second)
    monkeypatch.setattr(retrieval, "_HITS_PER_READ", 3)
    found = pages(agent, "search_code", query="price", mode="keyword", project_id="two-shops", limit=2)
    assert "Not examined: 1 of 2 repositories" in found[0]["notices"][0]
    assert (found[0]["timed_out"], found[-1]["timed_out"]) == (True, False)
    assert {one["repo"] for page in found for one in page["results"]} == {"first", "second"}


def test_no_rule_holds_until_every_file_is_checked(host, agent, shop, time_for):
    time_for(3)
    reply = agent.raw("check_rules", repo=shop, rule="small")
    assert [one["status"] for one in reply.structured_content["rules"]] == ["unchecked"]
    assert "No violations so far" in reply.content[0].text
    with pytest.raises(CodetrayError, match="cannot give a whole report"):
        host.service.query(CheckFolder(shop))
    assert pages(agent, "check_rules", repo=shop, rule="small")[-1]["rules"][0]["status"] == "holds"


def test_a_view_tells_of_its_rules_once_they_are_checked(agent, shop, time_for):
    time_for(6)
    views = [page["views"][0] for page in pages(agent, "read_view", view="shop", repo=shop)]
    assert [one["id"] for view in views for one in view["boundaries"] + view["gotchas"]] == ["core", "last"]
    assert [one["status"] for one in views[-1]["rules"]] == ["violated", "holds", "violated"]
    assert "holds" not in json.dumps(views[:-1])


def test_a_view_comes_back_to_the_rules_of_a_page_that_timed_out(agent, shop, time_for):
    agent.call("find_usages", symbol="price", repo=shop)
    time_for(4)
    first = agent.call("read_view", view="shop", repo=shop, limit=1)
    assert [one["status"] for one in first["views"][0]["rules"]] == ["unchecked", "unchecked"]
    time_for(10**6)
    last = pages(agent, "read_view", cursor=first["next_cursor"])[-1]
    assert [one["status"] for one in last["views"][0]["rules"]] == ["violated", "holds", "violated"]


def test_a_step_that_reads_batches_to_their_end_stops_when_time_runs_out():
    def doubled(number):
        return [item for batch in each([number] * 2, lambda one: [one], "copy") for item in batch.items]

    def call_with(checkpoints):
        left = iter(range(checkpoints))

        def check():
            if next(left, None) is None:
                raise OutOfTimeError

        return checking(check)

    batches = each([1, 2], doubled, "number")
    with call_with(5):
        assert [next(batches), next(batches)] == [([1, 1], None), ((), "1 of 2 numbers")]
    with call_with(5):
        assert list(batches) == [([2, 2], None)]


def test_a_model_that_hangs_is_waited_for_once(agent, shop, tmp_path, monkeypatch):
    agent.index(repos.write(tmp_path / "other", FILES))
    waits = []

    def hang(retriever):
        waits.append(retriever)
        raise VectorTimeoutError("the embedding model did not answer in time")

    monkeypatch.setattr(VectorRetriever, "wait", hang)
    found = agent.search("price")
    assert (len(waits), found["timed_out"], found["index"]["semantic"]) == (1, False, False)
    assert "were each searched by keyword only: the embedding model did not answer" in found["notices"][-1]


def test_loading_the_keyword_index_goes_on_where_it_stopped(agent, shop, time_for, monkeypatch):
    monkeypatch.setattr(coverage, "_LOADED_CHUNKS", 5)
    time_for(3)
    found = pages(agent, "search_code", query="price", mode="keyword", repo=shop, limit=50)
    assert "Not examined: 1 of 1 repository." in found[0]["notices"][0]
    assert found[-1]["results"][0]["symbol"] == "price"


def test_a_question_with_nothing_to_say_in_time_is_an_error_and_then_gets_further(agent, shop, time_for):
    time_for(1)
    assert agent.error("find_usages", symbol="price", repo=shop)["code"] == "LIMIT_EXCEEDED"
    assert agent.call("find_usages", symbol="price", repo=shop)["symbol"]["name"] == "price"


def test_a_common_name_gets_its_first_page_early_with_the_certain_ones(agent, shop, tmp_path, monkeypatch):
    files = {f"any_{number}.py": f"def f{number}(thing):\n    thing.get()\n" for number in range(12)}
    files["store.py"] = "class Store:\n    def get(self):\n        pass\n"
    files["zebra.py"] = "from store import Store\n\nStore().get()\n"
    agent.index(folder := repos.write(tmp_path / "flood", files))
    asked = {"symbol": "Store.get", "repo": str(folder)}
    (whole,) = pages(agent, "find_usages", **asked)
    monkeypatch.setattr(incoming, "_MANY_FILES", 5)
    monkeypatch.setattr(listing, "_EARLY_SECONDS", 0)
    assert pages(agent, "find_usages", **asked) == [whole]

    monkeypatch.setattr(listing, "_MANY_FILES", 3)
    (fruitful,) = pages(agent, "find_usages", symbol="price", repo=shop)
    assert fruitful["total_count"] == 16
    first, second = pages(agent, "find_usages", **asked)
    assert [one["confidence"] for one in first["usages"]] == ["certain", *["possible"] * 8]
    assert (first["timed_out"], second["timed_out"], second["notices"]) == (True, False, [])
    assert "in 4 more files" in first["notices"][0]
    assert "ask with output files" in first["notices"][1]
    assert first["usages"] + second["usages"] == whole["usages"]
    counted = agent.call("find_usages", output="files", **asked)
    assert (counted["total_count"], counted["timed_out"]) == (13, False)
