"""How long a search waits while other repositories' vectors are computed.

usage: python -m tests.benchmarks.queueing FOLDER FOLDER FOLDER FOLDER FOLDER

Copies of the five folders are added at once. An agent searches each, waits until its job is searchable, and
searches again. Then a branch of each is searched for the first time, and the jobs are cancelled. The first
three folders must be so large that their jobs still compute vectors by then.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.measure import copy_as_repository, fresh_host
from tests.support.repos import on_branch

FOLDERS = 5
# No real file has this name, so an answer that has it comes from the branch.
ON_BRANCH = "only_on_the_queueing_branch"
_PAUSE_SECONDS = 0.1


def main(sources):
    with fresh_host() as (app, scratch):
        folders = [
            copy_as_repository(source, scratch / f"{number}-{Path(source).resolve().name}")
            for number, source in enumerate(sources, 1)
        ]
        for folder in folders:
            on_branch(folder, "topic", {"on_topic.py": f"def {ON_BRANCH}(): return {folder.name!r}\n"})
        agents = [app.agent() for _ in folders]
        started = time.perf_counter()
        ids = [agents[0].start(folder) for folder in folders]

        def first_whole_answer(agent, folder, job_id):
            # Indexing gives way to questions, so five agents that kept searching would measure themselves.
            agent.search(ON_BRANCH, repo=str(folder), mode="keyword")
            agent.wait(job_id, lambda job: job["searchable"], timeout=3600)
            calls = 1 + search_until_ready(agent, folder)
            seconds, job = time.perf_counter() - started, agent.job(job_id)
            return f"{folder.name:24} {seconds:6.2f} s, {calls:3} searches; its job is {job['status']}"

        print("From adding all five until a keyword search covers every file:")
        with ThreadPoolExecutor(FOLDERS) as pool:
            print(*pool.map(first_whole_answer, agents, folders, ids), sep="\n")

        print("From the first search of a branch until it covers every file:")
        for folder in folders:
            print(first_branch_search(agents[0], folder))
        for job in active_jobs(agents[0]):
            agents[0].raw("cancel_job", job_id=job["job_id"], confirmed=True)  # It may just have ended.


def first_branch_search(agent, folder):
    jobs = active_jobs(agent)
    embedding = sum((job["status"], job["phase"]) == ("running", "embedding") for job in jobs)
    started = time.perf_counter()
    calls = search_until_ready(agent, folder, branch="topic")
    seconds = time.perf_counter() - started
    assert agent.paths(ON_BRANCH, repo=str(folder), branch="topic", mode="text") == ["on_topic.py"]
    return f"{folder.name:24} {seconds:6.2f} s, {calls:3} searches; jobs that compute vectors: {embedding}"


def search_until_ready(agent, folder, **arguments):
    """Search until the index is ready for a search by keyword, and return how many calls that took."""
    calls = 1
    while agent.search(ON_BRANCH, repo=str(folder), mode="keyword", **arguments)["index"]["state"] != "ready":
        calls += 1
        time.sleep(_PAUSE_SECONDS)
    return calls


def active_jobs(agent):
    """Return the jobs that have not ended, newest first, so that cancelling them in order starts none."""
    jobs = agent.call("list_background_jobs", limit=100)["jobs"]
    return [job for job in jobs if job["status"] in ("pending", "running", "blocked")]


if __name__ == "__main__":
    main(sys.argv[1:]) if len(sys.argv) == 1 + FOLDERS else sys.exit(__doc__)
