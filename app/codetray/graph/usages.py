"""Who uses a definition, and what it uses."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from codetray.graph.facts import CALL_KINDS, MINOR_KINDS, NONE, SUPER, Reference, module_words
from codetray.graph.graph import Graph
from codetray.graph.resolutions import by_arguments, declared, is_one
from codetray.graph.units import Definition, Resolution, Unit, Use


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
        self._target = definition if inwards else None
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
        uses = [one for one in found if isinstance(one, Use)]
        return list(filter(None, map(self._of_target, uses))) if self._target else uses

    def _of_target(self, use: Use) -> Use | None:
        """Return a use of a variable that holds the target as a possible use of the target itself."""
        if use.target == self._target:
            return use
        is_telling = use.certain or (use.target and self._target and use.target.name == self._target.name)
        return use._replace(target=self._target, certain=False) if is_telling else None


def outgoing(graph: Graph, source: Definition) -> Iterator[Use]:
    """Yield what a definition uses, in its whole body and in the definitions inside it."""
    unit = source.unit
    for reference in unit.facts.references:
        if source.number not in unit.outwards(reference.source):
            continue
        resolution = graph.linker.link(unit, reference)
        found = [one for one in declared(resolution) if isinstance(one, Definition)]
        if not found:
            yield _use(unit, reference, None, certain=resolution is not None)
        for one in found[:1] if is_one(resolution) else found:
            if one.symbol.kind not in MINOR_KINDS or reference.kind in CALL_KINDS:
                yield _use(unit, reference, one, is_one(resolution))


def _uses_of(graph: Graph, target: Definition) -> Iterator[_Task]:
    if target.number == 0:
        yield from (_Task(_imports_in, (path, target)) for path in _may_import(graph, target.unit))
        return
    for name in _names_of(target):
        yield from (_Task(_uses_in, (path, name, target)) for path in _mentioning(graph, name, target.unit))
    yield _Task(_implied_uses, (target,))
    if target.parent and target.unit.resolver.is_constructor(target):
        yield _Task(_constructions_of, (target.parent, target))


def _names_of(target: Definition) -> tuple[str, ...]:
    return target.name, *target.unit.resolver.other_names(target)


def _implied_uses(graph: Graph, target: Definition) -> Iterable[Use]:
    return target.unit.resolver.implied_uses(target)


def _uses_in(graph: Graph, path: str, name: str, target: Definition) -> Iterator[Use | _Task]:
    """Yield one file's uses of a definition that it knows as `name`, and its overrides of a method."""
    for unit in graph.units([path]):
        for reference in unit.references_to(name):
            if (certain := _verdict(graph, unit, reference, target)) is not None:
                yield _use(unit, reference, target, certain)
        yield from (_Task(_uses_in, (*alias, target)) for alias in _aliases(graph, unit, name, target))
        if name == target.name and target.symbol.kind == "method":
            yield from _overriding(graph, unit, target)
        if _is_followed(graph, target):
            yield from (_Task(_uses_of, (one,)) for one in _variables(graph, unit, name, target))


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
            if reference.kind in CALL_KINDS:
                certain = _verdict(graph, unit, reference, kind)
                fitting = by_arguments(_constructors(graph, kind, constructor), reference)
                if certain is not None and _holds(fitting, constructor):
                    yield _use(unit, reference, constructor, certain and is_one(fitting))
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


def _is_followed(graph: Graph, target: Definition) -> bool:
    """Return whether to look for the variables that hold a definition. One of those leads to the next."""
    held = graph.linker.value_of(target) if target.symbol.value[-1:] not in ")}" else None
    return any(
        isinstance(one, Definition) and one.unit.resolver.follows_aliases(one)
        for one in (target, *(held or ()))
    )


def _variables(graph: Graph, unit: Unit, name: str, target: Definition) -> Iterator[Definition]:
    """Yield this file's variables that are given a definition itself, which they know as `name`."""
    for number, symbol in enumerate(unit.symbols):
        if symbol.value.endswith(name) and symbol.shape == "value":
            variable = Definition(unit, number)
            if symbol.value.rpartition(".")[2] == name and _holds(graph.linker.given_to(variable), target):
                yield variable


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
        return is_one(resolution)
    if reference.chain.rpartition(".")[2] not in _names_of(target):
        return None
    if resolution is None:
        is_possible = unit.resolver.may_mean(unit, reference, target)
    elif reference.kind == "method_call" and target.unit.resolver.may_reach(resolution, target):
        is_possible = True
    else:
        # The receiver may be of a subtype, which has its own.
        is_possible = (
            target.is_member
            and not reference.chain.startswith(SUPER)
            and any(isinstance(one, Definition) and _overrides(graph, target, one) for one in resolution)
        )
    return False if is_possible else None


def _overriding(graph: Graph, unit: Unit, target: Definition) -> Iterator[Use]:
    name = target.name
    for number, symbol in enumerate(unit.symbols):
        is_namesake = symbol.name == name and symbol.shape == "callable" and not symbol.hidden
        if is_namesake and _overrides(graph, one := Definition(unit, number), target):
            yield Use(one, one.line, "implements", target, name, True)


def _overrides(graph: Graph, member: Definition, other: Definition) -> bool:
    if member.parent is None or other.parent is None:
        return False
    if not member.unit.resolver.can_override(member, other):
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
                    # A name that fits several files is not certain of any, but a package is all of its files.
                    certain = (
                        len(graph.linker.module_of(unit, imported) or ()) <= 1 or not unit.resolver.by_name
                    )
                    yield _use(unit, reference, module, certain)


def _may_import(graph: Graph, module: Unit) -> list[str]:
    """Return the paths that mention a module's name or its nearest folders', or that import by dots alone."""
    names = {*module_words(".".join(module.path.split("/")[-3:]).rpartition(".")[0]), "."}
    return sorted({path for name in names for path in _mentioning(graph, name, module)})


def _holds(resolution: Resolution, target: Definition) -> bool:
    return target in (resolution or ())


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
