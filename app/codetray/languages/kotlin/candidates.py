"""Chooses what a Kotlin reference means among the members, extensions and overloads of its name."""

from collections.abc import Iterable

from codetray.graph.facts import ANY_ROLE, CALL, INSTANCE, NONE, Reference
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Value
from codetray.languages.common.jvm_marks import (
    ARITY,
    CAST,
    INVOCABLE,
    OPERATOR,
    PARAMETER,
    RECEIVER,
    has_mark,
    mark_of,
)
from codetray.languages.common.jvm_names import accepts, is_extension, is_kotlin
from codetray.languages.common.jvm_resolver import JvmResolver
from codetray.languages.kotlin.scopes import Scopes

_ROLES = {"calls": CALL, "method_call": CALL, "reads": "", "writes": "", "references": ANY_ROLE}


def role_of(reference: Reference) -> str:
    return _ROLES.get(reference.kind, INSTANCE)


class Candidates:
    """Resolves the last step of a chain, where the arguments and the extensions in reach count too."""

    def __init__(self, resolver: JvmResolver, scopes: Scopes) -> None:
        self._resolver = resolver
        self._scopes = scopes

    def bare(self, unit: Unit, reference: Reference, otherwise: Resolution) -> Resolution:
        """Return the nearest definitions of a bare name that a call's arguments suit."""
        for level in self._scopes.levels(unit, reference.source, reference.chain, role_of(reference)):
            applicable = self._scopes.applicable(level.found, unit, reference.source)
            if (found := self._usable(applicable, reference)) or not level.found:
                return None if self._scopes.may_be_hidden(level, reference.chain) else _comparable(found)
            otherwise = None
        return otherwise

    def member(self, unit: Unit, reference: Reference, otherwise: Resolution) -> Resolution:
        """Return the members and the extensions that `receiver.name` may be."""
        chain, _, name = reference.chain.rpartition(".")
        owners = self._scopes.type_of(unit, reference.source, chain)
        members = self._usable(self._scopes.members(owners or (), name, role_of(reference)), reference)
        if owners and isinstance(owners[0], Package):
            return _comparable(members) if members else otherwise
        members = [one for one in members if not is_extension(one)]
        if members and role_of(reference) != CALL:
            return tuple(members)
        extensions = self._extensions(unit, reference, owners)
        if members:  # The types of the arguments may rule out a member in favour of an extension.
            return _comparable(members + [one for one in extensions if self._scopes.extends(one, owners)])
        written = self._resolver.foreign_type(unit, reference.source, chain) if owners == OUTSIDE else None
        if any(self._surely_applies(one, name, owners, written) for one in extensions):
            return tuple(extensions)
        is_settled = written or (owners and has_mark(reference, OPERATOR))
        return OUTSIDE if is_settled and not extensions and not has_mark(reference, CAST) else None

    def _extensions(self, unit: Unit, reference: Reference, owners: Resolution) -> list[Definition]:
        """Return the nearest extensions in reach that may apply to a receiver."""
        name = reference.chain.rpartition(".")[2]
        for level in self._scopes.levels(unit, reference.source, name, role_of(reference)):
            extensions = filter(is_extension, self._usable(level.found, reference))
            if found := [one for one in extensions if self._scopes.extends(one, owners) is not False]:
                return found
        return []

    def _surely_applies(
        self, extension: Definition, name: str, owners: Resolution, written: str | None
    ) -> bool:
        if extension.name != name:  # It was imported under an alias, which nothing else has.
            return True
        if owners is not None and self._scopes.extends(extension, owners):
            return True
        return written is not None and mark_of(extension.symbol, RECEIVER) == f"{written}.{INSTANCE}"

    def _usable(self, found: Iterable[Value], reference: Reference) -> list[Definition]:
        """Return what a reference can use. A value can be called only if it is a function or has `invoke`."""
        suiting = self._resolver.taking(found, reference)
        if role_of(reference) != CALL:
            return suiting
        called = [one for one in suiting if one.symbol.shape != "value"]
        if any(one.symbol.shape == "callable" for one in called):
            return [one for one in called if one.symbol.shape == "callable" or _may_make(one, reference)]
        return called or [one for one in suiting if has_mark(one.symbol, INVOCABLE) or self.invoked(one)]

    def invoked(self, value: Value) -> tuple[Value, ...]:
        """Return the `invoke` operators of a type, or of what a property holds."""
        return self._scopes.members(self._resolver.graph.linker.value_of(value) or (), "invoke", CALL)

    def labelled(self, unit: Unit, reference: Reference) -> Resolution:
        """Return the property or the annotation's element that a named argument sets."""
        callee, _, name = reference.chain.rpartition(".")
        is_copy = callee.endswith(".copy")
        chain = callee.removesuffix(".copy") if is_copy else f"{callee}.{INSTANCE}"
        owners = self._scopes.type_of(unit, reference.source, chain)
        if is_copy and owners == OUTSIDE and not self._resolver.foreign_type(unit, reference.source, chain):
            return None  # As in `flow.value.copy(...)`, a library may hold one of the repository's values.
        return owners and tuple(
            Definition(owner.unit, number)
            for owner in owners
            if isinstance(owner, Definition) and (not is_copy or has_mark(owner.symbol, "data"))
            for number in owner.unit.children.get((owner.number, name), ())
            if has_mark(owner.unit.symbols[number], PARAMETER) or owner.symbol.kind == "annotation_type"
        )


def constructors_taking(kind: Definition, arguments: int) -> list[Definition]:
    """Return a class's secondary constructors that take so many arguments, and the class for its own."""
    numbers = kind.unit.children.get((kind.number, "constructor"), ())
    secondary = [Definition(kind.unit, number) for number in numbers]
    every = [kind, *secondary] if has_mark(kind.symbol, ARITY) or not secondary else secondary
    return [one for one in every if arguments == NONE or accepts(one.symbol, arguments)]


def _may_make(kind: Definition, call: Reference) -> bool:
    """Return whether a call may construct a type, though a function has the type's name."""
    if kind.symbol.kind not in ("class", "record"):
        return False
    return not is_kotlin(kind) or bool(constructors_taking(kind, call.arguments))


def _comparable(found: list[Definition]) -> Resolution:
    """Return what a call may mean. The linker would prefer a function to a type, so that is left open."""
    return tuple(found) if len({one.symbol.shape for one in found}) <= 1 else None
