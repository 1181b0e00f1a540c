"""Which files import which, and the cycles among them."""

from collections import deque

from msgspec.structs import replace

from codetray.graph.components import Edges, components, reversed_edges
from codetray.graph.facts import NONE
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Package
from codetray.rules.evaluation.context import Cycle
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.system.lazy import lazy_property


def imported_files(graph: Graph, use: ReferenceSubject) -> list[str]:
    """Return the files that an import names, rather than those that a re-exported name comes from."""
    if use.reference.imported == NONE:
        return []
    one = use.unit.facts.imports[use.reference.imported]
    graph.linker.start_file(use.unit)
    named = graph.linker.imported(use.unit, one) or ()
    modules = graph.linker.imported(use.unit, replace(one, member="")) or ()
    is_submodule = any(isinstance(value, Package) or value.symbol.kind == "module" for value in named)
    is_in_a_file = any(isinstance(value, Definition) for value in modules)
    values = modules if is_in_a_file and not is_submodule else named
    paths = (
        path
        for value in values
        for path in (value.paths if isinstance(value, Package) else [value.unit.path])
    )
    return [path for path in dict.fromkeys(paths) if path != use.unit.path]


class Imports:
    """The graph of imports between files."""

    def __init__(self, edges: Edges) -> None:
        self.edges = edges
        self._next_towards: dict[str, dict[str, str]] = {}

    def cycle(self, importer: str, imported: str) -> Cycle | None:
        """Return the shortest cycle that starts with this import, or None. It ends where it starts."""
        if self._component.get(imported) != self._component[importer]:
            return None
        route, following = [importer, imported], self._towards(importer)
        while route[-1] != importer:
            route.append(following[route[-1]])
        return tuple(route)

    def _towards(self, goal: str) -> dict[str, str]:
        """Map each file of `goal`'s component to the next file on its shortest path to `goal`."""
        if goal not in self._next_towards:
            following, queue = {goal: goal}, deque([goal])
            while queue:
                path = queue.popleft()
                for importer in self._importers[path]:
                    if importer not in following and self._component[importer] == self._component[goal]:
                        following[importer] = path
                        queue.append(importer)
            self._next_towards[goal] = following
        return self._next_towards[goal]

    @lazy_property
    def _importers(self) -> dict[str, list[str]]:
        return reversed_edges(self.edges)

    @lazy_property
    def _component(self) -> dict[str, str]:
        """A file that stands for the strongly connected component of each file."""
        return {path: component[0] for component in components(self.edges) for path in component}
