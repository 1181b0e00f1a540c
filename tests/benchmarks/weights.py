"""Whether the ranking's weights hold on a repository that they were not fitted to.

usage: python -m tests.benchmarks.weights BENCH CHECKOUTS SPANS [--home FOLDER]

It takes each candidate's signals from `explain`. Then, for each repository, it fits weights from zero to all
the others' questions and scores that one with them. Each weight keeps its sign, and those in `KEPT` stay as
they are. Last, it prints the weights that fit all the questions.
"""

import argparse
import statistics
from functools import cache
from typing import NamedTuple

import numpy as np

from codetray.analysis.arrays import places_in_groups
from codetray.contract.search import MAX_RESULTS, SearchCode
from codetray.remote.client import Remote
from codetray.search.query import ParsedQuery
from codetray.search.query.intent import QueryKind
from codetray.search.signals import WEIGHTS
from codetray.system.home import Home
from tests.benchmarks import questions
from tests.benchmarks.measure import fresh_host

VARIETY = ("repeat", "same_definition")
# These are promises about the order, rather than guesses at it.
KEPT = ("side_role", "defines_query")
SIGNALS = [name for name in WEIGHTS if name not in (*VARIETY, *KEPT)]
STEPS = 120
PENALTY = 0.02
# A fix's message is written with hindsight, so it says less of how a report is to be ranked.
FIX_COUNTS_AS = 0.3


class Asked(NamedTuple):
    set_name: str
    repository: str
    question: dict
    kind: QueryKind
    places: list
    files: np.ndarray  # A number for each candidate's file.
    definitions: np.ndarray
    signals: np.ndarray  # A row for each candidate, already weighted.
    kept: np.ndarray


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("bench", "checkouts", "spans", "--home"):
        parser.add_argument(name)
    args = parser.parse_args()
    sets = {
        "files": questions.files_set(args.bench, args.checkouts),
        "spans": questions.spans_set(args.spans),
        "reports": questions.reports_set(args.bench, args.checkouts),
        "fixes": questions.fixes_set(args.bench, args.checkouts),
    }
    with fresh_host(home=args.home) as (app, _):
        agent, host = app.agent(), Remote(Home.at(app.home))
        index = cache(lambda folder, **more: agent.wait(agent.start(folder, **more), timeout=7200))
        asked = [
            ask(host, index, name, collection, question)
            for name, collections in sets.items()
            for collection in collections
            for question in collection.questions
        ]
    compare(asked, sets)


def ask(host, index, set_name, collection, question):
    branch = {"branch": question["commit"]} if "commit" in question else {}
    index(collection.folder, **branch)
    query = question["query"]
    page = host.query(
        SearchCode(query, repo=str(collection.folder), limit=MAX_RESULTS, explain=True, **branch)
    )
    results = list(page.results)
    while page.next_cursor:
        page = host.query(SearchCode(cursor=page.next_cursor))
        results += page.results
    results.sort(key=lambda one: (one.file_path, one.symbol or "", one.start_line))
    return Asked(
        set_name,
        collection.name,
        question,
        ParsedQuery(query).kind,
        [(one.file_path, one.start_line, one.end_line) for one in results],
        numbered(one.file_path for one in results),
        numbered((one.file_path, one.symbol or one.start_line) for one in results),
        np.array([[one.signals.get(name, 0) for name in SIGNALS] for one in results], np.float32),
        np.array([sum(one.signals.get(name, 0) for name in KEPT) for one in results], np.float32),
    )


def numbered(keys):
    numbers = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def compare(asked, set_names):
    @cache
    def factors(kind, without=None):
        return fit([one for one in asked if one.kind is kind and one.repository != without])

    for name in set_names:
        own = [one for one in asked if one.set_name == name]
        shipped = figures(own, lambda one: np.ones(len(SIGNALS)))
        held_out = figures(own, lambda one: factors(one.kind, one.repository))
        print(f"{name}: shipped weights {shipped}; fitted to the others {held_out}", flush=True)
    for name, fitted in zip(SIGNALS, np.transpose([factors(kind) for kind in QueryKind]), strict=True):
        print(f"{name:20}", *(f"{one:6.2f}" for one in fitted * WEIGHTS[name]))


def figures(asked, factors_of):
    rankings = [(one, ranked(one, factors_of(one))) for one in asked]
    if "path" in asked[0].question:
        means = questions.mean_shares(questions.shares(one.question, places) for one, places in rankings)
        return ", ".join(f"{one:.3f}" for one in means)
    by_repository = {}
    for one, places in rankings:
        by_repository.setdefault(one.repository, []).append(questions.ndcg(one.question, places))
    return f"{statistics.mean(map(statistics.mean, by_repository.values())):.3f}"


def ranked(asked, factors):
    """Rank the candidates with each signal's weight multiplied by its factor."""
    scores = asked.signals @ factors + asked.kept
    repeat, same = (WEIGHTS[name][asked.kind] for name in VARIETY)
    penalties = repeat * np.log1p(places_in_groups(asked.files, scores))
    penalties += same * places_in_groups(asked.definitions, scores).clip(max=1)
    return [asked.places[at] for at in np.argsort(-(scores + penalties), kind="stable")]


class Choice:
    """The softmax chance that each question picks a right group of candidates, by the group's best score."""

    def __init__(self, asked, groups_of, is_right):
        groups = np.concatenate([groups_of(one) for one in asked])
        owners = np.repeat(np.arange(len(asked)), [len(one.places) for one in asked])
        is_first = (np.diff(groups, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)
        self._starts, self._groups = np.flatnonzero(is_first), is_first.cumsum() - 1
        self._owners = owners[self._starts]
        right = [is_right(one.question, place) for one in asked for place in one.places]
        self._right = np.maximum.reduceat(right, self._starts)
        counts = np.array([FIX_COUNTS_AS if one.set_name == "fixes" else 1 for one in asked])
        self._shares = (counts / counts.sum() * (np.bincount(self._owners, self._right) > 0))[self._owners]

    def gradient(self, scores):
        """Return by how much each score should rise for the logarithm of that chance to rise."""
        best = np.maximum.reduceat(scores, self._starts)
        odds = np.exp(best.astype(float))
        right, every = (np.bincount(self._owners, one)[self._owners] for one in (odds * self._right, odds))
        pull = self._shares * odds * (self._right / (right + 1e-300) - 1 / every)
        is_best = scores == best[self._groups]
        return (pull / np.add.reduceat(is_best, self._starts))[self._groups] * is_best


def fit(asked):
    """Return the factors that make the right file, and the right definition, the likeliest."""
    choices = (
        Choice(asked, lambda one: one.files, is_in_file),
        Choice(asked, lambda one: one.definitions, is_hit),
    )
    signals, kept = (
        np.concatenate([one.signals for one in asked]),
        np.concatenate([one.kept for one in asked]),
    )
    # The spread among the best candidates is what matters, since many signals are 0 for all the others.
    best = [one.signals[np.argsort(-one.signals.sum(axis=1) - one.kept)[:20]] for one in asked]
    spread = np.concatenate([one - one.mean(axis=0) for one in best]).std(axis=0) + 1e-6
    signals /= spread
    weights, speed = np.zeros((2, len(SIGNALS)), np.float32)
    for _ in range(STEPS):
        scores = signals @ weights + kept
        pull = sum(one.gradient(scores) for one in choices).astype(np.float32)
        speed = 0.8 * speed + pull @ signals - PENALTY * weights
        weights = (weights + 0.05 * speed).clip(min=0)
    return weights / spread


def is_hit(question, place):
    return any(questions.meets(target, *place) for target in questions.targets_of(question))


def is_in_file(question, place):
    return place[0] == question.get("path") or is_hit(question, (place[0], 0, float("inf")))


if __name__ == "__main__":
    main()
