"""What a hybrid search of many small repositories costs, against the same files as one.

usage: python -m tests.benchmarks.many_repositories FOLDER [--home FOLDER]

The files are dealt out into 40 folders, in order of path. --home keeps those and the index for next time.
"""

import argparse
import shutil
from pathlib import Path

from tests.benchmarks.measure import PlainClient, cpu_seconds, fresh_host, report, timed
from tests.benchmarks.speed import QUESTIONS
from tests.support.waiting import eventually

PARTS = 40
ROUNDS = 10


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("folder", "--home"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    folder = args.folder.resolve()

    with fresh_host(home=args.home) as (app, _):
        agent = app.agent()
        agent.wait(agent.start(folder), timeout=3600)
        parts = deal_out(folder, app.home.with_name(f"{app.home.name}-parts"))
        for count in (12, 13, PARTS):
            for job_id in [agent.start(part, project_id=f"first-{count}") for part in parts[:count]]:
                agent.wait(job_id)
        eventually(lambda: not app.workers())
        as_one = cpu_of_a_search(app, "as one repository", repo=str(folder))
        for count in (12, 13, PARTS):
            ratio = cpu_of_a_search(app, f"as the first {count}", project_id=f"first-{count}") / as_one
            print(f"  that is {ratio:.2f} times the CPU")


def deal_out(folder, target):
    files = sorted(path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    parts = [target / f"part-{number:02}" for number in range(PARTS)]
    for number, path in enumerate([] if target.exists() else files):
        copy = parts[number * PARTS // len(files)] / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return parts


def cpu_of_a_search(app, name, **scope):
    client, seconds = PlainClient(app.endpoint), []
    eventually(lambda: client.call("search_code", query="warm up", **scope)["index"]["semantic"])
    before = cpu_seconds(app)
    for question in QUESTIONS * ROUNDS:
        with timed(seconds):
            found = client.call("search_code", query=question, **scope)
        assert found["index"]["semantic"], found["notices"]
    spent = (cpu_seconds(app) - before) / len(seconds)
    report(name, seconds)
    print(f"  {spent * 1000:.1f} ms of CPU in all processes")
    return spent


if __name__ == "__main__":
    main()
