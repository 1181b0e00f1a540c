"""Jobs as an agent sees them: the limit of three, duplicates, progress, cancelling and resuming."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from codetray.system.platform import usable_cores
from tests.support.repos import SHOP, git
from tests.support.systems import HAS_SYMLINKS, symlinks
from tests.support.waiting import eventually


def test_three_run_and_the_rest_wait_in_order(app, gate, slow_repo):
    gate.hold("embedding")
    agent = app.start().agent()
    folders = [slow_repo(f"repo{number}") for number in range(5)]
    started = [agent.call("start_indexing_background", repo_path=str(folder)) for folder in folders]
    ids = [one["job_id"] for one in started]
    assert [one["status"] for one in started] == ["running"] * 3 + ["pending"] * 2
    for job_id in ids[:3]:
        agent.wait(job_id, lambda job: job["files_indexed"])

    agent.cancel(ids[1])
    statuses = [job["status"] for job in agent.call("list_background_jobs")["jobs"]]
    assert statuses[::-1] == ["running", "cancelled", "running", "running", "pending"]

    waiting = agent.call("cancel_job", job_id=ids[4], confirmed=True)
    assert (waiting["status"], waiting["files_indexed"]) == ("cancelled", 0)


def test_a_job_that_waits_for_the_vectors_of_another_holds_no_thread(app, gate, make_repo, slow_repo):
    gate.hold("embedding")
    agent, folder = app.start().agent(), make_repo(SHOP)
    first = agent.start(folder)
    agent.wait(first, lambda job: job["phase"] == "embedding")
    waiting = []
    for name in ("one", "two"):
        git(folder, "branch", name)
        waiting.append(agent.start(folder, branch=name))
        job = agent.wait(waiting[-1], lambda job: job["status"] == "pending")
        assert (job["searchable"], job["progress_message"]) == (True, "Waiting for vectors from another job")
    others = [agent.start(slow_repo(f"repo{number}", files=1)) for number in range(2)]
    assert [agent.job(job_id)["status"] for job_id in others] == ["running"] * 2

    agent.cancel(first)
    assert [agent.job(job_id)["status"] for job_id in waiting] == ["running", "pending"]
    gate.open()
    assert [bool(agent.wait(job_id)["chunks_embedded"]) for job_id in waiting] == [True, False]


def test_a_job_that_is_asked_about_is_parsed_although_no_worker_comes_free(app, gate, slow_repo, make_repo):
    gate.hold("embedding", in_workers=True)
    agent = app.start().agent()
    agent.wait(agent.start(slow_repo(files=3 * usable_cores() + 3)), lambda job: job["searchable"])
    eventually(lambda: len(app.workers()) >= usable_cores())
    job_id = agent.start(make_repo(SHOP))
    agent.search("password", repo="repo")
    assert agent.wait(job_id, lambda job: job["searchable"])["files_indexed"] == len(SHOP)


def test_jobs_run_in_a_qt_pool_of_three(host, gate, slow_repo):
    from codetray.contract.jobs import StartIndexing

    gate.hold("parsing")
    for number in range(4):
        host.service.command(StartIndexing(str(slow_repo(f"repo{number}"))))
    assert host.parts.pool.maxThreadCount() == 3
    assert host.parts.pool.activeThreadCount() == 3


def test_ten_racing_requests_make_one_job(app, gate, slow_repo, tmp_path):
    gate.hold("parsing")
    folder = slow_repo()
    symlinks(tmp_path, {"link": folder})
    other = str(tmp_path / "link") if HAS_SYMLINKS else str(folder).upper()
    spellings = [str(folder), f"{folder}/", other, f"{folder}/pkg0/..", f"{folder}//"] * 2
    app.start()
    agents = [app.agent() for _ in spellings]
    with ThreadPoolExecutor(10) as pool:
        answers = list(
            pool.map(
                lambda one, path: one.call("start_indexing_background", repo_path=path), agents, spellings
            )
        )
    assert len({answer["job_id"] for answer in answers}) == 1
    assert sorted(answer.get("code", "") for answer in answers) == [""] + ["DUPLICATE_JOB"] * 9
    assert [one["path"] for one in agents[0].repositories()] == [str(folder)]


def test_progress_is_true_and_never_goes_back(app, gate, slow_repo):
    def watch(until):
        return agent.wait(job_id, lambda job: seen.append(job) or until(job))

    gate.hold("parsing", "embedding")
    agent = app.start().agent()
    seen = []
    job_id = agent.start(slow_repo(files=20))
    watch(lambda job: job["phase"] == "parsing")
    gate.allow(3)  # One batch of files, and two of the nine batches of vectors.
    watch(lambda job: job["chunks_embedded"])
    time.sleep(1)  # An estimate needs that much work to go by.
    gate.allow(5)
    watch(lambda job: job["estimated_time_remaining_seconds"])
    watch(lambda job: job["estimated_time_remaining_seconds"] is None)  # The work has stalled.
    gate.open()
    done = watch(lambda job: job["status"] == "completed")

    for field in ("progress_percentage", "files_indexed", "chunks_created", "chunks_embedded"):
        values = [job[field] for job in seen]
        assert values == sorted(values), field
    assert list(dict.fromkeys(job["phase"] for job in seen))[-3:] == ["parsing", "embedding", "done"]
    assert not any(job["estimated_time_remaining_seconds"] for job in seen if job["phase"] == "parsing")
    assert all(job["searchable"] for job in seen if job["phase"] == "embedding")
    assert (done["files_scanned"], done["files_indexed"], done["chunks_created"]) == (20, 20, 500)
    assert (done["chunks_embedded"], done["progress_percentage"]) == (520, 100)
    assert done["created_at"] <= done["started_at"] < done["completed_at"]


def test_a_cancelled_job_leaves_a_partial_index_that_nothing_finishes_unasked(
    app, gate, slow_repo, make_repo
):
    gate.hold("embedding")
    gate.allow(1)
    agent = app.start().agent()
    folder = slow_repo(files=6)
    job_id = agent.start(folder)
    agent.wait(job_id, lambda job: job["chunks_embedded"])
    cancelled = agent.cancel(job_id)
    assert cancelled["cancelled_at"]
    assert agent.error("cancel_job", job_id=job_id, confirmed=True)["code"] == "INVALID_STATUS"

    gate.open()
    app.quit()
    agent = app.start().agent()
    agent.index(make_repo(SHOP))  # Time enough for anything that would start by itself.
    found = agent.search("ledger", repo="slow")
    assert found["results"]
    assert (found["index"]["state"], found["index"]["job_id"]) == ("partial", None)
    assert agent.job(job_id) == cancelled
    assert agent.call("list_background_jobs")["total_count"] == 2

    again = agent.index(folder)
    assert (again["files_indexed"], again["files_reused"]) == (0, 6)
    assert again["chunks_embedded"] == 6 * 26 - cancelled["chunks_embedded"]
    assert agent.search("ledger", repo="slow")["index"]["state"] == "ready"


def test_cancelling_a_job_that_never_started_leaves_a_whole_index_whole(app, gate, slow_repo, make_repo):
    agent = app.start().agent()
    folder = make_repo(SHOP)
    agent.index(folder)
    gate.hold("parsing")
    for number in range(3):
        agent.start(slow_repo(f"slow{number}"))
    assert agent.cancel(agent.start(folder))["started_at"] is None
    assert agent.settled("repo")["index"]["state"] == "ready"


def test_jobs_resume_after_a_restart_in_their_old_order(app, gate, slow_repo):
    gate.hold("embedding")
    gate.allow(1)
    agent = app.start().agent()
    ids = [agent.start(slow_repo("repo0", files=4))]
    before = agent.wait(ids[0], lambda job: job["chunks_embedded"])
    ids += [agent.start(slow_repo(f"repo{number}", files=4)) for number in range(1, 4)]
    app.quit()

    agent = app.start().agent()
    assert [agent.job(job_id)["status"] for job_id in ids] == ["running"] * 3 + ["pending"]
    assert agent.job(ids[0])["progress_percentage"] >= before["progress_percentage"]
    gate.open()
    for job_id in ids:
        done = agent.wait(job_id)
        assert (done["files_indexed"], done["chunks_embedded"]) == (4, 4 * 26)


def test_listing_filters_and_pages(app, make_repo):
    agent = app.start().agent()
    names = ["100%_a", "100%_b", "100%_c", "100x_d"]
    ids = [agent.index(make_repo({}, name), project_id="team")["job_id"] for name in names]
    agent.index(make_repo({}, "100%_elsewhere"))

    filters = {"status": "completed", "repo_path": "100%_", "project_id": "team"}
    first = agent.call("list_background_jobs", **filters, limit=2)
    assert first["next_call"] == filters | {"limit": 2, "offset": 2}
    second = agent.call("list_background_jobs", **first["next_call"])
    assert [job["job_id"] for job in first["jobs"] + second["jobs"]] == ids[2::-1]
    assert (first["total_count"], second["next_call"]) == (3, None)
    assert agent.call("list_background_jobs", status="failed")["jobs"] == []


def test_a_job_whose_folder_vanishes_fails_with_the_cause(app, gate, slow_repo, make_repo):
    gate.hold("embedding")
    agent = app.start().agent()
    ahead = [agent.start(slow_repo(f"repo{number}")) for number in range(3)]
    folder = make_repo(SHOP)
    job_id = agent.start(folder)
    folder.rename(folder.with_name("moved"))
    agent.cancel(ahead[0])
    failed = agent.wait(job_id, lambda job: job["status"] == "failed")
    assert failed["error_message"] == f"Repository path does not exist: {folder}"

    for job_id in ahead[1:]:
        agent.cancel(job_id)
    gate.open()
    folder.with_name("moved").rename(folder)
    assert agent.settled("repo")["files"] == len(SHOP)


def test_a_database_that_cannot_be_written_refuses_the_job_and_changes_nothing(app, make_repo):
    agent = app.start().agent()
    folder = make_repo(SHOP)
    with closing(sqlite3.connect(app.home / "jobs.db")) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        assert agent.error("start_indexing_background", repo_path=str(folder))["code"] == "DATABASE_ERROR"
    assert agent.repositories() == []
    assert agent.index(folder)["files_indexed"] == len(SHOP)
