"""What Kotlin code can reach without naming a receiver."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from codetray.graph.facts import CALL, GLOBAL_PACKAGE, INSTANCE, MINOR_KINDS, MODULE, NONE, UNKNOWN
from codetray.graph.resolutions import agreed
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Value
from codetray.languages.common.jvm_marks import CALLEE, LAMBDA, RECEIVER, UNSURE, has_mark, mark_of
from codetray.languages.common.jvm_names import (
    METHODS_OF_OBJECT,
    capitalised,
    is_extension,
    is_kotlin,
    is_read_as_property,
    package_of,
)
from codetray.languages.common.jvm_resolver import JvmResolver

_ONE_WORD = re.compile(r"[a-z]+")


class Level(NamedTuple):
    """The definitions of a name that are equally near. None of them means that a library's is imported."""

    found: tuple[Value, ...]
    nearer: tuple[Resolution, ...]  # The implicit receivers that would hide them, if they had the name.


class Scopes:
    """Looks names up in Kotlin's order: local ones, implicit receivers, imports and packages."""

    def __init__(self, resolver: JvmResolver) -> None:
        self._resolver = resolver
        self._linker = resolver.graph.linker
        self._by_name: dict[str, list[Definition]] = {}

    def levels(self, unit: Unit, scope: int, name: str, role: str) -> Iterator[Level]:
        """Yield what a bare name may mean, the nearest first."""
        nearer: tuple[Resolution, ...] = ()
        for index in unit.outwards(scope):
            here = Definition(unit, index)
            if index != MODULE and (local := _suiting(self._declared_in(here, name), role)):
                yield Level(local, nearer)
                if role == INSTANCE:
                    return  # Going on would ask for the bases of a type, which this may be one of.
            if role == INSTANCE and here.symbol.shape != "type":
                continue
            for receiver in self.receivers_of(here):
                members = self.members(receiver or (), name, role)
                if name in METHODS_OF_OBJECT and any(one is not None for one in nearer):
                    members = tuple(one for one in members if not _is_override(one))
                if members:
                    yield Level(members, nearer)
                nearer = (*nearer, receiver) if index != MODULE else nearer
        for found in self.top_levels(unit, name):
            if (suiting := _suiting(found, role)) or not found:
                yield Level(suiting, nearer)

    def _declared_in(self, scope: Definition, name: str) -> list[Value]:
        """Return a scope's local functions and classes, or a type's own nested types."""
        every = (Definition(scope.unit, one) for one in scope.unit.children.get((scope.number, name), ()))
        named = (one for one in every if not one.symbol.hidden and one.symbol.kind not in MINOR_KINDS)
        return [one for one in named if scope.symbol.shape != "type" or one.symbol.shape == "type"]

    def top_levels(self, unit: Unit, name: str) -> Iterator[tuple[Value, ...]]:
        """Yield what a file imports under a name, then what its package has, and then its star imports."""
        if imports := unit.imports.get((MODULE, name)):
            yield tuple(one for imported in imports for one in self._linker.imported(unit, imported) or ())
        own = self._resolver.package(package_of(unit))
        opened = (self._linker.module_of(unit, one) or () for one in self._resolver.opened(unit))
        for owners in ([own], (one for modules in opened for one in modules)):
            members = (one for owner in owners for one in self._linker.member(owner, name) or ())
            definitions = (one for one in members if isinstance(one, Definition) and one.number)
            if found := tuple(dict.fromkeys(one for one in definitions if _is_visible(one, unit))):
                yield found
        roots = self._linker.member(self._resolver.package(GLOBAL_PACKAGE), name) or ()
        if packages := tuple(one for one in roots if isinstance(one, Package)):
            yield packages

    def members(self, owners: Iterable[Value], name: str, role: str) -> tuple[Value, ...]:
        """Return the members of a name as Kotlin sees them: a Java getter is a property."""
        found: list[Value] = []
        for owner in owners:
            named = self._linker.member(owner, name.strip("`")) or self._linker.member(owner, name) or ()
            own = [one for one in named if isinstance(one, Package) or one.name.strip("`") == name.strip("`")]
            getters = self._getters(owner, name) if role == "" and not any(map(_is_open_value, own)) else []
            found += getters or _suiting(own, role)
        return tuple(dict.fromkeys(found))

    def _getters(self, owner: Value, name: str) -> list[Value]:
        for kind in self._linker.mro(owner):
            accessors = self._resolver.renamed(kind, name) if isinstance(kind, Definition) else ()
            if getters := [one for one in accessors if one.name.startswith("get")]:
                return [*getters]
        # `isOpen`, a record's component and an annotation's element keep their names.
        methods = (one for one in self._linker.member(owner, name) or () if isinstance(one, Definition))
        return [*islice(filter(is_read_as_property, methods), 1)]

    def receivers(self, unit: Unit, scope: int) -> list[Resolution]:
        """Return the type of each implicit receiver in reach."""
        return [one for index in unit.outwards(scope) for one in self.receivers_of(Definition(unit, index))]

    def receivers_of(self, scope: Definition) -> Iterator[Resolution]:
        """Yield the type of each implicit receiver that a scope adds."""
        symbol = scope.symbol
        if symbol.shape == "type" and symbol.kind != "type":
            yield (scope,)
        elif has_mark(symbol, RECEIVER):
            owner, chain = self._receiver_chain(scope)
            if chain:
                yield self.type_of(owner.unit, owner.number, chain)
        if has_mark(symbol, UNSURE) or (scope.number == MODULE and scope.unit.path.endswith(".kts")):
            yield None

    def _receiver_chain(self, scope: Definition) -> tuple[Definition, str]:
        """Return where a scope's receiver is written, and its chain, which is empty if it has none.

        The repository's function that a lambda is passed to knows better than the extractor.
        """
        unit, position = scope.unit, int(mark_of(scope.symbol, CALLEE) or NONE)
        around, written = Definition(unit, scope.symbol.parent), mark_of(scope.symbol, RECEIVER) or ""
        if position == NONE:
            return around, written
        call = unit.facts.references[position]
        called = self._linker.once((scope, "callee", 0), lambda: self._linker.link(unit, call))
        if called is None and not written:
            namesakes = self.named(call.chain.rpartition(".")[2])
            return around, UNKNOWN if any(mark_of(one.symbol, LAMBDA) for one in namesakes) else ""
        functions = [
            one for one in called or () if isinstance(one, Definition) and one.symbol.shape == "callable"
        ]
        chains = {mark_of(one.symbol, LAMBDA) if is_kotlin(one) else "" for one in functions}
        if not chains:
            return around, written
        chain = chains.pop()
        return functions[0], UNKNOWN if chains or chain is None else chain

    def type_of(self, unit: Unit, scope: int, chain: str) -> Resolution:
        """Return the type of a chain's value. An alias of a library's type is as foreign as that type."""
        found = agreed(self._linker.evaluate(unit, scope, chain), self._linker.value_of)
        aliases = [one for one in found or () if isinstance(one, Definition) and one.symbol.kind == "type"]
        return found if not aliases else OUTSIDE if aliases[0].symbol.value else None

    def extends(self, extension: Definition, receiver: Resolution) -> bool | None:
        """Return whether an extension applies to a receiver of some type, or None if that cannot be told."""
        chain = mark_of(extension.symbol, RECEIVER) or UNKNOWN
        if chain == UNKNOWN:
            return True
        wanted = self.type_of(extension.unit, extension.symbol.parent, chain)
        if receiver is None or not wanted:
            return None
        return any(ancestor in wanted for one in receiver for ancestor in self._linker.mro(one))

    def applicable(self, found: Iterable[Value], unit: Unit, scope: int) -> tuple[Value, ...]:
        """Return what can be used bare: not an extension for which there is no implicit receiver."""
        return tuple(
            one
            for one in found
            if not (isinstance(one, Definition) and is_extension(one))
            or any(self.extends(one, receiver) is not False for receiver in self.receivers(unit, scope))
        )

    def may_be_hidden(self, level: Level, name: str) -> bool:
        """Return whether a receiver of an unknown or a foreign type may have a member of a level's name.

        A library's type is taken to share only one-word names with the repository's.
        """
        if all(level.nearer) or any(_is_type(one) for one in level.found):
            return False
        if level.found and _ONE_WORD.fullmatch(name):
            return True
        if None not in level.nearer:
            return False
        rivals = (*self.named(name), *self.named(f"get{capitalised(name)}"))
        return any(
            one.is_member and one.symbol.visibility != "private" and one not in level.found for one in rivals
        )

    def named(self, name: str) -> list[Definition]:
        """Return every function and property of a name."""
        if name not in self._by_name:
            self._by_name[name] = [
                Definition(unit, number)
                for unit in self._resolver.mentioning(name)
                for number, symbol in enumerate(unit.symbols)
                if symbol.name == name and symbol.shape != "type" and symbol.kind not in MINOR_KINDS
            ]
        return self._by_name[name]


def _is_visible(definition: Definition, unit: Unit) -> bool:
    return definition.unit is unit or definition.symbol.visibility != "private"


def _is_type(value: Value) -> bool:
    return isinstance(value, Definition) and value.symbol.shape == "type"


def _is_override(value: Value) -> bool:
    return isinstance(value, Definition) and has_mark(value.symbol, "override")


def _is_open_value(value: Value) -> bool:
    """Return whether Kotlin reads a member itself, rather than a getter that Java has beside it."""
    if isinstance(value, Package) or value.symbol.shape == "callable":
        return False
    return is_kotlin(value) or value.symbol.visibility != "private"


def _suiting(found: Iterable[Value], role: str) -> tuple[Value, ...]:
    """Return what a role allows. Anything may be called, since a type or a value may have `invoke`."""
    named = (one for one in found if isinstance(one, Package) or one.symbol.kind != "constructor")
    if role == INSTANCE:
        return tuple(one for one in named if isinstance(one, Package) or _is_type(one))
    if role == "":
        return tuple(one for one in named if isinstance(one, Package) or one.symbol.shape != "callable")
    return tuple(one for one in named if role != CALL or isinstance(one, Definition))
