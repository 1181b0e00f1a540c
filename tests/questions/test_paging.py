"""Pages come from one run of a question, for as long as its answer is kept."""

import pytest

from codetray.analysis import sources
from codetray.analysis.batches import Batch
from codetray.analysis.cache import Cache
from codetray.analysis.paging import Answer
from codetray.analysis.traversal import Traversal
from codetray.contract.base import Caller
from codetray.contract.questions import IndexResult, Scoped
from codetray.contract.rules import CheckFolder
from codetray.mcp.tools import replies
from codetray.rules.checker import Checker
from codetray.search import retrieval
from codetray.search.retrieval import Search
from codetray.storage import contents
from codetray.storage.chroma.client import Chroma
from codetray.storage.chroma.stores import ChromaError


@pytest.fixture
def answers_lost(monkeypatch):
    return lambda: monkeypatch.setattr(Cache, "take", lambda *arguments: None)


@pytest.mark.parametrize(
    ("tool", "field", "arguments", "work"),
    [
        ("search_code", "results", {"query": "price"}, (Search, "hits")),
        ("find_usages", "usages", {"symbol": "price"}, (Traversal, "steps")),
        ("check_rules", "violations", {}, (Checker, "check")),
    ],
)
def test_fitting_and_turning_pages_runs_the_question_once(
    agent, shop, monkeypatch, tool, field, arguments, work
):
    whole = agent.call(tool, repo=shop, limit=50, **arguments)[field]
    runs, real = [], getattr(*work)
    monkeypatch.setattr(*work, lambda *given: runs.append(given) or real(*given))
    monkeypatch.setattr(replies, "MAX_CHARACTERS", 2200)

    found = [agent.call(tool, repo=shop, limit=50, **arguments)]
    while cursor := found[-1]["next_cursor"]:
        found.append(agent.call(tool, cursor=cursor))

    assert (len(found) > 2, len(runs)) == (True, 1)
    assert [one | {"content": ""} for page in found for one in page[field]] == [
        one | {"content": ""} for one in whole
    ]


def test_a_cursor_can_be_used_twice_and_after_its_answer_is_lost(agent, shop, answers_lost):
    cursor = agent.call("find_usages", symbol="price", repo=shop, limit=5)["next_cursor"]
    second = agent.call("find_usages", cursor=cursor)["usages"]
    assert agent.call("find_usages", cursor=cursor)["usages"] == second
    answers_lost()
    assert agent.call("find_usages", cursor=cursor)["usages"] == second


def test_a_lost_answer_that_would_now_begin_differently_is_refused(agent, shop, answers_lost, monkeypatch):
    cursor = agent.search("the cost of a basket", repo=shop, limit=3)["next_cursor"]
    answers_lost()
    monkeypatch.setattr(Chroma, "nearest", lambda *arguments: fail(ChromaError("it is down")))
    assert agent.error("search_code", cursor=cursor)["code"] == "STALE_CURSOR"


def test_a_question_without_pages_says_when_its_reply_was_cut(host, shop, monkeypatch):
    class Numbers(IndexResult, frozen=True):
        numbers: tuple[int, ...]

    class Count(Scoped[Numbers], frozen=True):
        pass

    def answer(snapshot, request):
        return Answer([Batch(range(1000))], lambda _: (), lambda page: Numbers(tuple(page.items)))

    questions = host.service.handlers[CheckFolder].__self__
    monkeypatch.setitem(questions._features, Count, answer)
    found = questions.ask(Count(repo=shop), Caller(reply_size=lambda reply: len(reply.numbers) / 100))
    assert (len(found.numbers), found.next_cursor) == (95, None)
    assert "only 95 of 1,000 results fit" in found.notices[0]


def test_a_kept_text_search_does_not_hold_on_to_many_files(agent, make_repo, monkeypatch):
    folder = make_repo({f"{number}.txt": f"needle {number}\n" * 100 for number in range(8)})
    agent.index(folder)
    read, real = set(), contents.text
    monkeypatch.setattr(contents, "text", lambda db, content_id: read.add(content_id) or real(db, content_id))
    monkeypatch.setattr(sources, "_BYTES_PER_READ", 1000)
    assert agent.search("needle", mode="text", repo=str(folder), limit=1)["next_cursor"]
    assert len(read) == 2


def test_a_ranked_search_reads_its_chunks_once_for_all_its_pages(agent, shop, monkeypatch):
    whole = agent.search("price", mode="keyword", repo=shop, limit=50)["results"]
    read, real = [], contents.chunks_at
    monkeypatch.setattr(contents, "chunks_at", lambda db, places: read.extend(places) or real(db, places))
    monkeypatch.setattr(retrieval, "_HITS_PER_READ", 3)

    first = agent.search("price", mode="keyword", repo=shop, limit=2)
    assert (first["results"], len(read)) == (whole[:2], len(whole))
    rest = agent.call("search_code", cursor=first["next_cursor"], limit=50)
    assert (rest["results"], len(read)) == (whole[2:], len(whole))


def fail(error):
    raise error


def test_a_use_that_is_reached_again_deeper_keeps_its_first_place(agent, make_repo):
    folder = make_repo(
        {"a.py": "class Cart:\n    size = len()\n\n    def copy(self):\n        return Cart()\n"}
    )
    agent.index(folder)
    found = agent.call("find_usages", symbol="Cart.copy", direction="outgoing", depth=2, repo=str(folder))
    assert [(one["depth"], one["line"]) for one in found["usages"]] == [(1, 5), (2, 2)]
