"""Whether the ranking's weights hold on a repository that they were not fitted to.

usage: python -m tests.benchmarks.weights BENCH CHECKOUTS SPANS

It takes each candidate's signals from `explain`. Then, for each repository, it fits weights from zero to all
the others' questions and scores that one with them. The weight of `repeat` is kept as it is.
"""

import statistics
import sys
from typing import NamedTuple

import numpy as np

from codetray.contract.search import MAX_RESULTS, SearchCode
from codetray.remote.client import Remote
from codetray.search.query import ParsedQuery
from codetray.search.signals import WEIGHTS
from codetray.system.home import Home
from tests.benchmarks.measure import fresh_host
from tests.benchmarks.questions import files_set, meets, ndcg, spans_set

SIGNALS = [name for name in WEIGHTS if name != "repeat"]
CANDIDATES = 2 * MAX_RESULTS
STEPS = 150


class Asked(NamedTuple):
    repository: str
    question: dict
    describes: bool
    places: list
    signals: np.ndarray  # A row for each candidate, already weighted.
    repeats: np.ndarray


def main(bench, checkouts, spans):
    sets = {"files": files_set(bench, checkouts), "spans": spans_set(spans)}
    every = [one for collections in sets.values() for one in collections]
    with fresh_host() as (app, _):
        agent = app.agent()
        for job_id in [agent.start(one.folder) for one in every]:
            agent.wait(job_id, timeout=7200)
        compare(Remote(Home.at(app.home)), sets)


def compare(host, sets):
    asked = [ask(host, one, question) for each in sets.values() for one in each for question in one.questions]
    for name, collections in sets.items():
        shipped, held_out = [], []
        for collection in collections:
            others = [one for one in asked if one.repository != collection.name]
            fitted = [fit([one for one in others if one.describes == kind]) for kind in (False, True)]
            own = [one for one in asked if one.repository == collection.name]
            shipped.append(statistics.mean(ranked(one, np.ones(len(SIGNALS))) for one in own))
            held_out.append(statistics.mean(ranked(one, fitted[one.describes]) for one in own))
        means = map(statistics.mean, (shipped, held_out))
        print("{}: shipped weights {:.3f}, fitted to the others {:.3f}".format(name, *means))


def ask(host, collection, question):
    page = host.query(
        SearchCode(question["query"], repo=str(collection.folder), limit=MAX_RESULTS, explain=True)
    )
    results = page.results + (
        host.query(SearchCode(cursor=page.next_cursor)).results if page.next_cursor else ()
    )
    return Asked(
        collection.name,
        question,
        ParsedQuery.of(question["query"]).describes,
        [(one.file_path, one.start_line, one.end_line) for one in results],
        np.array([[one.signals.get(name, 0) for name in SIGNALS] for one in results]),
        np.array([one.signals.get("repeat", 0) for one in results]),
    )


def ranked(asked, factors):
    """Rank the candidates with each signal's weight multiplied by its factor."""
    scores = asked.signals @ factors
    order = np.argsort(-scores)
    seen = {}
    for at in order:
        seen[asked.places[at][0]] = place = seen.get(asked.places[at][0], 0) + 1
        scores[at] += WEIGHTS["repeat"][asked.describes] * np.log(place)
    return ndcg(asked.question, [asked.places[at] for at in np.argsort(-scores)])


def fit(asked):
    """Gradient ascent on the softmax chance of a right answer."""
    signals = np.zeros((len(asked), CANDIDATES, len(SIGNALS)), np.float32)
    offsets = np.full(signals.shape[:2], -1e3, np.float32)
    right = np.zeros(signals.shape[:2], bool)
    for row, one in enumerate(asked):
        size, targets = len(one.places), [*one.question["relevant"], *one.question.get("secondary", ())]
        signals[row, :size], offsets[row, :size] = one.signals - one.signals.mean(axis=0), one.repeats
        right[row, :size] = [any(meets(target, *place) for target in targets) for place in one.places]
    spread = signals.std(axis=(0, 1)) + 1e-6
    signals, offsets, right = (part[right.any(axis=1)] for part in (signals / spread, offsets, right))
    weights = np.zeros(len(SIGNALS), np.float32)
    for _ in range(STEPS):
        scores = signals @ weights + offsets
        chances = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-20
        pull = chances * right / (chances * right).sum(axis=1, keepdims=True) - chances / chances.sum(
            axis=1, keepdims=True
        )
        weights += 0.3 * (pull.reshape(-1) @ signals.reshape(-1, len(SIGNALS)) / len(pull) - 0.005 * weights)
    return weights / spread


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
