"""NDCG@10 of `search_code` on the files set and the spans set, beside semble's.

usage: python -m tests.benchmarks.quality BENCH CHECKOUTS SPANS [--home FOLDER] [--semble PYTHON]

`questions.py` says what the folders hold. The files set is asked three ways: of each source folder, of each
whole checkout, and of all the source folders at once. --home keeps the index, for the next run to start from.
"""

import argparse
from functools import partial

from tests.benchmarks import peers
from tests.benchmarks.measure import fresh_host
from tests.benchmarks.questions import files_set, places, score, spans_set

PROJECT = "source-folders"
# None of the repositories is about any of these.
ELSEWHERE = [
    "chocolate cake recipe",
    "weather forecast for tomorrow",
    "how to train a puppy",
    "mortgage interest calculator",
    "kubernetes pod autoscaling",
    "credit card payment refund",
    "bluetooth device pairing",
    "render 3D shadows with ray tracing",
    "where is the invoice PDF generated",
    "Calculate the orbit of a planet.",
]


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("bench", "checkouts", "spans", "--home", "--semble"):
        parser.add_argument(name)
    args = parser.parse_args()
    files, whole = files_set(args.bench, args.checkouts), files_set(args.bench, args.checkouts, whole=True)
    sets = {"files": files, "files, whole checkouts": whole, "spans": spans_set(args.spans)}

    with fresh_host(home=args.home) as (app, scratch):
        agent = app.agent()
        for one in (one for collections in sets.values() for one in collections):
            agent.wait(agent.start(one.folder), timeout=7200)
        for one in files:
            agent.wait(agent.start(one.folder, project_id=PROJECT), timeout=7200)
        # Before any vector exists, `hybrid` takes the very path of `keyword`.
        for mode in ("hybrid", "keyword"):
            for name, collections in sets.items():
                show(f"{mode}, {name}", collections, partial(ask, agent, mode))
            show(f"{mode}, files, all at once", files, partial(ask_all, agent, mode))
            own = [is_weak(agent, mode, one, text) for one in whole for text in texts(one)]
            elsewhere = [is_weak(agent, mode, one, text) for one in whole for text in ELSEWHERE]
            for name, weak in (("their own", own), ("off-topic", elsewhere)):
                print(f"{mode}, weak answers to {name} questions: {sum(weak)} of {len(weak)}")
        if args.semble:
            semble = peers.Semble(args.semble, scratch)
            for name in ("files", "spans"):
                show(f"semble's keyword half, {name}", sets[name], partial(ask_semble, semble))


def show(name, collections, answers):
    print("{:36}NDCG@10 {:.3f}, {:.0f} lines a result".format(name, *score(collections, answers)), flush=True)


def ask(agent, mode, collection):
    return [places(agent.search(text, repo=str(collection.folder), mode=mode)) for text in texts(collection)]


def ask_all(agent, mode, collection):
    """Ask every repository. A result from another one takes up its place, and answers nothing."""
    answers = (agent.search(text, project_id=PROJECT, mode=mode) for text in texts(collection))
    return [
        [
            place if one["repo_path"] == str(collection.folder) else ("elsewhere", *place[1:])
            for one, place in zip(found["results"], places(found), strict=True)
        ]
        for found in answers
    ]


def ask_semble(semble, collection):
    return semble.run(collection.folder, texts(collection), alpha=0)["results"]


def is_weak(agent, mode, collection, text):
    found = agent.search(text, repo=str(collection.folder), mode=mode)
    return not found["results"] or "weak" in found


def texts(collection):
    return [question["query"] for question in collection.questions]


if __name__ == "__main__":
    main()
