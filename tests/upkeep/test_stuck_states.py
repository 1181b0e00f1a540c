"""States that an index must leave by itself, and work that must not be repeated for ever."""

import time

import pytest

from codetray.repos import selection
from codetray.upkeep import retries, syncer
from tests.support.agent import Agent
from tests.support.repos import SHOP, generated, git, on_branch, write
from tests.support.waiting import eventually


@pytest.fixture
def agent(host):
    agent = Agent(host.endpoint.url, host.endpoint.token)
    yield agent
    agent.close()


@pytest.mark.parametrize("cancelled_first", [False, True])
def test_a_branch_is_indexed_after_its_repository_was_removed_and_added_again(
    app, gate, make_repo, cancelled_first
):
    agent, folder = app.start().agent(), make_repo(SHOP)
    on_branch(folder, "feature", generated("feature", 2, functions=1))
    agent.index(folder)
    gate.hold("parsing")
    job_id = agent.start(folder, branch="feature")
    if cancelled_first:
        agent.cancel(job_id)
    app.json("remove", str(folder), "--yes")
    gate.open()
    app.quit()
    agent = app.start().agent()
    agent.index(folder)
    eventually(lambda: agent.search("ledger", branch="feature")["index"]["state"] == "ready")


def test_a_branch_whose_job_failed_is_indexed_when_it_is_next_asked_about(agent, gate, make_repo):
    folder = make_repo(SHOP)
    on_branch(folder, "feature", generated("feature", 2, functions=1))
    agent.index(folder)
    gate.hold("parsing")
    others = [agent.start(make_repo(generated(number, 1, 1), f"other{number}")) for number in range(3)]
    job_id = agent.start(folder, branch="feature")
    git(folder, "branch", "--move", "feature", "renamed")
    gate.open()
    agent.wait(job_id, lambda job: job["status"] == "failed")
    git(folder, "branch", "--move", "renamed", "feature")
    eventually(lambda: agent.search("x", repo="repo", branch="feature")["index"]["state"] == "ready")
    assert all(map(agent.wait, others))


def test_a_folder_over_the_limit_is_listed_again_only_when_its_ignore_files_change(
    agent, make_repo, monkeypatch
):
    listings, files = [], selection.FileSelector.files
    monkeypatch.setattr(selection, "MAX_FILES", len(SHOP) + 1)
    monkeypatch.setattr(selection.FileSelector, "files", lambda *one: listings.append(one) or files(*one))
    monkeypatch.setattr(retries, "_FIRST_SECONDS", 0.02)
    monkeypatch.setattr(syncer, "_GLANCE_SECONDS", 0.02)
    folder = make_repo(SHOP | generated("many", 5, functions=1))
    job = agent.wait(agent.start(folder), lambda job: job["status"] == "failed")
    assert job["error_type"] == "LIMIT_EXCEEDED"
    eventually(lambda: agent.repositories()[0]["warnings"])

    listings.clear()
    for number in range(10):
        write(folder, {"README.md": f"Edit {number}\n"})
        found = agent.search("tax", mode="text")
        assert (found["index"]["state"], "which is the limit" in found["notices"][0]) == ("partial", True)
        time.sleep(0.05)
    assert listings == []

    write(folder, {".codetrayignore": "pkg0/\n"})
    assert agent.settled("repo")["files"] == len(SHOP) + 1


def test_only_search_by_meaning_waits_for_vectors(agent, gate, make_repo):
    gate.hold("embedding")
    agent.wait(job_id := agent.start(make_repo(SHOP)), lambda job: job["searchable"])
    eventually(lambda: agent.search("tax", mode="text")["index"]["state"] == "ready")
    for found in (
        agent.call("find_usages", symbol="hash_password"),
        agent.search("tax", mode="keyword"),
        agent.search("ta.", mode="regex"),
    ):
        assert (found["index"]["state"], found["notices"]) == ("ready", [])
    found = agent.search("tax")
    assert found["index"]["state"] == "partial"
    assert "not fully indexed" not in str(found["notices"])

    agent.cancel(job_id)
    expected = "All files of repo are indexed, but search by meaning is not ready. Index it again to finish."
    eventually(lambda: agent.call("find_usages", symbol="hash_password")["notices"] == [expected])
