"""Who uses a definition, and what it uses."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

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
    """`target` is None for what lies outside the repository or cannot be found; `written` always names it."""

    source: Definition
    line: int
    kind: str
    target: Definition | None
    written: str
    certain: bool


def incoming(graph: Graph, target: Definition) -> Iterator[Use]:
    """Also under every other name that an import gives it."""
    if target.number == 0:
        yield from _importers(graph, target)
        return
    for unit, reference in _mentions(graph, target):
        if (certain := _verdict(graph, unit, reference, target)) is not None:
            yield _use(unit, reference, target, certain)
    if target.parent and (target.symbol.kind == "constructor" or target.name == "__init__"):
        yield from _constructing(graph, target, target.parent)
    yield from _overriding(graph, target)


def outgoing(graph: Graph, source: Definition) -> Iterator[Use]:
    """From its whole body, the definitions inside it included."""
    unit = source.unit
    for reference in unit.facts.references:
        if source.number not in unit.outwards(reference.source):
            continue
        meaning = graph.linker.link(unit, reference)
        found = [one for one in _declared(meaning) if isinstance(one, Definition)]
        if not found:
            yield _use(unit, reference, None, certain=meaning is not None)
        for one in found[:1] if _is_one(meaning) else found:
            if one.symbol.kind not in MINOR_KINDS or reference.kind in CALL_KINDS:
                yield _use(unit, reference, one, _is_one(meaning))


def _mentions(graph: Graph, target: Definition) -> Iterator[tuple[Unit, Reference]]:
    """The references that end in its name, or in another that an import gives it."""
    resolver = target.unit.resolver
    places = [(unit, target.name) for unit in graph.mentioning(target.name, resolver)]
    seen = set(places)
    for unit, name in places:
        ending = f".{name}"
        yield from (
            (unit, one) for one in unit.facts.references if one.chain == name or one.chain.endswith(ending)
        )
        for one in unit.facts.imports:
            if one.member == name != one.local and _holds(graph.linker.imported(unit, one), target):
                if not one.exported:
                    reached: Iterable[Unit] = [unit]
                elif one.local in resolver.default_exports:
                    reached = _may_import(graph, unit)
                else:
                    reached = graph.mentioning(one.local, resolver)
                places += (place for other in reached if (place := (other, one.local)) not in seen)
                seen.update(places)


def _constructing(graph: Graph, constructor: Definition, owner: Definition) -> Iterator[Use]:
    """Calls of its type, and of each subtype that inherits it, which one named after its type never is."""
    linker = graph.linker
    kinds = [owner]
    for kind in kinds:
        members = linker.member(kind, constructor.name) or ()
        own = tuple(one for one in members if isinstance(one, Definition) and one.parent == owner)
        for unit, reference in _mentions(graph, kind) if constructor in own else ():
            if reference.kind in CALL_KINDS and _holds(linker.link(unit, reference), kind):
                if _holds(meaning := by_arguments(own, reference.arguments), constructor):
                    yield _use(unit, reference, constructor, _is_one(meaning))
            elif reference.kind == "extends" and constructor.name != owner.name:
                heir = Definition(unit, reference.source)
                if heir not in kinds and kind in linker.bases(heir):
                    kinds.append(heir)


def _verdict(graph: Graph, unit: Unit, reference: Reference, target: Definition) -> bool | None:
    """True if it certainly means the target, False if it possibly does, and None if it does not."""
    meaning = graph.linker.link(unit, reference)
    if _holds(meaning, target):
        return _is_one(meaning)
    if reference.chain.rpartition(".")[2] != target.name:
        return None
    resolver = target.unit.resolver
    owner = target.unit.symbols[target.symbol.parent]
    is_member = owner.shape == "type" or owner.value == OBJECT
    if meaning is None and (resolver.by_name or unit.resolver.by_name):
        is_possible = reference.kind in CALL_KINDS | BASE_KINDS
    elif meaning is None:
        is_possible = is_member if "." in reference.chain else owner.shape == "namespace"
    elif reference.kind == "method_call" and resolver.may_reach(meaning, target):
        is_possible = True
    else:
        # The receiver may be of a subtype, which has its own.
        is_possible = (
            is_member
            and not reference.chain.startswith(SUPER)
            and any(isinstance(one, Definition) and _overrides(graph, target, one) for one in meaning)
        )
    return False if is_possible else None


def _overriding(graph: Graph, target: Definition) -> Iterator[Use]:
    if target.symbol.kind == "method":
        for unit in graph.mentioning(target.name, target.unit.resolver):
            for number, symbol in enumerate(unit.symbols):
                is_namesake = symbol.name == target.name and symbol.shape == "callable" and not symbol.hidden
                if is_namesake and _overrides(graph, one := Definition(unit, number), target):
                    yield Use(
                        one, symbol.name_line or symbol.start_line, "implements", target, target.name, True
                    )


def _overrides(graph: Graph, member: Definition, other: Definition) -> bool:
    if member.parent is None or other.parent is None:
        return False
    if not member.unit.resolver.same_signature(member.symbol, other.symbol):
        return False
    linker = graph.linker
    ancestors = {one for kind in linker.value_of(member.parent) or () for one in linker.mro(kind)[1:]}
    return not ancestors.isdisjoint(linker.value_of(other.parent) or ())


def _importers(graph: Graph, module: Definition) -> Iterator[Use]:
    for unit in _may_import(graph, module.unit):
        for reference in unit.facts.references:
            if reference.imported != NONE and (imported := unit.facts.imports[reference.imported]).module:
                found = (
                    *(unit.resolver.find_module(unit, imported) or ()),
                    *(graph.linker.link(unit, reference) or ()),
                )
                if any(one == module or module.unit.path in getattr(one, "paths", ()) for one in found):
                    yield _use(unit, reference, module, certain=True)


def _may_import(graph: Graph, module: Unit) -> Iterator[Unit]:
    """The files that mention its name or its nearest folders', or that import by dots alone."""
    names = {*module_words(".".join(module.path.split("/")[-3:]).rpartition(".")[0]), "."}
    paths = sorted({path for name in names for path in graph.sources.mentioning(name)})
    return (unit for unit in graph.units(paths) if unit.resolver.family == module.resolver.family)


def _holds(meaning: Resolution, target: Definition) -> bool:
    return target in (meaning or ())


def _declared(meaning: Resolution) -> tuple[Value, ...]:
    """Without the hidden ones, unless there are no others."""
    shown = tuple(one for one in meaning or () if isinstance(one, Package) or not one.symbol.hidden)
    return shown or (meaning or ())[:1]


def _is_one(meaning: Resolution) -> bool:
    """Without overloads, those of one name in one scope are one thing: a property's two halves, say."""
    meaning = _declared(meaning)
    if len(meaning) <= 1:
        return bool(meaning)
    first = meaning[0]
    if isinstance(first, Definition) and first.symbol.shape == "type":
        parts = set(first.unit.resolver.parts(first))
        meaning = tuple(one for one in meaning if one not in parts)
    places = {
        (one.unit, one.symbol.parent, one.name)
        if isinstance(one, Definition) and not one.unit.resolver.has_overloads
        else one
        for one in meaning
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
