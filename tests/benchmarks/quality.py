"""NDCG@10 of `search_code` on the files set and the spans set, beside semble's.

usage: python -m tests.benchmarks.quality BENCH CHECKOUTS SPANS [--whole] [--no-vectors] [--semble PYTHON]

`questions.py` says what the folders hold. --whole indexes each checkout with its tests and docs.
--no-vectors stops each job once it is searchable, and scores only the keyword ranking.
"""

import argparse
from functools import partial

from tests.benchmarks import peers
from tests.benchmarks.measure import fresh_host
from tests.benchmarks.questions import files_set, score, spans_set


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("bench", "checkouts", "spans", "--semble"):
        parser.add_argument(name)
    parser.add_argument("--whole", action="store_true")
    parser.add_argument("--no-vectors", action="store_true")
    args = parser.parse_args()
    sets = {"files": files_set(args.bench, args.checkouts, args.whole), "spans": spans_set(args.spans)}

    with fresh_host() as (app, scratch):
        agent = app.agent()
        for one in (one for collections in sets.values() for one in collections):
            job_id = agent.start(one.folder)
            job = agent.wait(
                job_id, lambda job: job["searchable" if args.no_vectors else "completed_at"], 7200
            )
            if not job["completed_at"]:
                agent.raw("cancel_job", job_id=job_id, confirmed=True)
        # Before any vector exists, `hybrid` takes the very path of `keyword`.
        rankers = {
            "Codetray": partial(ask, agent, "hybrid"),
            "before any vector": partial(ask, agent, "keyword"),
        }
        if args.no_vectors:
            del rankers["Codetray"]
        if args.semble:
            semble = peers.Semble(args.semble, scratch)
            rankers["semble, keyword half"] = lambda one: semble.run(one.folder, texts(one), alpha=0)[
                "results"
            ]
        for ranker, answers in rankers.items():
            for name, collections in sets.items():
                print(
                    "{:22}{:7}NDCG@10 {:.3f}, {:.0f} lines a result".format(
                        ranker, name, *score(collections, answers)
                    )
                )


def ask(agent, mode, collection):
    answers = (agent.search(text, repo=str(collection.folder), mode=mode) for text in texts(collection))
    return [
        [(one["file_path"], one["start_line"], one["end_line"]) for one in found["results"]]
        for found in answers
    ]


def texts(collection):
    return [question["query"] for question in collection.questions]


if __name__ == "__main__":
    main()
