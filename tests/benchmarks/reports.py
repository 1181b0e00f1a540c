"""How often `search_code` gives the code to fix, for a bug report or for the message of a fix.

usage: python -m tests.benchmarks.reports BENCH CHECKOUTS [--home FOLDER] [--time REPOSITORY]

Each question is asked of the whole repository as it was before the fix. Indexing all those commits takes
an hour, so give --home to keep the index. --time only measures how long the reports take in one repository.
"""

import argparse

from tests.benchmarks.measure import PlainClient, fresh_host, report, timed
from tests.benchmarks.questions import REPORT_RESULTS, fixes_set, mean_shares, places, reports_set, shares

# Before any vector exists, `hybrid` takes the very path of `keyword`.
MODES = ("hybrid", "keyword")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("bench", "checkouts", "--home", "--time"):
        parser.add_argument(name)
    args = parser.parse_args()
    reports = reports_set(args.bench, args.checkouts)
    with fresh_host(home=args.home) as (app, _):
        if args.time:
            measure_time(app, args.time, [one["query"] for some in reports for one in some.questions])
        else:
            measure_quality(app.agent(), "reports", reports)
            measure_quality(app.agent(), "fixes", fixes_set(args.bench, args.checkouts))


def measure_quality(agent, name, collections):
    every = {mode: [] for mode in MODES}
    for collection in collections:
        rows = [ask(agent, collection, one) for one in collection.questions]
        for mode in MODES:
            every[mode] += (row[mode] for row in rows)
        show(collection.name, [row["hybrid"] for row in rows])
    for mode in MODES:
        show(f"all {name}, {mode}", every[mode])


def ask(agent, collection, question):
    agent.wait(agent.start(collection.folder, branch=question["commit"]), timeout=7200)
    arguments = {"repo": str(collection.folder), "branch": question["commit"], "limit": REPORT_RESULTS}
    return {
        mode: shares(question, places(agent.search(question["query"], mode=mode, **arguments)))
        for mode in MODES
    }


def show(name, rows):
    figures = "file first {:.3f}, among five {:.3f}, edits in ten {:.3f}".format(*mean_shares(rows))
    print(f"{name:24}n={len(rows):<5}{figures}", flush=True)


def measure_time(app, repository, queries):
    agent = app.agent()
    agent.wait(agent.start(repository), timeout=7200)
    agent.wait_for_vectors(repo=repository)
    client, first, rest = PlainClient(app.endpoint), [], []
    for query in queries:
        with timed(rest if first else first):
            client.call("search_code", query=query, repo=repository, limit=REPORT_RESULTS)
    report("The first report", first)
    report("The others, each asked once", rest)


if __name__ == "__main__":
    main()
