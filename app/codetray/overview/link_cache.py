"""The links of the files that overviews have looked at, of which an edit undoes as few as it can."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from codetray.analysis.snapshot import Snapshot
from codetray.graph.graph import Graph
from codetray.graph.trace import Trace, TracedGraph
from codetray.graph.units import Unit
from codetray.languages.registry import is_layout_file, resolver_of
from codetray.overview.links import DefinitionKey, FileLinks, links_of

_BYTES_PER_LINKED_FILE = 2000
_BYTES_PER_NAME = 100

# This has the kind and the name of each of a file's symbols, by which it is found again when it has moved.
_Labels = Sequence[tuple[str, str]]


class LinkCache:
    """What each linked file of one generation uses. Threads share it, and store only finished values.

    Only the links of a language that can be traced outlive an edit.
    """

    def __init__(self) -> None:
        self.by_path: dict[str, FileLinks] = {}
        self._trace = Trace()
        self._labels: dict[str, _Labels] = {}
        self._is_defined: dict[str, bool] = {}

    def size(self) -> int:
        names = len(self._is_defined) + sum(map(len, list(self._labels.values())))
        return len(self.by_path) * _BYTES_PER_LINKED_FILE + names * _BYTES_PER_NAME + self._trace.size()

    def traced_graph(self, snapshot: Snapshot) -> Graph:
        """Return a graph for one thread to give to `link`."""
        return TracedGraph(snapshot.graph.sources, resolver_of, self._trace)

    def link(self, snapshot: Snapshot, traced: Graph, path: str) -> None:
        """Work out a file's links, unless they are known."""
        if path in self.by_path:
            return
        defined = snapshot.definitions.sources.names
        if not _is_traceable(snapshot.graph, path):
            self.by_path[path] = links_of(snapshot, snapshot.graph, path, defined.__contains__)
            return
        links = links_of(
            snapshot, traced, path, lambda name: self._is_defined.setdefault(name, name in defined)
        )
        for unit in traced.units(
            {one for one, _ in (*links.definitions, *links.extensions)} - self._labels.keys()
        ):
            self._labels[unit.path] = _labels_of(unit)
        self.by_path[path] = links

    def after(self, snapshot: Snapshot, edited: set[str]) -> "LinkCache":
        """Return a cache of what still holds in a snapshot with the same paths, of which some are edited."""
        # Other threads may be adding to this one, so the links are copied before what they rest on.
        kept, newer = self.by_path.copy(), LinkCache()
        if not self._trace.outlines or any(map(is_layout_file, edited)):
            return newer
        graph, defined, trace = snapshot.graph, snapshot.definitions.sources.names, self._trace.fork()
        if (affected := trace.affected_by(graph, edited)) is None:
            return newer
        newer._trace, newer._labels = trace, self._labels.copy()
        for name, was_defined in self._is_defined.copy().items():
            newer._is_defined[name] = name in defined
            if newer._is_defined[name] != was_defined:
                affected.update(graph.sources.mentioning(name))
        moves: dict[DefinitionKey, DefinitionKey] = {}
        for unit in graph.units(edited & newer._labels.keys()):
            before, newer._labels[unit.path] = newer._labels[unit.path], _labels_of(unit)
            moves |= {
                (unit.path, a): (unit.path, b)
                for a, b in _renumbering(before, newer._labels[unit.path]).items()
            }
        newer.by_path = {
            path: _moved(links, moves)
            for path, links in kept.items()
            if path not in affected and path not in edited and _is_traceable(graph, path)
        }
        return newer


def _is_traceable(graph: Graph, path: str) -> bool:
    return graph.resolver(graph.sources.languages[path]).is_traceable


def _labels_of(unit: Unit) -> _Labels:
    return [(one.kind, one.name) for one in unit.symbols]


def _renumbering(before: _Labels, after: _Labels) -> dict[int, int]:
    """Return the new index of each symbol. It is right for those whose namesakes are as they were."""
    indexes = defaultdict(list)
    for index, label in reversed(list(enumerate(after))):
        indexes[label].append(index)
    return {index: indexes[label].pop() for index, label in enumerate(before) if indexes[label]}


def _moved(links: FileLinks, moves: dict[DefinitionKey, DefinitionKey]) -> FileLinks:
    if moves.keys().isdisjoint(links.definitions) and moves.keys().isdisjoint(links.extensions.keys()):
        return links
    extensions = Counter({moves.get(key, key): lines for key, lines in links.extensions.items()})
    return FileLinks(links.paths, frozenset(moves.get(key, key) for key in links.definitions), extensions)
