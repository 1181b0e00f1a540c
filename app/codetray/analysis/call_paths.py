"""The chains of calls that lead from one definition to another, the shortest first."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, islice

from codetray.analysis.batches import Batch, attempt
from codetray.analysis.calls import Calls, all_declarations
from codetray.analysis.scopes import Scope, scope_by_path
from codetray.analysis.snapshot import Snapshot
from codetray.graph.facts import CALL_KINDS
from codetray.graph.files import Subtree
from codetray.graph.libraries import Library, uses_by
from codetray.graph.units import Definition, Use
from codetray.graph.usages import UseTarget

MAX_PATHS = 100
# Paths that are longer than the shortest by more calls than this are detours, and there is no end to them.
MAX_DETOUR = 3

CallPath = tuple[Use, ...]
# All the calls of what is sought lead to this one node.
_Node = Definition | None
_GOAL: _Node = None


class PathSearch:
    """A breadth-first search of the calls that `keeps` accepts. `is_cut` says that `MAX_PATHS` was met.

    It guesses what a call means by its name alone only if there is no path otherwise, because a guess would
    often be a false short cut.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        start: Sequence[Definition],
        goal: Sequence[UseTarget],
        keeps: Callable[[Use], bool],
    ) -> None:
        self.is_cut = self.is_done = False
        self._snapshot = snapshot
        self._start = list(dict.fromkeys(one.main_declaration for one in start))
        self._goal = goal
        self._ends = {one.unit.path for one in (*start, *goal) if isinstance(one, Definition)}
        self._keeps = keeps
        self._edges: dict[Definition, dict[_Node, Use]] = {}

    def paths(self) -> Iterator[Batch[CallPath]]:
        for guesses in (False, True):
            has_found = False
            for batch in self._by_length(Calls(self._snapshot, self._may_enter, guesses=guesses)):
                has_found |= bool(batch.items)
                yield batch
            if has_found:
                break
        self.is_done = True

    def _by_length(self, calls: Calls) -> Iterator[Batch[CallPath]]:
        """Yield the paths of each length in turn, which need only the definitions that lie nearer."""
        self._edges = {}
        frontier, room, longest = self._start, MAX_PATHS, None
        for length in count(1):
            left = partial("the paths of {} calls or more".format, length)
            for caller in frontier:
                self._edges[caller] = yield from attempt(partial(self._edges_of, calls, caller), left)
            reached = (one for caller in frontier for one in self._edges[caller])
            frontier = [one for one in dict.fromkeys(reached) if one and one not in self._edges]
            found = list(islice(self._of_length(length), room + 1))
            self.is_cut = len(found) > room
            yield Batch(sorted(found[:room], key=lambda path: sum(not use.certain for use in path)))
            room -= len(found)
            longest = longest or (length + MAX_DETOUR if found else None)
            if self.is_cut or length == longest or not (frontier or longest):
                return

    def _edges_of(self, calls: Calls, caller: Definition) -> dict[_Node, Use]:
        """Return one call for each thing that a definition calls: the first, and a certain one if it can."""
        bodies = all_declarations(caller)
        uses = [use for body in bodies for use in (*calls.made_by(body), *self._library_calls(body))]
        edges: dict[_Node, Use] = {}
        for use in sorted(filter(self._keeps, uses), key=lambda use: (not use.certain, use.line)):
            if use.target is None or self._is_goal(use.target):
                edges.setdefault(_GOAL, use)
            elif use.target.symbol.shape == "callable":
                edges.setdefault(use.target, use)
        return edges

    def _library_calls(self, body: Definition) -> Iterator[Use]:
        for library in (one for one in self._goal if isinstance(one, Library)):
            for use in uses_by(self._snapshot.graph, body.unit, library.words):
                if use.kind in CALL_KINDS and body.holds(use.source):
                    yield use

    def _is_goal(self, called: Definition) -> bool:
        """Return whether a definition is what is sought, or is in the type, file or folder that is."""
        for goal in self._goal:
            if isinstance(goal, Subtree) and goal.holds(called.unit.path):
                return True
            if isinstance(goal, Definition) and (called == goal or self._is_inside(called, goal)):
                return True
        return False

    def _is_inside(self, called: Definition, goal: Definition) -> bool:
        if not goal.number:
            return called.unit is goal.unit
        owner = called.parent
        return goal.symbol.shape == "type" and owner in self._snapshot.graph.linker.blocks(goal)

    def _may_enter(self, path: str) -> bool:
        """Return whether to look for overrides in a file. A mock in some test would be a false way on."""
        scope = scope_by_path(path, self._snapshot.stored.by_path[path].language)
        return scope is Scope.SOURCE or path in self._ends

    def _of_length(self, length: int) -> Iterator[CallPath]:
        distances = self._distances()

        def onward(path: CallPath, visited: tuple[Definition, ...]) -> Iterator[CallPath]:
            left = length - len(path) - 1
            for node, use in self._edges[visited[-1]].items():
                if node is None:
                    yield from [(*path, use)] * (left == 0)
                elif distances.get(node, length) <= left and node not in visited and node not in self._start:
                    yield from onward((*path, use), (*visited, node))

        for start in self._start:
            yield from onward((), (start,))

    def _distances(self) -> dict[_Node, int]:
        """Return the fewest calls by which each definition is known to reach the goal."""
        callers = defaultdict(list)
        for caller, edges in self._edges.items():
            for node in edges:
                callers[node].append(caller)
        distances, queue = {_GOAL: 0}, [_GOAL]
        for node in queue:
            for caller in callers[node]:
                if caller not in distances:
                    distances[caller] = distances[node] + 1
                    queue.append(caller)
        return distances
