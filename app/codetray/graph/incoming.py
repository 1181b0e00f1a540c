"""Who uses a definition, under its own name or any other that it is given."""

from collections.abc import Iterator, Sequence

from codetray.graph.facts import CALL_KINDS, SUPER, Reference
from codetray.graph.graph import Graph
from codetray.graph.resolutions import by_arguments, is_one
from codetray.graph.tasks import Task, may_import, mentioning, use_of
from codetray.graph.units import Definition, Resolution, Unit, Use

_MANY_FILES = 100


def uses_of(graph: Graph, target: Definition) -> Iterator[Use | Task]:
    """Yield a task for each file that may use a definition, and the uses that no reference spells."""
    for name in _names_of(target):
        paths = _likeliest_first(graph, _may_spell(graph, name, target.unit), target)
        yield from (Task(_uses_in, (path, name, target)) for path in paths)
    yield from _implied_uses(target)
    if target.parent and target.unit.resolver.is_constructor(target):
        yield Task(_constructions_of, (target.parent, target))


def _names_of(target: Definition) -> tuple[str, ...]:
    """Return the names that a reference to a definition may end in. A module is mostly just imported."""
    others = target.unit.resolver.other_names(target)
    return (target.name, *others) if target.number else tuple(others)


def _may_spell(graph: Graph, name: str, exporter: Unit) -> list[str]:
    """Return the paths that may use what a file offers under a name. A default export is any file's."""
    if name in exporter.resolver.default_exports:
        return [exporter.path, *may_import(graph, exporter)]
    return mentioning(graph, name, exporter)


def _likeliest_first(graph: Graph, paths: list[str], target: Definition) -> list[str]:
    """Put first the files where the certain uses mostly are, since a search of many may be cut short."""
    if len(paths) < _MANY_FILES:
        return paths
    unit, owner = target.unit, target.parent
    importers = set(may_import(graph, unit))
    naming = set(mentioning(graph, owner.name, unit) if owner else ())
    return sorted(paths, key=lambda path: (path != unit.path, path not in importers, path not in naming))


def _implied_uses(target: Definition) -> Iterator[Use]:
    main = target.main_declaration
    if (main.unit, main.line) != (target.unit, target.line):
        yield Use(target, target.line, "declares", target, target.name, True)
    yield from target.unit.resolver.implied_uses(target)


def _uses_in(graph: Graph, path: str, name: str, target: Definition) -> Iterator[Use | Task]:
    """Yield one file's uses of a definition that it knows as `name`, and its overrides of a member."""
    for unit in graph.units([path]):
        chains = set()
        for reference in unit.references_to(name):
            if (certain := _verdict(graph, unit, reference, target)) is not None:
                chains.add(reference.chain)
                yield use_of(unit, reference, target, certain)
        yield from (Task(_uses_in, (*alias, target)) for alias in _aliases(graph, unit, name, target))
        if name == target.name and target.symbol.kind in target.unit.resolver.overridable_kinds:
            yield from _overriding(graph, unit, target)
        if _is_followed(graph, target):
            yield from (Task(uses_of, (one,)) for one in _variables(graph, unit, name, target, chains))


def _constructions_of(graph: Graph, kind: Definition, constructor: Definition) -> Iterator[Task]:
    if constructor in _constructors(graph, kind, constructor):
        for path in mentioning(graph, kind.name, kind.unit):
            yield Task(_constructions_in, (path, kind.name, kind, constructor))


def _constructions_in(
    graph: Graph, path: str, name: str, kind: Definition, constructor: Definition
) -> Iterator[Use | Task]:
    """Yield one file's calls of a type that run a constructor, and a task for each inheriting subtype."""
    # A constructor that is named after its type is never inherited.
    is_inherited = constructor.parent is not None and constructor.name != constructor.parent.name
    for unit in graph.units([path]):
        for reference in unit.references_to(name):
            if reference.kind in CALL_KINDS:
                certain = _verdict(graph, unit, reference, kind)
                fitting = by_arguments(_constructors(graph, kind, constructor), reference)
                if certain is not None and _holds(fitting, constructor):
                    yield use_of(unit, reference, constructor, certain and is_one(fitting))
            elif reference.kind == "extends" and is_inherited:
                subtype = Definition(unit, reference.source)
                if kind in graph.linker.bases(subtype):
                    yield Task(_constructions_of, (subtype, constructor))
        for alias in _aliases(graph, unit, name, kind):
            yield Task(_constructions_in, (*alias, kind, constructor))


def _constructors(graph: Graph, kind: Definition, constructor: Definition) -> tuple[Definition, ...]:
    """Return those of a constructor's overloads that a type has, whether as its own or inherited."""
    members = graph.linker.member(kind, constructor.name) or ()
    return tuple(one for one in members if isinstance(one, Definition) and one.parent == constructor.parent)


def _aliases(graph: Graph, unit: Unit, name: str, target: Definition) -> Iterator[tuple[str, str]]:
    """Yield each path and name that a definition may go by because this file's imports rename it."""
    for one in unit.facts.imports:
        if one.member != name:
            continue
        # A default export that is passed on has this file's importers as well.
        is_new = name != one.local or name in unit.resolver.default_exports
        if is_new and _holds(graph.linker.imported(unit, one), target):
            paths = _may_spell(graph, one.local, unit) if one.exported else [unit.path]
            yield from ((path, one.local) for path in paths)


def _is_followed(graph: Graph, target: Definition) -> bool:
    """Return whether to look for the variables that hold a definition. One of those leads to the next."""
    held = graph.linker.value_of(target) if target.symbol.value[-1:] not in ")}" else None
    return any(
        isinstance(one, Definition) and one.unit.resolver.follows_aliases(one)
        for one in (target, *(held or ()))
    )


def _variables(
    graph: Graph, unit: Unit, name: str, target: Definition, chains: set[str]
) -> Iterator[Definition]:
    """Yield this file's variables that are given a definition itself, which they know as `name`.

    `chains` are those that may mean it. A variable that is given one and keeps the name is no namesake.
    """
    for number, symbol in enumerate(unit.symbols):
        if symbol.value.endswith(name) and symbol.shape == "value":
            variable = Definition(unit, number)
            is_taken_out = symbol.name == name != symbol.value and symbol.value in chains
            if is_taken_out or (
                symbol.value.rpartition(".")[2] == name and _holds(graph.linker.given_to(variable), target)
            ):
                yield variable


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
        is_possible = target.is_member and any(
            isinstance(one, Definition) and may_stand_in(graph, target, one, reference) for one in resolution
        )
    return False if is_possible else None


def may_stand_in(graph: Graph, member: Definition, linked: Definition, reference: Reference) -> bool:
    """Return whether the receiver may be of a subtype, or of a type that just fits, which has `member`."""
    if reference.chain.startswith(SUPER):
        return False
    # Countless types have an `id` or a `name`, so a plain field that fits says nothing.
    is_run = reference.kind in CALL_KINDS or member.symbol.shape == "callable"
    if (
        is_run
        and linked.unit.resolver.is_structural(linked)
        and not member.unit.resolver.is_structural(member)
    ):
        return True
    return _overrides(graph, member, linked)


def _overriding(graph: Graph, unit: Unit, target: Definition) -> Iterator[Use]:
    name = target.name
    for number, symbol in enumerate(unit.symbols):
        is_namesake = symbol.name == name and symbol.shape == target.symbol.shape and not symbol.hidden
        if is_namesake and _overrides(graph, one := Definition(unit, number), target):
            yield Use(one, one.line, "implements", target, name, True)


def originals(graph: Graph, namesakes: Sequence[Definition]) -> list[Definition]:
    """Return those of some definitions that override none of the others."""
    return [one for one in namesakes if not any(_overrides(graph, one, other) for other in namesakes)]


def _overrides(graph: Graph, member: Definition, other: Definition) -> bool:
    """Return whether a member takes the place of another, which belongs to an ancestor of its type."""
    if member.parent is None or other.parent is None:
        return False
    if not member.unit.resolver.can_override(member, other):
        return False
    linker = graph.linker
    ancestors = {one for kind in linker.value_of(member.parent) or () for one in linker.mro(kind)[1:]}
    return not ancestors.isdisjoint(linker.value_of(other.parent) or ())


def _holds(resolution: Resolution, target: Definition) -> bool:
    return target in (resolution or ())
