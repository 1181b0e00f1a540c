"""A record of the names that each file's links went through, which tells just what an edit can relink.

It suits the languages whose resolver `is_traceable`. It holds only paths and names, so it keeps no graph in
memory, and serves for as long as the set of files and their layout stay the same.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from codetray.graph.facts import WILDCARD
from codetray.graph.graph import Graph, ResolverSpec, Sources
from codetray.graph.linker import Linker
from codetray.graph.memo import Memo
from codetray.graph.outlines import Exposure, LinkOutline, differences, link_outline, resting_on
from codetray.graph.units import Resolution, Unit

# A node is a path and a name, and stands for every question about that name in that file.
_Node = tuple[str, str]
_ANY_FILE = ""
_OWN_LINKS = "<links>"  # This is the name of the node for a file's own references.
_LAYOUT: _Node = _ANY_FILE, "<layout>"  # Every link rests on this.
_BYTES_PER_NODE = 700


class Trace:
    """Which names rest on which, over all the `TracedGraph`s that were made with it.

    It only grows. An entry that no longer holds costs a needless relink, and nothing else.
    """

    def __init__(self) -> None:
        self.users: dict[_Node, set[_Node]] = defaultdict(set)
        self.outlines: dict[str, LinkOutline] = {}

    def size(self) -> int:
        return len(self.users) * _BYTES_PER_NODE

    def fork(self) -> "Trace":
        """Return a trace that can follow edits while other threads go on with this one."""
        forked = Trace()
        forked.users, forked.outlines = self.users, self.outlines.copy()
        return forked

    def affected_by(self, graph: Graph, edited: Iterable[str]) -> set[str] | None:
        """Return the files that the edits may relink, or None if that could be any traced file.

        If it is cut short it changes nothing, so it can be called again with the same edits.
        """
        languages = graph.sources.languages
        paths = (path for path in edited if self.outlines and graph.resolver(languages[path]).is_traceable)
        units = {path: graph.unit(path) for path in paths}
        outlines = {path: link_outline(unit) for path, unit in units.items()}
        changed = [node for path, unit in units.items() for node in self._changed(path, unit, outlines[path])]
        self.outlines |= outlines
        reached = set(changed)
        while changed:
            fresh = self.users.get(changed.pop(), set()) - reached
            reached |= fresh
            changed += fresh
        return None if _LAYOUT in reached else {path for path, name in reached if name == _OWN_LINKS}

    def _changed(self, path: str, unit: Unit | None, after: LinkOutline) -> Iterator[_Node]:
        # A file that no link has read matters only if it now has something that is searched for.
        before = self.outlines.get(path)
        if before is not None and bool(before) != bool(after):
            yield _LAYOUT
        if unit is None:
            return
        differing = differences(before or {}, after)
        if any(name in unit.resolver.layout_imports for name, _ in differing):
            yield _LAYOUT
        yield from ((_ANY_FILE, name) for name, exposure in differing if exposure is Exposure.SEARCH)
        names = {name for name, exposure in differing if exposure}
        names |= resting_on({name for name, exposure in differing if not exposure}, unit)
        if WILDCARD in names:
            yield from (node for node in list(self.users) if node[0] == path)
        yield from ((path, name) for name in names)


class TracedGraph(Graph):
    """A graph that records in a trace what its links rest on. Unlike others, it has one user at a time."""

    def __init__(self, sources: Sources, resolver_of: Callable[[str], ResolverSpec], trace: Trace) -> None:
        super().__init__(sources, resolver_of)
        self._trace = trace
        self.linker = Linker(self, _TracingMemo(trace))

    def unit(self, path: str) -> Unit | None:
        unit = super().unit(path)
        if path not in self._trace.outlines:
            language = self.sources.languages.get(path)
            if language and self.resolver(language).is_traceable:
                self._trace.outlines[path] = link_outline(unit)
        return unit


class _TracingMemo(Memo):
    def __init__(self, trace: Trace) -> None:
        super().__init__()
        self._users = trace.users
        self._asker: _Node = _ANY_FILE, ""

    def once(self, question: Any, answer: Callable[[], Resolution]) -> Resolution:
        subject = question[0]
        unit = subject if type(subject) is Unit else subject[0]
        if type(unit) is not Unit or not unit.resolver.is_traceable:
            return super().once(question, answer)
        outer, node = self._asker, (unit.path, question[1])
        self._users[node].add(outer)
        if (resolution := self._settled.get(question)) is not None:
            return resolution
        self._asker = node
        try:
            return super().once(question, answer)
        finally:
            self._asker = outer

    def start_file(self, unit: Unit) -> None:
        self._asker = unit.path, _OWN_LINKS

    def note(self, unit: Unit | None, name: str, *, is_layout: bool = False) -> None:
        if unit is None or unit.resolver.is_traceable:
            self._users[unit.path if unit else _ANY_FILE, name].add(_LAYOUT if is_layout else self._asker)
