"""Who uses the changed definitions, outside the change itself."""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import chain, zip_longest

from codetray.analysis.comparison import SnapshotComparison
from codetray.contract.budget import checkpoint
from codetray.features.review_changes.matching import Edit, Matching, is_test
from codetray.features.review_changes.outlines import Part
from codetray.graph.facts import IMPORT_KINDS
from codetray.graph.graph import Graph
from codetray.graph.units import Use
from codetray.graph.usages import UseSearch

# A name such as `get` is in thousands of files. These bound the files that are read for one, and for all.
_MOST_STEPS = 150
_MOST_STEPS_IN_ALL = 3000
# If more files than this define a name, a use that is not linked says little about any one of them.
_MOST_NAMESAKES = 2


class Users:
    """The uses of each changed definition. `unfinished` are those whose uses were not all looked for."""

    def __init__(self, comparison: SnapshotComparison, matching: Matching) -> None:
        self.of: dict[Part, list[Use]] = defaultdict(list)
        self.unfinished: list[Part] = []
        self._comparison = comparison
        self._matching = matching
        self._steps_left = _MOST_STEPS_IN_ALL
        for edit in (one for one in matching.edits if one.old and one.part.definition):
            if edit.new:
                self.of[edit.part] += self._search(comparison.after.graph, edit.new)
            if edit.kind in ("removed", "renamed"):
                self.of[edit.part] += self._left_behind(edit)

    def outside(self, broken: Container[tuple[str, int]]) -> tuple[list[tuple[Part, Use]], int]:
        """Return the uses outside the change that are worth showing, best first, and how many there are.

        A test file shows one use of a definition. The definitions take turns, so that a short list has some
        uses of each.
        """
        changed = {
            (new.file.path, line)
            for kind, _, new in self._matching.edits
            if new and new.definition and kind not in ("renamed", "moved")
            for line in (new.lines if kind == "added" else new.own_lines)
        }
        groups, total = [], 0
        for part, uses in self.of.items():
            lines: dict[tuple[str, int], Use] = {}
            for use in sorted(uses, key=lambda one: (_rank(one), one.source.unit.path, one.line)):
                at = use.source.unit.path, use.line
                if at not in changed and at not in broken and use.kind not in (*IMPORT_KINDS, "declares"):
                    lines.setdefault(at, use)
            total += len(lines)
            shown: dict[object, tuple[Part, Use]] = {}
            for at, use in lines.items():
                if use.certain or self._is_likely(part, use):
                    shown.setdefault(at[0] if is_test(use.source.unit) else at, (part, use))
            groups.append(shown.values())
        in_turn = filter(None, chain.from_iterable(zip_longest(*groups)))
        return sorted(in_turn, key=lambda one: _rank(one[1])), total

    def _is_likely(self, part: Part, use: Use) -> bool:
        """Return whether a possible use is worth showing: its name is rare, or it is linked to a base."""
        assert part.definition is not None
        if part.definition.unit.resolver.is_constructor(part.definition) and use.written.endswith(
            part.short_name
        ):
            return part.definition.unit.resolver.by_name
        names = self._comparison.after.definitions.sources.names
        if len(names.defining(part.short_name)) <= _MOST_NAMESAKES:
            return True
        unit, linker = use.source.unit, self._comparison.after.graph.linker
        on_line = (one for one in unit.references_to(part.short_name) if one.line == use.line)
        return unit is self._comparison.after.graph.unit(unit.path) and any(
            linker.link(unit, one) for one in on_line
        )

    def _search(self, graph: Graph, part: Part) -> Iterator[Use]:
        assert part.definition is not None
        search = UseSearch(graph, part.definition, inwards=True)
        for _ in range(min(_MOST_STEPS, self._steps_left)):
            if search.steps_left:
                checkpoint()
                self._steps_left -= 1
                yield from search.step()
        if search.steps_left:
            self.unfinished.append(part)

    def _left_behind(self, edit: Edit) -> Iterator[Use]:
        """Yield the earlier uses of a name that is gone, in the files that the change has not touched."""
        assert edit.old is not None
        uses = self._search(self._comparison.before.graph, edit.old)
        return (one for one in uses if one.source.unit.path not in self._comparison.paths)


def _rank(use: Use) -> tuple[bool, bool]:
    return is_test(use.source.unit), not use.certain
