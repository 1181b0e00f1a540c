"""The signals from the symbol graph. The cause of a bug is often one step on from where it shows."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from codetray.analysis.arrays import Scores
from codetray.analysis.snapshot import Snapshot
from codetray.contract.budget import OutOfTimeError, at_most
from codetray.graph.facts import Reference
from codetray.graph.resolutions import declared
from codetray.graph.units import Definition
from codetray.search.candidates import Candidate
from codetray.search.notices import SearchNotices
from codetray.search.signals import Signals

_SECONDS = 1.0
_SEEDS = 5
# A seed that is this many points behind the best passes on about a third as much.
_POINTS_BEHIND = 3.0
# A seed gets a share too, or else what it uses would overtake it.
_OWN_SHARE = 0.7


def graph_signals(candidates: Sequence[Candidate], scores: Scores, notices: SearchNotices) -> Signals:
    seeds = partial(_seeds, candidates, scores)
    try:
        with at_most(_SECONDS):
            return {
                "imported_by_best": _imported(candidates, seeds(lambda one: (one.snapshot, one.file))),
                "called_by_best": _called(candidates, seeds(lambda one: one.definition)),
            }
    except OutOfTimeError:
        notices.ranked_without("the symbol graph", "it is still being loaded")
        return {}


def _seeds(
    candidates: Sequence[Candidate], scores: Scores, key: Callable[[Candidate], Hashable]
) -> Iterator[tuple[Candidate, float]]:
    """Yield the best candidate of each of the best files or definitions, and how much it has to pass on."""
    best: dict[Hashable, int] = {}
    for at in np.argsort(-scores, kind="stable").tolist():
        best.setdefault(key(candidates[at]), at)
    for at in islice(best.values(), _SEEDS):
        yield candidates[at], math.exp((scores[at] - scores.max()) / _POINTS_BEHIND)


def _imported(candidates: Sequence[Candidate], seeds: Iterator[tuple[Candidate, float]]) -> Scores:
    shares: dict[tuple[Snapshot, str], float] = defaultdict(float)
    for seed, share in seeds:
        imports = Counter(one.unit.path for one in _targets(seed, lambda use: use.imported >= 0))
        strengths = {path: times / (times + 1) for path, times in imports.items()} | {
            seed.file.path: _OWN_SHARE
        }
        for path, strength in strengths.items():
            shares[seed.snapshot, path] = max(shares[seed.snapshot, path], share * strength)
    return np.array([shares[one.snapshot, one.file.path] for one in candidates], np.float32)


def _called(candidates: Sequence[Candidate], seeds: Iterator[tuple[Candidate, float]]) -> Scores:
    spans: dict[tuple[Snapshot, str], list[tuple[int, int, float]]] = defaultdict(list)
    for seed, share in seeds:
        own = [
            (one.chunk.start_line, one.chunk.end_line)
            for one in candidates
            if one.definition == seed.definition
        ]
        spans[seed.snapshot, seed.file.path] += [(*lines, share) for lines in own]
        for one in _targets(seed, partial(_is_within, own)):
            if one.symbol.shape == "callable":
                spans[seed.snapshot, one.unit.path].append(
                    (one.symbol.start_line, one.symbol.end_line, share)
                )

    def share_of(one: Candidate) -> float:
        around = spans[one.snapshot, one.file.path]
        overlapping = (
            share
            for first, last, share in around
            if first <= one.chunk.end_line and one.chunk.start_line <= last
        )
        return max(overlapping, default=0)

    return np.array(list(map(share_of, candidates)), np.float32)


def _is_within(spans: Sequence[tuple[int, int]], use: Reference) -> bool:
    return any(first <= use.line <= last for first, last in spans)


def _targets(seed: Candidate, is_wanted: Callable[[Reference], bool]) -> set[Definition]:
    """Return the definitions that some of the references in a candidate's file stand for."""
    graph = seed.snapshot.graph
    links = (
        graph.linker.link(unit, one)
        for unit in graph.units([seed.file.path])
        for one in filter(is_wanted, unit.references)
    )
    return {one for link in links for one in declared(link) if isinstance(one, Definition)}
