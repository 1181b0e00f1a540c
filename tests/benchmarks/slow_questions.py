"""How quickly small questions are answered while slow ones run, and how a slow one keeps to its budget.

usage: python -m tests.benchmarks.slow_questions FOLDER SYMBOL OTHER_FOLDER

The slow question asks for the uses of SYMBOL in FOLDER, at depth 5. Beside it run `find_symbols` calls in the
same repository, and keyword searches of OTHER_FOLDER.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.measure import PlainClient, fresh_host, report, timed
from tests.benchmarks.speed import QUESTIONS

SMALL_CLIENTS = 4
PAUSE_SECONDS = 0.3


def main(folder, symbol, other):
    slow = {"symbol": symbol, "depth": 5, "repo": str(Path(folder).resolve())}
    search = {"mode": "keyword", "repo": str(Path(other).resolve())}
    with fresh_host() as (app, _), ThreadPoolExecutor(16) as threads:
        agent = app.agent()
        for repo in (slow["repo"], search["repo"]):
            job_id = agent.start(repo)
            agent.wait(job_id, lambda job: job["searchable"], 600)
            agent.raw("cancel_job", job_id=job_id, confirmed=True)  # The vectors would take the cores.
        agent.search("warm up", **search)

        def keep_asking(running, tool, argument, **more):
            client, samples = PlainClient(app.endpoint), []
            while not all(one.done() for one in running):
                with timed(samples):
                    client.call(tool, **{argument: QUESTIONS[len(samples) % len(QUESTIONS)]}, **more)
                time.sleep(PAUSE_SECONDS)
            return samples

        for count in (1, 4):
            running = [threads.submit(first_page, app, slow) for _ in range(count)]
            names = [
                threads.submit(keep_asking, running, "find_symbols", "name", repo=slow["repo"])
                for _ in range(SMALL_CLIENTS)
            ]
            searches = threads.submit(keep_asking, running, "search_code", "query", **search)
            report(f"{count} slow: their first page", [one.result() for one in running])
            report("  find_symbols beside them", [seconds for one in names for seconds in one.result()])
            report("  a search of the other", searches.result())
        to_the_end(PlainClient(app.endpoint), slow)


def first_page(app, arguments):
    client, samples = PlainClient(app.endpoint), []
    with timed(samples):
        client.call("find_usages", **arguments)
    return samples[0]


def to_the_end(client, arguments):
    samples, call = [], arguments
    while call:
        with timed(samples):
            page = client.call("find_usages", **call)
        call = page["next_cursor"] and {"cursor": page["next_cursor"]}
    report(f"each page of its {page['total_count']:,} uses", samples)
    print(f"all pages took {sum(samples):.1f} s")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
