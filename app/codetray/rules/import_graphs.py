"""The graph of imports that each test for cycles counts, kept from one check to the next."""

from collections.abc import Callable, Iterable

from codetray.contract.budget import checkpoint
from codetray.graph.graph import Graph
from codetray.rules.evaluation.context import Dependencies
from codetray.rules.evaluation.cycles import CycleFinder, Imports
from codetray.rules.files.rulebook import Rule
from codetray.rules.language.expressions import Acyclic


class KeptImportGraphs:
    """The `ImportGraphs` of a checker. It calls `watch` with the files of each graph that it has built."""

    def __init__(self, rules: Iterable[Rule], watch: Callable[[Graph, Iterable[str]], None]) -> None:
        self._rule_ids = {test: rule.id for rule in rules for test in rule.nodes if isinstance(test, Acyclic)}
        self._watch = watch
        self._imports: dict[Acyclic, Imports] = {}
        self._unfinished: dict[Acyclic, dict[str, tuple[str, ...]]] = {}

    def rule_id(self, test: Acyclic) -> str:
        return self._rule_ids[test]

    def imports(self, test: Acyclic, finder: CycleFinder) -> Imports:
        if test not in self._imports:
            edges, paths = self._unfinished.setdefault(test, {}), finder.context.paths
            for path in paths[len(edges) :]:
                checkpoint()
                edges |= finder.edges(test, [path])
            self._watch(finder.context.graph, paths)
            self._imports[test] = Imports(self._unfinished.pop(test))
        return self._imports[test]

    def clear(self) -> None:
        self._imports.clear()
        self._unfinished.clear()

    def update(self, finder: CycleFinder, relinked: set[str]) -> bool:
        """Read the imports of some files again, and return whether that changed any graph."""
        self._unfinished.clear()
        is_rewired = False
        for test, imports in list(self._imports.items()):
            edges = {**imports.edges, **finder.edges(test, relinked & imports.edges.keys())}
            if edges != imports.edges:
                self._imports[test] = Imports(edges)
                is_rewired = True
        return is_rewired

    def still_answer(self, path: str, dependencies: Dependencies) -> bool:
        """Return whether the imports of a file are on the same cycles as when it was checked."""
        return all(
            self._imports[test].cycle(path, to) == way for (test, to), way in dependencies.cycles.items()
        )
