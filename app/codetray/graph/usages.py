"""The search for who uses a definition, a file, a folder or a library, and for what they use."""

from collections import deque
from collections.abc import Iterator

from codetray.graph.facts import CALL_KINDS, MINOR_KINDS
from codetray.graph.files import Subtree, uses_of_file, uses_of_folder
from codetray.graph.graph import Graph
from codetray.graph.incoming import uses_of
from codetray.graph.libraries import Library, uses_of_library
from codetray.graph.resolutions import declared, is_one
from codetray.graph.tasks import Task, use_of
from codetray.graph.units import Definition, Use

UseTarget = Definition | Subtree | Library


class UseSearch:
    """A search for a target's uses, or for those that it makes.

    It goes one file at a time, and a step that is cut short can be taken again.
    """

    def __init__(self, graph: Graph, target: UseTarget, *, inwards: bool) -> None:
        self._graph = graph
        self._definition = target if inwards and isinstance(target, Definition) else None
        self._pending = deque([Task(_incoming if inwards else _outgoing, (target,))])
        self._seen = set(self._pending)

    @property
    def steps_left(self) -> int:
        return len(self._pending)

    def step(self) -> list[Use]:
        task = self._pending[0]
        found = list(task.run(self._graph, *task.arguments))
        self._pending.popleft()
        for one in found:
            if isinstance(one, Task) and one not in self._seen:
                self._seen.add(one)
                self._pending.append(one)
        uses = [one for one in found if isinstance(one, Use)]
        return list(_as_uses_of(self._definition, uses)) if self._definition else uses


def outgoing(graph: Graph, source: Definition) -> Iterator[Use]:
    """Yield what a definition uses, in its whole body and in the definitions inside it."""
    unit = source.unit
    for position, reference in enumerate(unit.references):
        if source.number not in unit.outwards(reference.source):
            continue
        resolution = graph.linker.link(unit, reference)
        found = [one for one in declared(resolution) if isinstance(one, Definition)]
        if not found and position < len(unit.facts.references):
            yield use_of(unit, reference, None, certain=resolution is not None)
        for one in found[:1] if is_one(resolution) else found:
            if one.symbol.kind not in MINOR_KINDS or reference.kind in CALL_KINDS:
                yield use_of(unit, reference, one, is_one(resolution))


def _incoming(graph: Graph, target: UseTarget) -> Iterator[Use | Task]:
    if isinstance(target, Library):
        yield from uses_of_library(graph, target)
    elif isinstance(target, Subtree):
        yield from uses_of_folder(graph, target)
    else:
        yield from uses_of(graph, target)
        yield from () if target.number else uses_of_file(graph, target.unit)


def _outgoing(graph: Graph, target: UseTarget) -> Iterator[Use | Task]:
    if isinstance(target, Definition):
        yield from outgoing(graph, target)
    elif isinstance(target, Subtree):
        yield from (Task(_leaving, (path, target)) for path in graph.sources.languages if target.holds(path))


def _leaving(graph: Graph, path: str, folder: Subtree) -> Iterator[Use]:
    """Yield one file's uses of what is known to lie outside its folder."""
    for unit in graph.units([path]):
        for use in outgoing(graph, Definition(unit)):
            if not folder.holds(use.target.unit.path) if use.target else use.certain:
                yield use


def _as_uses_of(definition: Definition, uses: list[Use]) -> Iterator[Use]:
    """Turn the uses of the variables that hold a definition into possible uses of the definition."""
    for use in uses:
        is_in_module = not definition.number and use.target and use.target.unit is definition.unit
        if use.target == definition or is_in_module:
            yield use
        elif use.certain or (use.target and _passes_for(use.target, definition)):
            yield use._replace(target=definition, certain=False)


def _passes_for(variable: Definition, definition: Definition) -> bool:
    """Return whether even a possible use of a variable says something about what it holds."""
    return variable.name == definition.name or variable.unit.resolver.follows_aliases(variable)
