"""What an agent gets while every running job is computing vectors, and other jobs wait their turn."""

from contextlib import closing

import pytest

from codetray.contract.jobs import MAX_RUNNING_JOBS
from codetray.contract.repos import RemoveRepository
from codetray.contract.settings import ChangeSettings
from codetray.service import states
from codetray.upkeep import syncer
from tests.concurrency.gates import Barrier
from tests.support.agent import Agent
from tests.support.patience import CATCH_UP, LONG_WAITS, set_waits
from tests.support.repos import generated, on_branch, write
from tests.support.stored import Stored
from tests.support.waiting import eventually

FILES = {"app.py": "def greet():\n    return 'hello'\n"}
# So many files go to the workers of jobs, where the gate can hold them.
LARGE = generated("large", 250, functions=1) | FILES


@pytest.fixture
def agent(host, gate, slow_repo, monkeypatch):
    """An agent whose calls wait for no parsing, on a host where every running job is computing vectors."""
    gate.hold("embedding")
    set_waits(monkeypatch, LONG_WAITS | {CATCH_UP: 0})  # What a call waits for is up to each test.
    host.service.command(ChangeSettings(auto_index=True))
    with closing(Agent(host.endpoint.url, host.endpoint.token)) as agent:
        for number in range(MAX_RUNNING_JOBS):
            job_id = agent.start(slow_repo(f"slow{number}", files=1))
            agent.wait(job_id, lambda job: job["phase"] == "embedding")
        yield agent


def ask(agent, repo, name="greet", **arguments):
    return agent.call("find_symbols", name=name, repo=str(repo), **arguments)


def whole_answer(agent, repo, name="greet", **arguments):
    def answer():
        found = ask(agent, repo, name, **arguments)
        return found["index"]["state"] == "ready" and found

    found = eventually(answer)
    assert [one["name"] for one in found["symbols"]] == [name]
    return found


def test_it_becomes_searchable_and_stays_fresh_while_its_job_keeps_its_place(agent, gate, make_repo):
    unasked, repo = agent.start(make_repo(FILES, "unasked")), make_repo(LARGE)
    job_id = agent.start(repo)
    assert whole_answer(agent, repo)["index"]["job_id"] == job_id
    assert (agent.job(job_id)["status"], agent.job(job_id)["searchable"]) == ("pending", True)

    write(repo, {".gitignore": "*.log\n", "new.py": "def saved_later(): ...\n"})
    whole_answer(agent, repo, "saved_later")
    write(repo, generated("changed", 250, functions=1) | {"new.py": "def among_many(): ...\n"})
    whole_answer(agent, repo, "among_many")
    assert agent.job(job_id)["status"] == "pending"

    gate.open()
    assert agent.wait(job_id)["started_at"] >= agent.job(unasked)["started_at"]
    assert agent.search("greet", repo=str(repo))["index"]["semantic"]


def test_parsing_goes_on_after_the_first_call_with_no_further_question(agent, make_repo):
    agent.call("ls", repo=str(repo := make_repo(LARGE)))
    (job,) = agent.call("list_background_jobs", repo_path=str(repo))["jobs"]
    assert agent.wait(job["job_id"], lambda job: job["searchable"])["status"] == "pending"

    on_branch(repo, "topic", {"new.py": "def on_topic(): ...\n"})
    job_id = ask(agent, repo, branch="topic")["index"]["job_id"]
    assert agent.wait(job_id, lambda job: job["searchable"])["status"] == "pending"
    whole_answer(agent, repo, "on_topic", branch="topic")  # No question here has the time to scan it.
    on_branch(repo, "topic", {"new.py": "def after_it_moved(): ...\n"})
    whole_answer(agent, repo, "after_it_moved", branch="topic")


def test_jobs_become_searchable_with_no_question_and_count_those_files_as_theirs(agent, gate, tmp_path):
    ids = [agent.start(write(tmp_path / name, {"a.py": f"{name} = 1\n"})) for name in "abcde"]
    for job_id in ids:
        assert agent.wait(job_id, lambda job: job["searchable"])["status"] == "pending"
    gate.open()
    assert [agent.wait(job_id)["files_indexed"] for job_id in ids] == [1] * 5


def test_three_places_are_parsed_unasked_and_a_question_does_not_wait_for_them(
    host, agent, gate, tmp_path, monkeypatch
):
    def parsing():
        return [one["name"] for one in agent.repositories() if one["index"]["pending_files"]]

    gate.hold("parsing")
    for name in "abcde":
        agent.start(write(tmp_path / name, {"a.py": f"def in_{name}(): ...\n"}))
    eventually(lambda: parsing() == list("abc"))
    set_waits(monkeypatch, LONG_WAITS)
    assert ask(agent, tmp_path / "e", "in_e")["symbols"]
    assert ask(agent, tmp_path / "a", "in_a")["symbols"]
    eventually(lambda: parsing() == list("bcd"))

    host.service.command(RemoveRepository("b"))
    gate.open()
    whole_answer(agent, tmp_path / "d", "in_d")
    assert Stored(host.home.data).rows("SELECT count(*) FROM snapshots") == [(MAX_RUNNING_JOBS + 4,)]


def test_a_search_of_all_repositories_waits_for_every_small_one(agent, gate, tmp_path, monkeypatch):
    gate.hold("parsing")
    set_waits(monkeypatch, LONG_WAITS)
    for name in "abcde":
        agent.start(write(tmp_path / name, {"a.py": f"needle = {name!r}\n"}))
    assert {one["repo"] for one in agent.search("needle", mode="text")["results"]} == set("abcde")


def test_the_first_search_of_a_branch_needs_no_worker_that_computes_vectors(
    agent, gate, make_repo, monkeypatch
):
    agent.wait(agent.start(repo := make_repo(LARGE)), lambda job: job["searchable"])
    on_branch(repo, "topic", {"new.py": "def on_topic(): ...\n"})
    gate.hold("parsing")
    set_waits(monkeypatch, LONG_WAITS)
    assert agent.paths("on_topic", repo=str(repo), branch="topic", mode="text") == ["new.py"]


def test_a_whole_index_stays_whole_when_its_searchable_pending_job_is_cancelled(agent, gate, tmp_path):
    gate.open()
    agent.settled("slow0")
    gate.hold("embedding")
    for number in range(MAX_RUNNING_JOBS):
        agent.start(write(tmp_path / f"later{number}", {"a.py": f"later{number} = 1\n"}))
    job_id = agent.start(tmp_path / "slow0")
    assert agent.wait(job_id, lambda job: job["searchable"])["status"] == "pending"
    agent.cancel(job_id)
    agent.settled("slow0")


def test_a_pause_and_a_cancel_stop_it(host, agent, gate, make_repo):
    def files(name):
        return next(one["files"] for one in agent.repositories() if one["name"] == name)

    gate.hold("parsing")
    cancelled, paused = make_repo(LARGE, "cancelled"), make_repo(FILES, "paused")
    job_id = agent.start(cancelled)
    agent.start(paused)
    eventually(lambda: ask(agent, cancelled)["index"]["pending_files"])
    agent.cancel(job_id)
    host.service.command(ChangeSettings(paused=True))
    assert ask(agent, paused)["index"]["state"] == "partial"
    gate.open()
    assert files("paused") == 0

    host.service.command(ChangeSettings(paused=False))
    whole_answer(agent, paused)
    assert ask(agent, cancelled)["index"]["state"] == "partial"
    assert files("cancelled") == 0


def test_the_first_question_waits_for_a_small_repository(agent, make_repo, monkeypatch):
    set_waits(monkeypatch, LONG_WAITS)
    agent.start(repo := make_repo(FILES))
    assert [one["name"] for one in ask(agent, repo)["symbols"]] == ["greet"]


def test_a_search_of_a_partial_index_says_so_before_anything_else(agent, gate, make_repo):
    def lines(query, **arguments):
        reply = agent.raw("search_code", query=query, repo=str(repo), mode="text", **arguments)
        return reply.content[0].text.partition("\n\nindex: ")[0].splitlines()

    for job in agent.call("list_background_jobs")["jobs"]:
        agent.cancel(job["job_id"])
    gate.hold("parsing")
    agent.start(repo := make_repo(LARGE))
    warning = "The index is partial, so this answer may lack results."
    assert lines("hello") == [warning, "No results so far."]
    symbols = agent.raw("find_symbols", name="greet", repo=str(repo)).content[0].text
    assert symbols.splitlines()[:2] == [warning, "No symbols so far."]
    assert "not fully indexed yet" in agent.error("get_overview", repo=str(repo), path="pkg0")["message"]
    assert "not fully indexed yet" in agent.error("read_symbol", repo=str(repo), symbol="greet")["message"]
    gate.allow(1)
    eventually(lambda: ask(agent, repo)["symbols"])
    assert lines("hello")[0] == warning
    assert lines("hello", output="files")[::2] == [warning, "1 line in 1 file so far."]

    gate.open()
    whole_answer(agent, repo)
    assert lines("hello", output="files")[1:] == ["1 line in 1 file."]
    assert lines("goodbye") == ["No results."]


def test_a_save_makes_an_index_that_lacks_only_vectors_stale_and_not_partial(agent, tmp_path, monkeypatch):
    repo = tmp_path / "slow0"
    eventually(lambda: ask(agent, repo)["index"]["state"] == "ready")
    with Barrier() as barrier:
        monkeypatch.setattr(syncer, "sync", barrier.before(syncer.sync))
        write(repo, FILES)
        barrier.wait_until_reached()
        exact = agent.raw("search_code", query="hello", repo=str(repo), mode="text")
        assert exact.structured_content["index"]["state"] == "stale"
        assert exact.content[0].text.startswith("Some changes are not indexed yet")
        symbols = agent.raw("find_symbols", name="greet", repo=str(repo))
        assert symbols.content[0].text.startswith("No symbols so far.")
        assert agent.search("hello", repo=str(repo))["notices"][0] == states.changes_notice(["slow0"])
    whole_answer(agent, repo)


def test_a_job_of_another_project_does_not_make_a_parsed_index_partial(agent, tmp_path):
    agent.start(repo := tmp_path / "slow0", project_id="other")
    assert ask(agent, repo, project_id="default")["index"]["state"] != "partial"
