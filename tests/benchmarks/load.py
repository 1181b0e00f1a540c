"""Twenty clients searching during three jobs; then memory over 200 rounds of edit, search and checkout.

usage: python -m tests.benchmarks.load FOLDER LARGE_FOLDER LARGE_FOLDER LARGE_FOLDER

FOLDER is copied and made a git repository. It exits with 1 on any error, or if memory grows by over 10%.
"""

import itertools
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks.measure import copy_as_repository, family, fresh_host, report, timed
from tests.support.repos import commit, git, write

CLIENTS = 20
CROWD_SECONDS = 30
ROUNDS = 200
QUESTIONS = [
    "how are passwords hashed",
    "parse the request headers",
    "cache expiry",
    "get_queryset",
    "retry on error",
]


def main(source, *large):
    with fresh_host() as (app, scratch):
        agent = app.agent()
        folder = copy_as_repository(source, scratch / "subject")
        agent.wait(agent.start(folder), timeout=3600)
        memory(app, agent, folder)
        crowd(app, agent, large)


def memory(app, agent, folder):
    sources = sorted(folder.rglob("*.py"), key=lambda path: -path.stat().st_size)[50:80]
    git(folder, "checkout", "-b", "other")
    commit(write(folder, {path: path.read_bytes() + b"\nON_THE_OTHER_BRANCH = True\n" for path in sources}))
    megabytes = {}
    for number in range(1, ROUNDS + 1):
        name = f"added_in_round_{number}"
        path = sources[number % len(sources)]
        path.write_bytes(path.read_bytes() + f"\n\ndef {name}():\n    return {number}\n".encode())
        agent.settled("subject")
        assert agent.search(name)["results"][0]["symbol"] == name
        agent.search(QUESTIONS[number % len(QUESTIONS)])
        git(folder, "checkout", "--force", "main" if number % 2 else "other")
        agent.settled("subject")
        if number in (20, ROUNDS):
            sizes = [process.memory_full_info().pss / 1e6 for process in family(app)]
            megabytes[number] = sum(sizes)
            print(
                f"round {number}: {sum(sizes):.0f} MB in all ({', '.join(f'{size:.0f}' for size in sizes)})"
            )
    growth = megabytes[ROUNDS] / megabytes[20] - 1
    print(f"growth: {growth:+.1%}")
    assert growth <= 0.10


def crowd(app, agent, large):
    clients = [app.agent(mode="legacy" if number % 2 else "auto") for number in range(CLIENTS)]
    ids = [agent.start(one) for one in large]
    end = time.monotonic() + CROWD_SECONDS
    samples = []

    def keep_searching(client):
        for question, mode in zip(
            itertools.cycle(QUESTIONS), itertools.cycle(["hybrid", "keyword", "semantic"])
        ):
            if time.monotonic() > end:
                return
            with timed(samples):
                assert client.search(question, mode=mode)["results"]

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(keep_searching, clients))
    assert all(agent.job(one)["status"] == "running" for one in ids), "the large folders are too small"
    report(f"{CLIENTS} clients, no errors", samples)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 5 else sys.exit(__doc__)
