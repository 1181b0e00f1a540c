"""Looking through files for anything that a pattern or a glob matches."""

from collections import Counter
from collections.abc import Iterable, Iterator

from codetray.graph.facts import MINOR_KINDS, NONE, module_words
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker, bare
from codetray.graph.units import Unit
from codetray.rules.evaluation.existence import defines
from codetray.rules.language.expressions import PatternTest, RegexTest
from codetray.rules.language.patterns import Matcher, Pattern
from codetray.rules.language.vocabulary import TABLES
from codetray.system.lazy import lazy_property


class PatternSearch:
    """A search of some files, or of those among them that are in the language of a `table`.

    A test `of_target` can also match what the files refer to, and one `of_parent` matches a moniker's parent.
    """

    def __init__(
        self, graph: Graph, paths: list[str], table: str | None, *, of_target: bool, of_parent: bool
    ) -> None:
        self._graph = graph
        self._all_paths = paths
        self._tag = table and TABLES[table].tag
        self._of_target = of_target
        self._of_parent = of_parent

    @lazy_property
    def paths(self) -> list[str]:
        return [unit.path for unit in self._units(self._all_paths)] if self._tag else self._all_paths

    @lazy_property
    def segments(self) -> Counter[tuple[str, str]]:
        """The segments that a pattern can match, each with the number of files that have it."""
        found = Counter[tuple[str, str]]()
        for unit in self._units(self._all_paths):
            own = (
                (one.kind, one.name + one.parameters)
                for one in unit.symbols[1:]
                if one.kind not in MINOR_KINDS
            )
            imported = (segment for target in self._imported(unit) for segment in target)
            found.update({*unit.moniker(), *own, *imported})
        return found

    def witness(self, test: PatternTest | RegexTest) -> str | None:
        """Return a file in which a test matches something."""
        if isinstance(test, RegexTest):
            paths = filter(test.search, self._all_paths)
            return next((unit.path for unit in self._units(paths)) if self._tag else paths, None)
        return self.defining_or_importing(test.pattern) or self._using(test.pattern)

    def defining_or_importing(self, pattern: Pattern) -> str | None:
        matcher, names = Matcher(pattern), [step.name for step in pattern.steps if step.name]
        # Most patterns name a folder or a file, so the first that is tried is likely to be the last.
        likely_first = sorted(self._all_paths, key=lambda path: -sum(name in path for name in names))
        for unit in self._units(likely_first):
            # An import of a package leads to the folder above its files.
            is_folder = (self._of_target or self._of_parent) and matcher.matches(unit.moniker()[:-1])
            is_defined = not pattern.is_external and (is_folder or defines(unit, matcher))
            if is_defined or self._has_match(self._imported(unit), matcher):
                return unit.path
        return None

    def _using(self, pattern: Pattern) -> str | None:
        """Return a file with a reference that is no import, and whose target matches as it is written."""
        if not self._of_target:
            return None
        paths, matcher = self._all_paths, Matcher(pattern)
        for name in [bare(step.name) for step in pattern.steps[1:] if step.name][-1:]:
            spelling = {
                path for word in (name, *module_words(name)) for path in self._graph.sources.mentioning(word)
            }
            paths = [path for path in paths if path in spelling]
        for unit in self._units(paths):
            groups = unit.resolver.alike(unit, unit.facts.references)
            if self._has_match((unit.resolver.written_target(unit, same[0])[0] for same in groups), matcher):
                return unit.path
        return None

    def _has_match(self, targets: Iterable[Moniker], matcher: Matcher) -> bool:
        return any(matcher.matches(one[:-1] if self._of_parent else one) for one in targets)

    def _imported(self, unit: Unit) -> Iterator[Moniker]:
        imports = (one for one in unit.facts.references if one.imported != NONE) if self._of_target else ()
        return (unit.resolver.written_target(unit, one)[0] for one in imports)

    def _units(self, paths: Iterable[str]) -> Iterator[Unit]:
        return (unit for unit in self._graph.units(paths) if self._tag in (None, unit.resolver.tag(unit)))
