"""Which files import which, and the cycles among them."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Protocol

from msgspec.structs import replace

from codetray.graph.components import Edges, components, reversed_edges
from codetray.graph.facts import NONE
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Package, Unit
from codetray.rules.evaluation.context import Cycle, Dependencies, EvaluationContext
from codetray.rules.evaluation.logic import Predicate
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.language.expressions import Acyclic, Expression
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


class ImportGraphs(Protocol):
    """What a checker knows of each test for cycles."""

    def imports(self, test: Acyclic, finder: "CycleFinder") -> Imports:
        """Return the graph of the imports that a test counts, which is built with the finder if need be."""

    def rule_id(self, test: Acyclic) -> str: ...


class CycleFinder:
    """Answers the tests for cycles. An import that a comment suppresses is part of none."""

    def __init__(
        self,
        context: EvaluationContext,
        graphs: ImportGraphs,
        predicate: Callable[[Expression, str], Predicate],
    ) -> None:
        self.context = context
        self._graphs = graphs
        self._predicate = predicate
        self._imported_files: dict[tuple[Unit, int], list[str]] = {}

    def through(self, test: Acyclic, use: ReferenceSubject) -> Cycle | None:
        """Return the shortest cycle through an import, if there is one."""
        for path in self._counted_imports(test, use):
            found = self._graphs.imports(test, self).cycle(use.unit.path, path)
            self.context.dependencies.cycles[test, path] = found
            if found:
                return found
        return None

    def edges(self, test: Acyclic, paths: Iterable[str]) -> Edges:
        found = dict.fromkeys(paths, tuple[str, ...]())
        own, self.context.dependencies = self.context.dependencies, Dependencies()
        for unit in self.context.graph.units(found):
            uses = (ReferenceSubject(unit, one) for one in unit.facts.references if one.imported != NONE)
            found[unit.path] = tuple(
                sorted({path for use in uses for path in self._counted_imports(test, use)})
            )
        self.context.dependencies = own
        return found

    def _counted_imports(self, test: Acyclic, use: ReferenceSubject) -> list[str]:
        if use.reference.imported == NONE or not self._is_counted(test, use):
            return []
        self.context.dependencies.follows_links = True
        key = use.unit, use.reference.imported
        if key not in self._imported_files:
            self._imported_files[key] = imported_files(self.context.graph, use)
        return self._imported_files[key]

    def _is_counted(self, test: Acyclic, use: ReferenceSubject) -> bool:
        ids, line = [self._graphs.rule_id(test)], use.reference.start_line
        if any(one.covers(ids, line) for one in self.context.file(use.unit).suppressions):
            return False
        # The answer is kept for the whole check, so it must not depend on the domains that are open now.
        outer, self.context.outer = self.context.outer, []
        try:
            return not test.filter or bool(self._predicate(test.filter, "reference")(use))
        finally:
            self.context.outer = outer
