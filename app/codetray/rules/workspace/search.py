"""The bounded search behind `workspace.path` rules."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from codetray.contract.budget import checkpoint
from codetray.contract.phrases import count
from codetray.contract.rule_text import location_text
from codetray.graph.constructors import constructors
from codetray.graph.facts import CALL_KINDS, MINOR_KINDS, NONE
from codetray.graph.units import Definition
from codetray.rules.evaluation.context import EvaluationContext
from codetray.rules.evaluation.links import Link
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.files.rulebook import PathQuery

Route = tuple[Definition, ...]


class RouteSearch:
    """A breadth-first search from all the sources at once, which stops at targets and enters no `avoided`.

    A route that it finds is real. That it finds none proves something only if it has no `doubt`.
    """

    def __init__(
        self,
        query: PathQuery,
        context: EvaluationContext,
        sources: Sequence[Definition],
        targets: Collection[Definition],
        avoided: Collection[Definition] = (),
    ) -> None:
        self._query = query
        self._context = context
        self._checked = set(context.paths)
        self._is_defined = cache(self._find_definition)
        self._followed = 0
        self._unknown: list[Link] = []
        self._limit_met: str | None = None
        self._next = _next_steps(self._explore(sources, targets, avoided), targets)

    @property
    def doubt(self) -> str | None:
        if self._limit_met:
            return f"the search stopped at its `{self._limit_met}`"
        known = self._followed - len(self._unknown)
        if 100 * known >= self._query.min_coverage * self._followed:
            return None
        unit, reference, *_ = self._unknown[0]
        return (
            f"{count(len(self._unknown), 'reference')} on the way could not be followed, such as the one at "
            f"{location_text(unit.path, reference.line)}. The coverage is {100 * known // self._followed}%, "
            f"and `min_coverage` asks for {self._query.min_coverage}%"
        )

    def route(self, source: Definition) -> Route | None:
        """Return the shortest route from a source to any target."""
        if source not in self._next:
            return None
        route = [source]
        while following := self._next[route[-1]]:
            route.append(following)
        return tuple(route)

    def _explore(
        self, sources: Sequence[Definition], targets: Collection[Definition], avoided: Collection[Definition]
    ) -> dict[Definition, list[Definition]]:
        query, edges = self._query, dict[Definition, list[Definition]]()
        depths = dict.fromkeys(sources, 0)
        queue = deque(depths)
        while queue:
            if (one := queue.popleft()) in targets:
                edges[one] = []
                continue
            checkpoint()
            onward = [other for other in dict.fromkeys(self._onward(one)) if other not in avoided]
            # Each source has its own allowance, as it would have in a search of its own.
            limits = {
                "max_depth": depths[one] >= query.max_depth and any(other not in depths for other in onward),
                "max_symbols": len(depths) > query.max_symbols * len(sources),
                "max_edges": self._followed > query.max_edges * len(sources),
            }
            if met := next((name for name, is_met in limits.items() if is_met), None):
                self._limit_met = met
                if met == "max_depth":
                    continue
                break
            edges[one] = onward
            for other in (other for other in onward if other not in depths):
                depths[other] = depths[one] + 1
                queue.append(other)
        return edges

    def _onward(self, one: Definition) -> Iterator[Definition]:
        """Yield what a definition leads to. A call of a type leads to its constructors too."""
        context = self._context
        for use in self._uses(one):
            link = context.links.link(use.unit, use.reference)
            self._followed += 1
            if not self._is_known(link):
                self._unknown.append(link)
                continue
            for target in link.targets or ():
                is_made = use.reference.kind in CALL_KINDS and target.symbol.shape == "type"
                made = constructors(context.graph, target) if is_made else ()
                yield from (one.main_declaration for one in (target, *made) if one.unit.path in self._checked)

    def _uses(self, one: Definition) -> Iterator[ReferenceSubject]:
        """Yield a definition's references of the wanted kinds. Those of a callable's closures are its own."""
        file = self._context.file(one.unit)
        for part in (one, *(file.descendants(one.number) if one.symbol.shape == "callable" else ())):
            uses = file.outgoing.get(part.number, ())
            yield from (use for use in uses if use.reference.kind in self._query.relations)

    def _is_known(self, link: Link) -> bool:
        """Return whether it is known where in the repository a reference leads, if anywhere."""
        reference = link.reference
        if link.targets is None:
            owner, _, name = reference.chain.rpartition(".")
            return bool(owner) and reference.imported == NONE and not self._is_defined(name)
        # A call of a variable runs whatever that is given.
        is_indirect = reference.kind in CALL_KINDS and any(
            one.symbol.kind in MINOR_KINDS for one in link.targets
        )
        return (link.is_certain or not link.targets) and not is_indirect

    def _find_definition(self, name: str) -> bool:
        units = self._context.graph.mentioning(name)
        return not name.isidentifier() or any(one.name == name for unit in units for one in unit.symbols)


def _next_steps(
    edges: dict[Definition, list[Definition]], targets: Collection[Definition]
) -> dict[Definition, Definition | None]:
    """Map each definition that leads to a target to the next on its shortest route. A target has none."""
    users = defaultdict(list)
    for one, onward in edges.items():
        for other in onward:
            users[other].append(one)
    steps: dict[Definition, Definition | None] = {one: None for one in (*edges, *users) if one in targets}
    queue = deque(steps)
    while queue:
        one = queue.popleft()
        for user in (user for user in users[one] if user not in steps):
            steps[user] = one
            queue.append(user)
    return steps
