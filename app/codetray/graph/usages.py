"""Who uses a definition, and what it uses."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from codetray.graph.facts import (
    BASE_KINDS,
    CALL_KINDS,
    MINOR_KINDS,
    NONE,
    OBJECT,
    SUPER,
    Reference,
    module_words,
)
from codetray.graph.graph import Graph
from codetray.graph.resolutions import by_arguments
from codetray.graph.units import Definition, Package, Resolution, Unit, Value


class Use(NamedTuple):
    """One line where a definition is used.

    `target` is None for what lies outside the repository or cannot be found, and `written` always names it.
    """

    source: Definition
    line: int
    kind: str
    target: Definition | None
    written: str
    certain: bool


class _Task(NamedTuple):
    """A call of `run(graph, *arguments)`, which yields uses and further tasks."""

    run: Callable[..., Iterable["Use | _Task"]]
    arguments: tuple[Any, ...]


class UseSearch:
    """A search for a definition's uses, also under every other name that an import gives it.

    It goes one file at a time, and a step that is cut short can be taken again.
    """

    def __init__(self, graph: Graph, definition: Definition, *, inwards: bool) -> None:
        self._graph = graph
        self._pending = deque([_Task(_uses_of if inwards else outgoing, (definition,))])
        self._seen = set(self._pending)

    @property
    def steps_left(self) -> int:
        return len(self._pending)

    def step(self) -> list[Use]:
        task = self._pending[0]
        found = list(task.run(self._graph, *task.arguments))
        self._pending.popleft()
        for one in found:
            if isinstance(one, _Task) and one not in self._seen:
                self._seen.add(one)
                self._pending.append(one)
        return [one for one in found if isinstance(one, Use)]


def outgoing(graph: Graph, source: Definition) -> Iterator[Use]:
    """Yield what a definition uses, in its whole body and in the definitions inside it."""
    unit = source.unit
    for reference in unit.facts.references:
        if source.number not in unit.outwards(reference.source):
            continue
        resolution = graph.linker.link(unit, reference)
        found = [one for one in _declared(resolution) if isinstance(one, Definition)]
        if not found:
            yield _use(unit, reference, None, certain=resolution is not None)
        for one in found[:1] if _is_one(resolution) else found:
            if one.symbol.kind not in MINOR_KINDS or reference.kind in CALL_KINDS:
                yield _use(unit, reference, one, _is_one(resolution))


def _uses_of(graph: Graph, target: Definition) -> Iterator[_Task]:
    if target.number == 0:
        yield from (_Task(_imports_in, (path, target)) for path in _may_import(graph, target.unit))
        return
    paths = _mentioning(graph, target.name, target.unit)
    yield from (_Task(_uses_in, (path, target.name, target)) for path in paths)
    if target.parent and target.unit.resolver.is_constructor(target):
        yield _Task(_constructions_of, (target.parent, target))


def _uses_in(graph: Graph, path: str, name: str, target: Definition) -> Iterator[Use | _Task]:
    """Yield one file's uses of a definition that it knows as `name`, and its overrides of a method."""
    for unit in graph.units([path]):
        for reference in unit.references_to(name):
            if (certain := _verdict(graph, unit, reference, target)) is not None:
                yield _use(unit, reference, target, certain)
        yield from (_Task(_uses_in, (*alias, target)) for alias in _aliases(graph, unit, name, target))
        if name == target.name and target.symbol.kind == "method":
            yield from _overriding(graph, unit, target)


def _constructions_of(graph: Graph, kind: Definition, constructor: Definition) -> Iterator[_Task]:
    if constructor in _constructors(graph, kind, constructor):
        for path in _mentioning(graph, kind.name, kind.unit):
            yield _Task(_constructions_in, (path, kind.name, kind, constructor))


def _constructions_in(
    graph: Graph, path: str, name: str, kind: Definition, constructor: Definition
) -> Iterator[Use | _Task]:
    """Yield one file's calls of a type that run a constructor, and a task for each inheriting subtype."""
    # A constructor that is named after its type is never inherited.
    is_inherited = constructor.parent is not None and constructor.name != constructor.parent.name
    for unit in graph.units([path]):
        for reference in unit.references_to(name):
            if reference.kind in CALL_KINDS and _holds(graph.linker.link(unit, reference), kind):
                fitting = by_arguments(_constructors(graph, kind, constructor), reference.arguments)
                if _holds(fitting, constructor):
                    yield _use(unit, reference, constructor, _is_one(fitting))
            elif reference.kind == "extends" and is_inherited:
                subtype = Definition(unit, reference.source)
                if kind in graph.linker.bases(subtype):
                    yield _Task(_constructions_of, (subtype, constructor))
        for alias in _aliases(graph, unit, name, kind):
            yield _Task(_constructions_in, (*alias, kind, constructor))


def _constructors(graph: Graph, kind: Definition, constructor: Definition) -> tuple[Definition, ...]:
    """Return those of a constructor's overloads that a type has, whether as its own or inherited."""
    members = graph.linker.member(kind, constructor.name) or ()
    return tuple(one for one in members if isinstance(one, Definition) and one.parent == constructor.parent)


def _aliases(graph: Graph, unit: Unit, name: str, target: Definition) -> Iterator[tuple[str, str]]:
    """Yield each path and name that a definition may go by because this file's imports rename it."""
    for one in unit.facts.imports:
        if one.member == name != one.local and _holds(graph.linker.imported(unit, one), target):
            if not one.exported:
                paths = [unit.path]
            elif one.local in target.unit.resolver.default_exports:
                paths = _may_import(graph, unit)
            else:
                paths = _mentioning(graph, one.local, target.unit)
            yield from ((path, one.local) for path in paths)


def _mentioning(graph: Graph, name: str, relative: Unit) -> list[str]:
    """Return the paths that mention a name, among the files of a unit's family of languages."""
    languages, family = graph.sources.languages, relative.resolver.family
    return [
        path for path in graph.sources.mentioning(name) if graph.resolver(languages[path]).family == family
    ]


def _verdict(graph: Graph, unit: Unit, reference: Reference, target: Definition) -> bool | None:
    """Return True if a reference certainly means the target, False if it possibly does, or else None."""
    resolution = graph.linker.link(unit, reference)
    if _holds(resolution, target):
        return _is_one(resolution)
    if reference.chain.rpartition(".")[2] != target.name:
        return None
    resolver = target.unit.resolver
    owner = target.unit.symbols[target.symbol.parent]
    is_member = owner.shape == "type" or owner.value == OBJECT
    if resolution is None and (resolver.by_name or unit.resolver.by_name):
        is_possible = reference.kind in CALL_KINDS | BASE_KINDS
    elif resolution is None:
        is_possible = is_member if "." in reference.chain else owner.shape == "namespace"
    elif reference.kind == "method_call" and resolver.may_reach(resolution, target):
        is_possible = True
    else:
        # The receiver may be of a subtype, which has its own.
        is_possible = (
            is_member
            and not reference.chain.startswith(SUPER)
            and any(isinstance(one, Definition) and _overrides(graph, target, one) for one in resolution)
        )
    return False if is_possible else None


def _overriding(graph: Graph, unit: Unit, target: Definition) -> Iterator[Use]:
    name = target.name
    for number, symbol in enumerate(unit.symbols):
        is_namesake = symbol.name == name and symbol.shape == "callable" and not symbol.hidden
        if is_namesake and _overrides(graph, one := Definition(unit, number), target):
            yield Use(one, symbol.name_line or symbol.start_line, "implements", target, name, True)


def _overrides(graph: Graph, member: Definition, other: Definition) -> bool:
    if member.parent is None or other.parent is None:
        return False
    if not member.unit.resolver.same_signature(member.symbol, other.symbol):
        return False
    linker = graph.linker
    ancestors = {one for kind in linker.value_of(member.parent) or () for one in linker.mro(kind)[1:]}
    return not ancestors.isdisjoint(linker.value_of(other.parent) or ())


def _imports_in(graph: Graph, path: str, module: Definition) -> Iterator[Use]:
    for unit in graph.units([path]):
        for reference in unit.facts.references:
            if reference.imported != NONE and (imported := unit.facts.imports[reference.imported]).module:
                found = (
                    *(graph.linker.module_of(unit, imported) or ()),
                    *(graph.linker.link(unit, reference) or ()),
                )
                if any(one == module or module.unit.path in getattr(one, "paths", ()) for one in found):
                    yield _use(unit, reference, module, certain=True)


def _may_import(graph: Graph, module: Unit) -> list[str]:
    """Return the paths that mention a module's name or its nearest folders', or that import by dots alone."""
    names = {*module_words(".".join(module.path.split("/")[-3:]).rpartition(".")[0]), "."}
    return sorted({path for name in names for path in _mentioning(graph, name, module)})


def _holds(resolution: Resolution, target: Definition) -> bool:
    return target in (resolution or ())


def _declared(resolution: Resolution) -> tuple[Value, ...]:
    """Return a resolution without its hidden definitions, unless there are no others."""
    shown = tuple(one for one in resolution or () if isinstance(one, Package) or not one.symbol.hidden)
    return shown or (resolution or ())[:1]


def _is_one(resolution: Resolution) -> bool:
    """Return whether a resolution is a single thing.

    Without overloads, the definitions of one name in one scope count as one, as a getter and a setter do.
    """
    resolution = _declared(resolution)
    if len(resolution) <= 1:
        return bool(resolution)
    first = resolution[0]
    if isinstance(first, Definition) and first.symbol.shape == "type":
        parts = set(first.unit.resolver.parts(first))
        resolution = tuple(one for one in resolution if one not in parts)
    places = {
        (one.unit, one.symbol.parent, one.name)
        if isinstance(one, Definition) and not one.unit.resolver.has_overloads
        else one
        for one in resolution
    }
    return len(places) == 1


def _use(unit: Unit, reference: Reference, target: Definition | None, certain: bool) -> Use:
    kind = reference.kind
    if kind in CALL_KINDS and target is not None and target.symbol.shape == "type":
        kind = "instantiates"
    written = unit.facts.imports[reference.imported].module if reference.imported != NONE else ""
    written = ".".join(filter(None, (written, reference.chain)))
    # A callback is no caller that anyone could look up, but the definition around it is.
    around = ((index, unit.symbols[index]) for index in unit.outwards(reference.source))
    source = next(index for index, symbol in around if not symbol.hidden or symbol.shape == "type")
    return Use(Definition(unit, source), reference.line, kind, target, written, certain)
