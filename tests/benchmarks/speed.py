"""Time, memory and disk on one folder, beside the peers.

usage: python -m tests.benchmarks.speed FOLDER [--semble PYTHON] [--codegraph PROGRAM] [--recipe] [--tray]
                                        [--busy LARGE_FOLDER LARGE_FOLDER LARGE_FOLDER]

--tray runs the desktop app, and needs a display. --busy names the three jobs to search beside.
"""

import argparse
import os
import time
from pathlib import Path

from codetray.system.clock import seconds_of
from codetray.system.files import size_of
from tests.benchmarks import peers
from tests.benchmarks.measure import (
    PlainClient,
    copy_as_repository,
    disk_space,
    fresh_host,
    memory,
    peak_memory,
    report,
    timed,
)

QUESTIONS = [
    "how are passwords hashed",
    "validate the certificate of a server",
    "retry a request that failed",
    "parse a url",
    "where is the session token stored",
    "Return a copy of the dictionary without empty values.",
    "delete a user",
    "connection timeout",
    "get_connection",
    "convert camel case to snake case",
    "how does caching work",
    "Check whether the file has changed since it was read.",
    "upload a file",
    "escape html",
    "ValidationError",
    "list the tables of a database",
    "send an email",
    "tests for the login form",
    "wait until a task is done",
    "render a template",
]
IDLE_SECONDS = 25  # Workers leave after 20.


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("folder", "--semble", "--codegraph"):
        parser.add_argument(name)
    for name in ("--recipe", "--tray"):
        parser.add_argument(name, action="store_true")
    parser.add_argument("--busy", nargs=3, type=Path)
    args = parser.parse_args()

    display = {"DISPLAY": os.environ["DISPLAY"], "QT_QPA_PLATFORM": "xcb"} if args.tray else {}
    with fresh_host(*["open"] * args.tray, **display) as (app, scratch):
        folder = copy_as_repository(args.folder, scratch / "repo")
        print(f"{(size_of(folder) - size_of(folder / '.git')) / 1e6:.1f} MB of source")
        with peak_memory(app) as peak:
            index(app.agent(), folder)
            searches(app, folder, "hybrid search")
        print(f"peak memory {peak[0] / 1e6:.0f} MB")
        time.sleep(IDLE_SECONDS)
        print(f"idle memory {memory(app) / 1e6:.0f} MB")
        commands(app, folder)
        print(f"memory with the graph in use {memory(app) / 1e6:.0f} MB")
        app.quit()
        print(f"disk {disk_space(app) / 1e6:.1f} MB")
        if args.busy:
            beside_jobs(app.start(), folder, args.busy)
            app.quit()
        compare(args, folder, scratch)


def index(agent, folder):
    started, job_id = time.perf_counter(), agent.start(folder)
    while not agent.job(job_id)["searchable"]:
        time.sleep(0.1)
    print(f"searchable after {time.perf_counter() - started:.1f} s")
    while (job := agent.job(job_id))["status"] == "running":
        time.sleep(1)
    print(f"{job['status']} after {seconds(job):.1f} s, with {job['chunks_embedded']:,} vectors")
    time.sleep(2)  # The folder is looked at once more after a job.
    print("indexed again in", *(f"{seconds(agent.index(folder)):.2f} s" for _ in range(3)))


def searches(app, folder, name, pause=0.0):
    """Time the searches. With a pause they come now and then, as an agent's do."""
    client, samples = PlainClient(app.endpoint), []
    client.call("search_code", query="warm up", repo=str(folder))
    for question in QUESTIONS * 5:
        time.sleep(pause)
        with timed(samples):
            found = client.call("search_code", query=question, repo=str(folder))
        assert found["index"]["semantic"], found["notices"]
    report(name, samples)


def commands(app, folder):
    client, samples = (
        PlainClient(app.endpoint),
        {"find_symbols": [], "find_usages": [], "codetray search": []},
    )
    every = client.call("find_symbols", kind="callable", name="e", repo=str(folder), limit=50)["symbols"]
    for question in QUESTIONS:
        with timed(samples["codetray search"]):
            assert app.run("search", question).returncode == 0
        every += client.call("find_symbols", name=question.split()[-1], repo=str(folder), limit=10)["symbols"]
    for symbol in every:
        with timed(samples["find_symbols"]):
            client.call("find_symbols", name=symbol["name"], repo=str(folder))
        with timed(samples["find_usages"]):
            client.call("find_usages", symbol=symbol["moniker"], repo=str(folder))
    for name, seconds in samples.items():
        report(name, seconds)


def beside_jobs(app, folder, large_folders):
    agent = app.agent()
    searches(app, folder, "now and then, idle", pause=0.3)
    job_ids = [agent.start(large.resolve()) for large in large_folders]
    searches(app, folder, "now and then, as three jobs start", pause=0.3)
    searches(app, folder, "now and then, three jobs running", pause=0.3)
    searches(app, folder, "back to back, three jobs running")
    assert [agent.job(job_id)["status"] for job_id in job_ids] == ["running"] * 3


def compare(args, folder, scratch):
    if args.semble:
        figures = peers.Semble(args.semble, scratch).run(folder, QUESTIONS * 5)
        print(
            f"semble: indexed in {figures['index_seconds']:.1f} s, peak {figures['peak_bytes'] / 1e6:.0f} MB"
        )
        report("semble query, in process", figures["query_seconds"])
    if args.recipe:
        print(f"the usual recipe: {peers.usual_recipe(folder, scratch):.1f} s")
    if args.codegraph:
        print(
            "codegraph: indexed in {:.1f} s, {:.0f} MB on disk".format(
                *peers.codegraph(args.codegraph, folder)
            )
        )


def seconds(job):
    return seconds_of(job["completed_at"]) - seconds_of(job["created_at"])


if __name__ == "__main__":
    main()
