"""The links of the files that overviews have looked at, of which an edit undoes as few as it can."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from codetray.analysis.name_index import NameIndex
from codetray.analysis.snapshot import Snapshot
from codetray.graph.graph import Graph
from codetray.graph.trace import Trace, TracedGraph
from codetray.graph.units import Unit
from codetray.languages.registry import is_layout_file, module_name, resolver_of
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
        # This has one file that defines each name that was asked about, or None if there is none.
        self._definers: dict[str, str | None] = {}

    def size(self) -> int:
        names = len(self._definers) + sum(map(len, list(self._labels.values())))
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

        def is_defined(name: str) -> bool:
            return self._definers.setdefault(name, _definer(defined, name)) is not None

        links = links_of(snapshot, traced, path, is_defined)
        homes = {home for home, _ in (*links.definitions, *links.extensions)}
        for unit in traced.units(home for home in homes if home not in self._labels):
            self._labels[unit.path] = _labels_of(unit)
        self.by_path[path] = links

    def after(self, snapshot: Snapshot, edited: set[str]) -> "LinkCache":
        """Return a cache of what still holds in a snapshot with the same paths, of which some are edited."""
        # Other threads may be adding to this one, so the links are copied before what they rest on.
        kept, newer = self.by_path.copy(), LinkCache()
        if not self._trace.outlines or any(map(is_layout_file, edited)):
            return newer
        graph, trace = snapshot.graph, self._trace.fork()
        if (affected := trace.affected_by(graph, edited)) is None:
            return newer
        newer._trace, newer._labels, newer._definers = trace, self._labels.copy(), self._definers.copy()
        affected |= edited | newer._update_definers(snapshot, edited)
        moves = newer._update_labels(graph, edited)
        newer.by_path = {
            path: _moved(links, moves)
            for path, links in kept.items()
            if path not in affected and _is_traceable(graph, path)
        }
        return newer

    def _update_definers(self, snapshot: Snapshot, edited: set[str]) -> set[str]:
        """Return the files that spell a name which has got its first definition, or lost its last."""
        index, affected = snapshot.definitions.sources.names, set[str]()
        names = {name for name, path in self._definers.items() if path in edited}
        for unit in snapshot.graph.units(edited):
            names.update(unit.facts.defined(), [module_name(unit.path, unit.language)])
        for name in names & self._definers.keys():
            before, self._definers[name] = self._definers[name], _definer(index, name)
            if (before is None) != (self._definers[name] is None):
                affected.update(index.mentioning(name))
        return affected

    def _update_labels(self, graph: Graph, edited: set[str]) -> dict[DefinitionKey, DefinitionKey]:
        """Return where the definitions in the edited files have moved to."""
        moves = {}
        for unit in graph.units(edited & self._labels.keys()):
            before, self._labels[unit.path] = self._labels[unit.path], _labels_of(unit)
            for old, new in _renumbering(before, self._labels[unit.path]).items():
                moves[unit.path, old] = unit.path, new
        return moves


def _definer(index: NameIndex, name: str) -> str | None:
    return next(iter(index.defining(name)), None)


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
