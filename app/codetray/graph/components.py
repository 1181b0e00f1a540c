"""The strongly connected components of a graph of files, found by Kosaraju's algorithm."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

Edges = Mapping[str, tuple[str, ...]]


def components(edges: Edges) -> Iterator[list[str]]:
    """Yield the files of each component. One comes before all those that it has edges to."""
    sources, seen = reversed_edges(edges), set()
    for root in reversed(list(_in_finishing_order(edges))):
        component, pending = [], [root]
        while pending:
            if (path := pending.pop()) not in seen:
                seen.add(path)
                component.append(path)
                pending += sources[path]
        if component:
            yield component


def reversed_edges(edges: Edges) -> defaultdict[str, list[str]]:
    found = defaultdict(list)
    for path, targets in edges.items():
        for other in targets:
            found[other].append(path)
    return found


def _in_finishing_order(edges: Edges) -> Iterator[str]:
    seen: set[str] = set()
    pending = [(path, False) for path in edges]
    while pending:
        path, is_finished = pending.pop()
        if is_finished:
            yield path
        elif path not in seen:
            seen.add(path)
            pending += [(path, True), *((other, False) for other in edges.get(path, ()))]
