"""Working out which files may link differently after an edit.

A link is a walk over names. It can change only if one of them did: its definition or import differs, or
its value, its bases or its import mention another that changed. That takes in many files if the name is
a common one, so a language that can be traced is left to a `Trace`, which knows what each link really read.
"""

from codetray.graph.facts import WILDCARD
from codetray.graph.graph import Graph
from codetray.graph.outlines import LinkOutline, differences, link_outline, resting_on
from codetray.graph.trace import Trace
from codetray.graph.units import Unit
from codetray.languages.registry import LINKINGS, linked_with

# Past this, following names would cost more than it could save.
_MOST_FILES_FOLLOWED = 400


class Changes:
    """Follows the edits to one set of paths, and tells which files they may relink."""

    def __init__(self) -> None:
        self.trace = Trace()
        self._watched: set[str] = set()
        self._outlines: dict[str, LinkOutline] = {}

    def watch(self, graph: Graph, language: str) -> None:
        """Follow from now on the edits to all the files that those of `language` can link to.

        If it is cut short, it keeps the outlines that it has made, and the next call goes on from there.
        """
        if not graph.resolver(language).is_traceable and (languages := linked_with(language) - self._watched):
            for path, other in graph.sources.languages.items():
                if other in languages and path not in self._outlines:
                    self._outlines[path] = _outline(graph.unit(path))
            self._watched |= languages

    def affected_by(self, graph: Graph, edited: set[str]) -> set[str] | None:
        """Return the files that the edits may relink, or None if that could be any file.

        If it is cut short it changes nothing, so it can be called again with the same edits.
        """
        outlines = {path: _outline(graph.unit(path)) for path in edited & self._outlines.keys()}
        affected = _depending_on(self._changed_names(graph, outlines), graph)
        traced = self.trace.affected_by(graph, edited)
        self._outlines |= outlines
        return None if affected is None or traced is None else affected | traced

    def _changed_names(self, graph: Graph, outlines: dict[str, LinkOutline]) -> set[str]:
        names: set[str] = set()
        for path, after in outlines.items():
            unit = graph.unit(path)
            differing = differences(self._outlines[path], after)
            names |= {name for name, exposure in differing if exposure}
            names |= resting_on({name for name, _ in differing}, unit) if unit else {WILDCARD}
        return names


def _depending_on(names: set[str], graph: Graph) -> set[str] | None:
    """Return the files whose links may pass through any of these names, or None if that could be any."""
    if names and any(one.root_package_file in graph.sources.languages for one in LINKINGS.values()):
        return None
    affected: set[str] = set()
    pending = names
    while pending:
        paths = {path for name in pending for path in graph.sources.mentioning(name)}
        affected |= paths
        if WILDCARD in pending or len(affected) > _MOST_FILES_FOLLOWED:
            return None
        pending = {name for unit in graph.units(paths) for name in resting_on(names, unit)} - names
        names = names | pending
    return affected


def _outline(unit: Unit | None) -> LinkOutline:
    return link_outline(unit, LINKINGS[unit.language].export_list) if unit else {}
