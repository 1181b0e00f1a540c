"""What may run when a definition runs: the functions that it calls, with their overrides."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from codetray.analysis.snapshot import Snapshot
from codetray.graph.constructors import constructors
from codetray.graph.facts import CALL_KINDS, SUPER, Reference
from codetray.graph.incoming import may_stand_in, originals
from codetray.graph.resolutions import by_arguments, declared, is_one
from codetray.graph.tasks import use_of
from codetray.graph.units import Definition, Resolution, Unit, Use

# A function that is only read is not called there, but whoever is given it is likely to call it.
_MAY_RUN = CALL_KINDS | {"reads", "references"}
# A name that more definitions have, such as `get`, says nothing of which one a call means.
_MOST_NAMESAKES = 6


class Calls:
    """The calls that definitions make. The target of each is the main declaration of what it calls.

    A call of a method leads to its overrides too, and a call of a type to its constructor. A call that cannot
    be resolved leads to the method of that name in any type that the caller constructs. If it `guesses`, it
    leads to the few definitions that have the name. Overrides and guesses are taken only from the files that
    `may_enter` accepts.
    """

    def __init__(
        self, snapshot: Snapshot, may_enter: Callable[[str], bool] = bool, *, guesses: bool = False
    ) -> None:
        self._graph = snapshot.graph
        self._sources = snapshot.definitions.sources
        self._may_enter = may_enter
        self._guesses = guesses
        self._callables_named = cache(self._find_callables)
        self._originals_named = cache(lambda name: tuple(originals(self._graph, self._callables_named(name))))
        self._references_in = cache(_references_by_definition)
        self._overrides: dict[Definition, list[Definition]] = {}

    def made_by(self, caller: Definition) -> Iterator[Use]:
        """Yield the calls in a definition's body and in the definitions inside it, with the overrides."""
        for reference, target, is_certain in self._in_body(caller):
            yield use_of(caller.unit, reference, target.main_declaration, is_certain)
            if target.is_member and target.symbol.shape == "callable":
                for one in () if reference.chain.startswith(SUPER) else self._overrides_of(target, reference):
                    yield use_of(caller.unit, reference, one.main_declaration, certain=False)

    def named_by(self, caller: Definition) -> list[Definition]:
        """Return what a definition calls, without the overrides, in the order of its text."""
        found = sorted(self._in_body(caller), key=lambda call: call[0].line)
        return [target.main_declaration for _, target, _ in found]

    def _in_body(self, caller: Definition) -> Iterator[tuple[Reference, Definition, bool]]:
        unit, linker = caller.unit, self._graph.linker
        linked = [(one, linker.link(unit, one)) for one in self._references_in(unit).get(caller.number, ())]
        called = (value for one, found in linked if one.kind in CALL_KINDS for value in self._held_by(found))
        constructed = [one for one in dict.fromkeys(called) if one.symbol.shape == "type"]
        for reference, resolution in linked:
            if resolution is None and reference.kind in CALL_KINDS:
                yield from ((reference, one, False) for one in self._by_name(unit, reference, constructed))
            else:
                yield from ((reference, *target) for target in self._resolved(reference, resolution))

    def _resolved(self, reference: Reference, resolution: Resolution) -> Iterator[tuple[Definition, bool]]:
        is_call = reference.kind in CALL_KINDS
        for one in self._held_by(resolution):
            if one.symbol.shape == "callable":
                yield one, is_one(resolution) and (is_call or one.symbol.is_getter)
            elif is_call and one.symbol.shape == "type":
                called = by_arguments(constructors(self._graph, one), reference) or (one,)
                is_certain = is_one(resolution) and is_one(called)
                yield from ((made, is_certain) for made in called if isinstance(made, Definition))

    def _by_name(self, unit: Unit, reference: Reference, constructed: list[Definition]) -> list[Definition]:
        name = reference.chain.rpartition(".")[2]

        def fitting(found: Resolution) -> list[Definition]:
            callables = (one for one in self._held_by(found) if one.symbol.shape == "callable")
            kin = (one for one in callables if one.unit.resolver.family == unit.resolver.family)
            meant = (one.main_declaration for one in kin if unit.resolver.may_mean(unit, reference, one))
            return list(dict.fromkeys(meant))

        if self._guesses and 0 < len(guessed := fitting(self._originals_named(name))) <= _MOST_NAMESAKES:
            return guessed
        return [one for kind in constructed for one in fitting(self._graph.linker.member(kind, name))]

    def _held_by(self, resolution: Resolution) -> Iterator[Definition]:
        """Yield the definitions in a resolution, with what a variable is an alias of in its place."""
        for one in declared(resolution):
            if isinstance(one, Definition):
                is_alias = one.symbol.shape == "value" and one.symbol.value[-1:] not in ")}"
                held = self._graph.linker.value_of(one) if is_alias else (one,)
                yield from (value for value in held or () if isinstance(value, Definition))

    def _overrides_of(self, method: Definition, reference: Reference) -> list[Definition]:
        if method not in self._overrides:
            resolver = method.unit.resolver
            namesakes = () if resolver.is_constructor(method) else self._callables_named(method.name)
            members = (
                one for one in namesakes if one.is_member and one.unit.resolver.family == resolver.family
            )
            self._overrides[method] = [
                *(one for one in members if may_stand_in(self._graph, one, method, reference)),
                *(one for one in resolver.implementations(method) if self._may_enter(one.unit.path)),
            ]
        return self._overrides[method]

    def _find_callables(self, name: str) -> tuple[Definition, ...]:
        return tuple(
            Definition(unit, number)
            for unit in self._graph.units(filter(self._may_enter, self._sources.names.defining(name)))
            for number, symbol in enumerate(unit.symbols)
            if symbol.name == name and symbol.shape == "callable"
        )


def _references_by_definition(unit: Unit) -> dict[int, list[Reference]]:
    """Return the references that may run something, under each definition that is around them."""
    found = defaultdict(list)
    for reference in unit.references:
        for number in unit.outwards(reference.source) if reference.kind in _MAY_RUN else ():
            found[number].append(reference)
    return found


def all_declarations(definition: Definition) -> list[Definition]:
    """Return everything that declares a definition, with its twins in a language that has no overloads."""
    unit, symbol = definition.unit, definition.symbol
    twins = () if unit.resolver.has_overloads else unit.children.get((symbol.parent, symbol.name), ())
    alike = (Definition(unit, number) for number in twins if unit.symbols[number].shape == symbol.shape)
    return list(dict.fromkeys([*unit.resolver.declarations(definition), *alike]))
