"""Who uses a definition, and what it uses."""

from collections.abc import Iterator
from typing import NamedTuple

from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Meaning, Unit
from codetray.parsing.facts import CALL_KINDS, MINOR_KINDS, NONE, Reference, module_words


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
    owner = target.parent
    constructed = owner if target.symbol.kind == "constructor" or target.name == "__init__" else None
    names = list(dict.fromkeys([target.name, *([constructed.name] if constructed else [])]))
    for name in names:
        for unit in graph.mentioning(name, target.unit.dialect):
            for reference in _naming(unit, name):
                meaning = graph.linker.link(unit, reference)
                if reference.imported != NONE and _holds(meaning, constructed or target):
                    local = unit.facts.imports[reference.imported].local
                    names += [local] * (local not in names)
                if constructed and reference.kind in CALL_KINDS and _holds(meaning, constructed):
                    meaning = graph.linker.member(constructed, target.name)
                if (certain := _verdict(graph, reference, meaning, target)) is not None:
                    yield _use(unit, reference, target, certain)
    yield from _overriding(graph, target)


def outgoing(graph: Graph, source: Definition) -> Iterator[Use]:
    """From its whole body, the definitions inside it included."""
    unit = source.unit
    for reference in unit.facts.references:
        if source.number not in unit.outwards(reference.source):
            continue
        meaning = graph.linker.link(unit, reference)
        found = [one for one in meaning or () if isinstance(one, Definition)]
        if not found:
            yield _use(unit, reference, None, certain=meaning is not None)
        for one in found[:1] if _is_one(meaning) else found:
            if one.symbol.kind not in MINOR_KINDS or reference.kind in CALL_KINDS:
                yield _use(unit, reference, one, _is_one(meaning))


def _naming(unit: Unit, name: str) -> Iterator[Reference]:
    ending = f".{name}"
    return (one for one in unit.facts.references if one.chain == name or one.chain.endswith(ending))


def _verdict(graph: Graph, reference: Reference, meaning: Meaning, target: Definition) -> bool | None:
    """True if it certainly means the target, False if it possibly does, and None if it does not."""
    if _holds(meaning, target):
        return _is_one(meaning)
    owner = target.parent
    is_member = owner is not None and owner.symbol.shape == "type"
    if reference.chain.rpartition(".")[2] != target.name:
        return None
    if meaning is None:
        return False if is_member == ("." in reference.chain) else None
    # The receiver may be of a subtype, which has its own.
    overridden = is_member and any(
        isinstance(one, Definition) and _overrides(graph, target, one) for one in meaning
    )
    return False if overridden and not reference.chain.startswith("<super>") else None


def _overriding(graph: Graph, target: Definition) -> Iterator[Use]:
    if target.symbol.kind == "method":
        for unit in graph.mentioning(target.name, target.unit.dialect):
            for number, symbol in enumerate(unit.symbols):
                if symbol.name == target.name and _overrides(graph, one := Definition(unit, number), target):
                    yield Use(
                        one, symbol.name_line or symbol.start_line, "implements", target, target.name, True
                    )


def _overrides(graph: Graph, member: Definition, other: Definition) -> bool:
    if member.symbol.shape != "callable" or member.parent is None or other.parent is None:
        return False
    if member.unit.dialect.has_overloads and member.symbol.parameters.count(
        ","
    ) != other.symbol.parameters.count(","):
        return False
    linker = graph.linker
    ancestors = {one for kind in linker.value_of(member.parent) or () for one in linker.lineage(kind)[1:]}
    return not ancestors.isdisjoint(linker.value_of(other.parent) or ())


def _importers(graph: Graph, module: Definition) -> Iterator[Use]:
    names = {*module_words(".".join(module.unit.path.split("/")[-2:]).rpartition(".")[0]), "."}
    for unit in graph.units(sorted({path for name in names for path in graph.sources.mentioning(name)})):
        for reference in unit.facts.references if unit.dialect is module.unit.dialect else ():
            if reference.imported != NONE:
                imported = unit.facts.imports[reference.imported]
                found = (
                    *(unit.dialect.find_module(unit, imported) or ()),
                    *(graph.linker.link(unit, reference) or ()),
                )
                if any(one == module or module.unit.path in getattr(one, "paths", ()) for one in found):
                    yield _use(unit, reference, module, certain=True)


def _holds(meaning: Meaning, target: Definition) -> bool:
    return target in (meaning or ())


def _is_one(meaning: Meaning) -> bool:
    """Without overloads, those of one name in one scope are one thing: a property's two halves, say."""
    if not meaning or len(meaning) == 1:
        return bool(meaning)
    places = {
        (one.unit, one.symbol.parent, one.name)
        if isinstance(one, Definition) and not one.unit.dialect.has_overloads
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
    return Use(Definition(unit, reference.source), reference.line, kind, target, written, certain)
