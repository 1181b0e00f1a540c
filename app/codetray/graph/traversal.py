"""Following uses from one definition, to a depth."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from codetray.graph.facts import BASE_KINDS, CALL_KINDS, IMPORT_KINDS, MINOR_KINDS
from codetray.graph.graph import Graph
from codetray.graph.units import Definition
from codetray.graph.usages import Use, incoming, outgoing

MAX_USES = 20_000
_MAX_FOLLOWED = 300

_GROUPS = {"calls": CALL_KINDS, "imports": IMPORT_KINDS, "implements": BASE_KINDS}


class Step(NamedTuple):
    """`certain` only if every use on the way here is."""

    use: Use
    depth: int
    certain: bool


class Traversal:
    """`steps` has the certain ones first. `cut` says that a limit was met."""

    def __init__(
        self, graph: Graph, start: Sequence[Definition], inwards: bool, kind: str | None, depth: int
    ) -> None:
        self._graph = graph
        self._inwards = inwards
        self._kinds = _GROUPS.get(kind, frozenset({kind})) if kind else None
        self.cut = False
        steps = list(islice(self._walk(start, depth), MAX_USES))
        self.cut |= len(steps) == MAX_USES
        steps.sort(key=lambda step: (not step.certain, step.depth, step.use.source.unit.path, step.use.line))
        distinct = {(*step.use[:3], step.use.target or step.use.written): step for step in reversed(steps)}
        self.steps = list(reversed(distinct.values()))

    def _walk(self, start: Sequence[Definition], depth: int) -> Iterator[Step]:
        frontier = dict.fromkeys(start, True)
        seen = set(frontier)
        for level in range(1, depth + 1):
            following: dict[Definition, bool] = {}
            self.cut |= len(frontier) > _MAX_FOLLOWED
            for definition in sorted(frontier, key=lambda one: not frontier[one])[:_MAX_FOLLOWED]:
                for use in (incoming if self._inwards else outgoing)(self._graph, definition):
                    if self._kinds and use.kind not in self._kinds:
                        continue
                    step = Step(use, level, use.certain and frontier[definition])
                    yield step
                    if (onward := self._onward(definition, use)) and onward not in seen:
                        following[onward] = following.get(onward, False) or step.certain
            frontier = following
            seen.update(following)

    def _onward(self, definition: Definition, use: Use) -> Definition | None:
        """Importers lead to importers, and callers to callers: a module is no step between functions."""
        onward = use.source if self._inwards else use.target
        while onward and onward.symbol.kind in MINOR_KINDS:
            onward = onward.parent
        if onward and definition.number == 0:
            return Definition(onward.unit)
        return onward if onward and onward.number else None
