"""Following uses from one definition, breadth first, to a depth."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from codetray.analysis.batches import Batch, attempt, rest_of
from codetray.graph.facts import BASE_KINDS, CALL_KINDS, IMPORT_KINDS, MINOR_KINDS
from codetray.graph.files import Subtree
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Use
from codetray.graph.usages import UseSearch, UseTarget
from codetray.repos.names import printable

MAX_USES = 20_000
_MAX_FOLLOWED = 300
_GROUPS = {"calls": CALL_KINDS, "imports": IMPORT_KINDS, "implements": BASE_KINDS}

# A level of the traversal. It tells for each definition whether every use on the way to it is certain.
_Frontier = dict[UseTarget, bool]


class Step(NamedTuple):
    """A use that is `depth` steps from the start. It is `certain` only if every use on the way is."""

    use: Use
    depth: int
    certain: bool


class Traversal:
    """Finds the uses within reach of some targets, each once.

    `is_cut` says that a limit was met. `lines` has the path and line of each direct use, of any kind. A use
    whose path and line `keeps` refuses is not listed, but still leads on to the next level.
    `unexamined()` says what is left to do.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        inwards: bool,
        kind: str | None,
        depth: int,
        keeps: Callable[[str, int], bool] = lambda path, line: True,
    ) -> None:
        self.is_cut = False
        self.lines: set[tuple[str, int]] = set()
        self._keeps = keeps
        self._graph = graph
        self._inwards = inwards
        self._kinds = _GROUPS.get(kind, frozenset({kind})) if kind else None
        self._depth = depth
        self._found: set[object] = set()
        self.unexamined: Callable[[], str] = str

    def steps(self, start: Sequence[UseTarget]) -> Iterator[Batch[Step]]:
        frontier = dict.fromkeys(start, True)
        seen = set(frontier)
        for level in range(1, self._depth + 1):
            reached = yield from self._follow(frontier, level)
            frontier = {one: is_certain for one, is_certain in reached.items() if one not in seen}
            seen.update(frontier)

    def _follow(self, frontier: _Frontier, level: int) -> Generator[Batch[Step], None, _Frontier]:
        """Yield the steps of one level, and return the definitions that they lead to."""
        self.is_cut |= len(frontier) > _MAX_FOLLOWED
        followed = sorted(frontier, key=lambda one: not frontier[one])[:_MAX_FOLLOWED]
        reached: _Frontier = {}
        for done, definition in enumerate(followed):
            search = UseSearch(self._graph, definition, inwards=self._inwards)
            self.unexamined = partial(self._left, search, followed, done, level)
            while search.steps_left:
                uses = yield from attempt(search.step, self.unexamined)
                if level == 1:
                    self.lines.update((use.source.unit.path, use.line) for use in uses)
                steps = [
                    Step(use, level, use.certain and frontier[definition])
                    for use in uses
                    if (not self._kinds or use.kind in self._kinds) and (level == 1 or use.kind != "declares")
                ]
                for step in steps:
                    if onward := self._onward(definition, step.use):
                        for one in onward.unit.resolver.declarations(onward):
                            reached[one] = reached.get(one, False) or step.certain
                kept = [one for one in steps if self._keeps(one.use.source.unit.path, one.use.line)]
                yield Batch(self._new(kept))
                if len(self._found) >= MAX_USES:
                    self.is_cut = True
                    return {}
        return reached

    def _new(self, steps: list[Step]) -> list[Step]:
        """Return the steps that repeat none before. Of two alike on one line, the certain one counts."""
        new = []
        for step in sorted(steps, key=lambda one: not one.certain):
            use = step.use
            # A call of a function is one use, however many prototypes the function has.
            target = use.target and use.target.main_declaration
            key = use.source, use.line, use.kind, target or use.written
            if key not in self._found and len(self._found) < MAX_USES:
                self._found.add(key)
                new.append(step)
        return new

    def _onward(self, followed: UseTarget, use: Use) -> Definition | None:
        """Return the definition that a use leads to.

        Importers lead to importers, and callers to callers, so a module is no step between two functions.
        """
        onward = use.source if self._inwards else use.target
        while onward and onward.symbol.kind in MINOR_KINDS:
            onward = onward.parent
        if onward and (
            isinstance(followed, Subtree) or (isinstance(followed, Definition) and not followed.number)
        ):
            return Definition(onward.unit)
        return onward if onward and onward.number else None

    def _left(self, search: UseSearch, followed: list[UseTarget], done: int, level: int) -> str:
        if len(followed) > 1:
            left = f"the uses of {rest_of(len(followed), done, 'definition')} at depth {level}"
        else:
            files = f" in {search.steps_left:,} more files" if search.steps_left > 1 else ""
            left = f"the uses of {printable(followed[0].qualified_name)}{files}"
        return left + ", and all that lies deeper" * (level < self._depth)
