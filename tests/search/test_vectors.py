"""A search says truly how far vectors took part in it."""

from contextlib import closing

import pytest

from codetray.search.notices import SearchNotices
from codetray.storage.chroma import embedded, embedded_child
from codetray.storage.chroma.stores import SupervisedChild
from codetray.upkeep.head_starts import HeadStarts
from tests.support.agent import Agent
from tests.support.repos import SHOP, generated, write
from tests.support.waiting import eventually


@pytest.fixture
def agent(host):
    with closing(Agent(host.endpoint.url, host.endpoint.token)) as connected:
        yield connected


def test_too_few_vectors_are_not_used_and_missing_ones_are_counted(agent, gate, slow_repo):
    gate.hold("embedding")
    job_id = agent.start(slow_repo())

    def search_after(vectors):
        agent.wait(job_id, lambda job: job["chunks_embedded"] >= vectors)
        return agent.raw("search_code", query="ledger")

    gate.allow()
    reply = search_after(64)
    assert reply.structured_content["results"]
    assert "with vectors" not in reply.content[0].text
    assert reply.structured_content["notices"] == [
        "slow was searched by keyword only: it has vectors for only 50 of 250 chunks."
    ]

    gate.allow(2)
    search_after(192)
    agent.wait_for_vectors()
    assert agent.search("ledger")["notices"][-1].startswith(
        "Only 175 of 250 chunks of slow have vectors so far"
    )

    gate.open()
    agent.wait(job_id)
    assert agent.search("ledger")["notices"] == []


def test_the_source_gets_its_vectors_first_and_is_then_searched_by_meaning(agent, gate, tmp_path):
    files = {
        f"{folder}/{path}": text
        for folder in ("docs", "tests", "vendor", "zoo")
        for path, text in generated(folder, 2).items()
    }
    gate.hold("embedding")
    gate.allow()
    agent.wait(agent.start(write(tmp_path / "repo", files)), lambda job: job["chunks_embedded"])
    agent.wait_for_vectors()
    assert {path.partition("/")[0] for path in agent.paths("ledger", mode="semantic", limit=5)} == {"zoo"}
    assert agent.search("ledger")["notices"][-1].startswith("Only 50 of 200 chunks of repo have vectors")
    assert not agent.search("ledger", scope="tests")["index"]["semantic"]


def test_more_repositories_than_open_stores_are_all_searched_by_meaning(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "_OPEN_STORES", 1)
    for name in "abc":
        agent.index(write(tmp_path / name, SHOP))
    agent.search("anything")
    called, call = [], SupervisedChild.call
    monkeypatch.setattr(SupervisedChild, "call", lambda *task: called.append(task[1]) or call(*task))

    found = agent.search("outgoing email", mode="semantic", limit=3)
    assert found["notices"] == []
    assert {(one["repo"], one["file_path"]) for one in found["results"]} == {
        (name, "mailer/send.go") for name in "abc"
    }
    assert called == [embedded_child.nearest]

    monkeypatch.setattr(embedded, "_IN_USE_SECONDS", 0)
    agent.search("outgoing email", repo="b")
    assert embedded_child.open_store in called


def test_notices_that_do_not_fit_are_counted(agent, gate, tmp_path, monkeypatch):
    gate.hold("parsing", "embedding")
    for number in range(12):
        agent.start(write(tmp_path / f"r{number:02}", {"a.py": f"ledger = {number}\n"}))
    # A question would have the pending jobs' files parsed, and those repositories would need no notice.
    monkeypatch.setattr(HeadStarts, "give", lambda *_: None)
    notices = agent.search("ledger")["notices"]
    assert (len(notices), notices[-1][:25]) == (10, "3 more notices do not fit")


def test_one_notice_names_all_repositories_with_changes(app, tmp_path):
    agent = app.start().agent()
    for name in "ab":
        agent.index(write(tmp_path / name, {"a.py": "ledger = 1\n"}))
    app.json("config", "paused", "true")
    for name in "ab":
        write(tmp_path / name, {"b.py": "till = 1\n"})
    eventually(
        lambda: agent.search("ledger", mode="keyword")["notices"][0].startswith("a and b may have changes")
    )


def test_one_notice_covers_all_repositories_with_the_same_trouble():
    notices = SearchNotices()
    for name in "abcdefg":
        notices.keyword_only(name, "It has no vectors yet")
    assert list(notices.sentences()) == [
        "a, b, c, d, e and 2 more were each searched by keyword only: it has no vectors yet."
    ]


def test_vectors_that_another_repository_computed_for_the_same_edit_are_used(agent, gate, tmp_path):
    first, second = (write(tmp_path / name, SHOP) for name in "ab")
    for folder in (first, second):
        agent.index(folder)
    gate.hold("embedding")
    for folder in (first, second):
        write(folder, {"sky.py": 'def will_it_rain():\n    """Predict sun or storm for tomorrow."""\n'})
        eventually(lambda: agent.paths("will_it_rain", mode="text", repo=folder.name))  # noqa: B023
    assert "sky.py" not in agent.paths("weather forecast", mode="semantic", repo="b")
    gate.open()
    eventually(lambda: agent.paths("weather forecast", mode="semantic", repo="b")[0] == "sky.py", 30)
