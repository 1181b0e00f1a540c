"""The linker, which follows a chain of names to the definitions that it stands for. It never guesses."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Protocol

from codetray.graph.chains import with_roles
from codetray.graph.facts import (
    ANY_ROLE,
    BASE_KINDS,
    CALL,
    FOREIGN,
    INSTANCE,
    NONE,
    NOTHING,
    OBJECT,
    PART,
    SELF,
    SUPER,
    UNKNOWN,
    WILDCARD,
    Import,
    Reference,
)
from codetray.graph.memo import Memo
from codetray.graph.resolutions import agreed, by_arguments, each
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Resolver, Unit, Value, is_extension

# What a reference asks of its last step. Any other kind asks for a type.
_ROLES = {
    "calls": CALL,
    "method_call": CALL,
    "reads": "",
    "writes": "",
    "references": "",
    "reexports": ANY_ROLE,
}


class UnitFinder(Protocol):
    """The part of a graph that the linker needs."""

    def mentioning_where(self, name: str, is_wanted: Callable[[Resolver], bool]) -> Iterator[Unit]: ...

    def mentioning_among(self, name: str, paths: Iterable[str]) -> Iterator[Unit]: ...


class Linker:
    """Resolves the references of a graph, and remembers the answers.

    A type and its instances count as one value, since they have the same members.

    A question for `once` starts with a file or a definition, and the name that is looked up there. Any other
    name that its answer rests on is given to `note`, so that a `Trace` can tell what an edit affects.
    """

    def __init__(self, graph: UnitFinder, memo: Memo | None = None) -> None:
        self._graph = graph
        memo = memo or Memo()
        self.once, self.note, self.start_file = memo.once, memo.note, memo.start_file

    def link(self, unit: Unit, reference: Reference) -> Resolution:
        """Return what a reference stands for."""
        if reference.imported != NONE:
            found = self.imported(unit, unit.facts.imports[reference.imported])
            return unit.resolver.refined(unit, reference, found) if reference.marks else found
        is_base = reference.kind in BASE_KINDS
        scope = reference.scope
        if scope == NONE:
            # A base is named outside the type that it is a base of.
            scope = max(unit.symbols[reference.source].parent, 0) if is_base else reference.source
        resolution = self.evaluate(unit, scope, reference.chain, _ROLES.get(reference.kind, INSTANCE))
        resolution = unit.resolver.refined(unit, reference, resolution)
        if is_base and resolution:
            return tuple(one for one in resolution if one != Definition(unit, reference.source))
        return resolution and by_arguments(resolution, reference)

    def evaluate(self, unit: Unit, scope: int, chain: str, role: str = "") -> Resolution:
        """Return what a chain stands for in a scope.

        `role` is `CALL` if the chain is called, and `INSTANCE` if it names a type.
        """
        first, role, steps = with_roles(chain, role)
        if first == SUPER and steps:
            (name, last_role), steps = steps[0], steps[1:]
            inherited = partial(self._inherited, name=name, skip=1)
            resolution = unit.resolver.fitting(each(self._enclosing_type(unit, scope), inherited), last_role)
        elif first in (UNKNOWN, NOTHING, FOREIGN):
            resolution = OUTSIDE if first == FOREIGN else None
        else:
            scope = unit.resolver.widest_scope(unit, scope, first)
            resolution = self.once(
                (unit, first, scope, role), lambda: self._first_step(unit, scope, first, role)
            )
        for step, step_role in steps:
            if resolution is None:
                break
            if step == CALL:
                # A foreign function may well return something of the repository's.
                resolution = agreed(resolution, self._result) if resolution else None
            elif step == INSTANCE:
                resolution = agreed(resolution, self.value_of)
            elif resolution:
                members = self._members(agreed(resolution, self.value_of), step)
                resolution = unit.resolver.fitting(members, step_role)
        return resolution

    def imported(self, unit: Unit, one: Import) -> Resolution:
        """Return the module or the member that an import brings in."""
        if not one.module and one.member:
            return self.evaluate(unit, one.scope, one.member, ANY_ROLE)
        module = self.module_of(unit, one)
        return self._members(module, one.member) if one.member else module

    def module_of(self, unit: Unit, one: Import) -> Resolution:
        """Return the module or package that an import names."""
        return self.once((unit, one.module, one.scope), lambda: unit.resolver.find_module(unit, one))

    def member(self, owner: Value, name: str) -> Resolution:
        """Return what `owner.name` stands for."""
        return self.once((owner, name), lambda: self._member(owner, name))

    def value_of(self, value: Value) -> Resolution:
        """Return what a variable holds or an alias stands for. Anything else is itself."""
        if isinstance(value, Package):
            return (value,)
        symbol = value.symbol
        shape = symbol.shape
        is_alias = shape == "type" and symbol.value
        if symbol.value == OBJECT or not (is_alias or symbol.is_getter or shape == "value"):
            return (value,)
        held = self.once((value, symbol.name, "value"), lambda: agreed(self.given_to(value), self.value_of))
        return held or (value,) if is_alias else held

    def given_to(self, definition: Definition) -> Resolution:
        """Return what a variable's value or a callable's result is written as, and follow it no further."""
        symbol = definition.symbol
        scope = symbol.parent if symbol.value_scope == NONE else symbol.value_scope
        return self.evaluate(definition.unit, scope, symbol.value) if symbol.value else None

    def bases(self, kind: Definition) -> tuple[Value, ...]:
        """Return the types that a type directly extends or implements."""

        def find() -> Resolution:
            named = (
                self.link(block.unit, reference)
                for block in self.blocks(kind)
                for reference in block.unit.bases.get(block.number, ())
            )
            return tuple(base for resolution in named for base in each(resolution, self.value_of) or ())

        return self.once((kind, kind.symbol.name, "bases"), find) or ()

    def mro(self, kind: Value) -> tuple[Value, ...]:
        """Return a type and its ancestors in method resolution order. A shared ancestor comes last."""
        if isinstance(kind, Package):
            return (kind,)

        def find() -> Resolution:
            ancestors = [one for base in self.bases(kind) for one in self.mro(base) if one != kind]
            return (kind, *reversed(dict.fromkeys(reversed(ancestors))))

        return self.once((kind, kind.symbol.name, "mro"), find) or (kind,)

    def blocks(self, kind: Definition) -> list[Definition]:
        """Return the blocks that give a type its members: its own body, and each extension of it."""

        def find() -> Resolution:
            self.note(None, name)
            return tuple(
                block
                for unit in self._graph.mentioning_where(name, lambda one: one is resolver)
                for number in unit.extensions.get(name, ())
                if (block := Definition(unit, number)) != kind and kind in (self.value_of(block) or ())
            )

        name, resolver = kind.name, kind.unit.resolver
        extensions = self.once((kind, name, "blocks"), find) if resolver.has_extensions else None
        added = [one for one in extensions or () if isinstance(one, Definition)]
        return [kind, *resolver.parts(kind), *added]

    def _members(self, owners: Resolution, name: str) -> Resolution:
        return each(owners, lambda owner: self.member(owner, name))

    def _first_step(self, unit: Unit, scope: int, name: str, role: str) -> Resolution:
        if name in (SELF, SUPER):
            owner = self._enclosing_type(unit, scope)
            return owner if name == SELF else each(owner, lambda one: self.mro(one)[1:2] or None)
        found = unit.resolver.in_reach(unit, scope, name, role, self._look_up(unit, scope, name, role))
        # To Java's imports a Kotlin class looks foreign, but it is the repository's own.
        return None if found == OUTSIDE and unit.resolver.is_defined_in_family(name) else found

    def _look_up(self, unit: Unit, scope: int, name: str, role: str) -> Resolution:
        """Resolve a bare name, from the innermost scope outwards."""
        resolver = unit.resolver
        for index in unit.outwards(scope):
            here, symbol = Definition(unit, index), unit.symbols[index]
            is_type = symbol.shape == "type"
            if is_type and resolver.members_in_scope:
                found = self._members(self.value_of(here), name) or None
            elif (is_type and index != scope) or symbol.value == OBJECT:
                continue
            else:
                found = self._in_scope(here, name, from_outside=False)
            if found is None:
                if self._imports(here, name, from_outside=False):
                    return None
            elif (found := resolver.fitting(found, role)) is not None:
                return found
        for module in resolver.ambient(unit):
            if found := resolver.fitting(self.member(module, name), role):
                return found
        return resolver.unbound(unit, scope, name)

    def _member(self, owner: Value, name: str) -> Resolution:
        if isinstance(owner, Package):
            modules = map(Definition, self._graph.mentioning_among(name, owner.paths))
            found = tuple(one for module in modules for one in self._in_scope(module, name) or ())
            return found or owner.resolver.further_member(owner, name)
        if owner.symbol.shape == "type":
            return self._inherited(owner, name)
        if owner.symbol.value == OBJECT:
            parts = (one for part in self._defined(owner, PART) or () for one in self.value_of(part) or ())
            return self._defined(owner, name) or next(
                filter(None, (self.member(one, name) for one in parts)), None
            )
        if owner.symbol.shape != "namespace":
            return None
        inside = self._in_scope(owner, name)
        return inside or owner.unit.resolver.further_member(owner, name) or inside

    def _inherited(self, kind: Value, name: str, skip: int = 0) -> Resolution:
        """Return a type's own or inherited member.

        It is unknown if no ancestor has it, since a subtype or a foreign base may.
        """
        found: list[Definition] = []
        ancestors = [one for one in self.mro(kind)[skip:] if isinstance(one, Definition)]
        for ancestor in ancestors:
            resolver, own = ancestor.unit.resolver, self._own_members(ancestor, name)
            if own:
                nearer = [one.symbol for one in found if not one.symbol.hidden]
                replaces = resolver.same_signature
                found += (one for one in own if not any(replaces(near, one.symbol) for near in nearer))
            # Setting an attribute on `self` does not hide the one that an ancestor declares.
            if found and not resolver.has_overloads and not all(one.symbol.hidden for one in found):
                break
        implied = (one.unit.resolver.implied_member(one, name) for one in ancestors)
        return tuple(found) or next(filter(None, implied), None)

    def _own_members(self, kind: Definition, name: str) -> list[Definition]:
        found: list[Definition] = []
        for block in self.blocks(kind):
            self.note(block.unit, name)
            found += self._defined(block, name) or ()
        return found

    def _in_scope(self, scope: Definition, name: str, *, from_outside: bool = True) -> Resolution:
        return scope.unit.resolver.widened(scope, name, self._bound_in(scope, name, from_outside))

    def _bound_in(self, scope: Definition, name: str, from_outside: bool) -> Resolution:
        unit = scope.unit
        defined = self._defined(scope, name)
        if named := self._imports(scope, name, from_outside):
            resolutions = [self.imported(unit, one) for one in named]
            rivals = () if from_outside and not unit.resolver.exports_bind else defined or ()
            found = (
                *(one for one in rivals if one.symbol.value != NOTHING),
                *(one for resolution in resolutions for one in resolution or ()),
            )
            return tuple(dict.fromkeys(found)) or (None if None in resolutions else OUTSIDE)
        for one in () if defined else reversed(self._imports(scope, WILDCARD, from_outside)):
            for module in self.imported(unit, one) or ():
                offered = self.member(module, name)
                if offered and (isinstance(module, Package) or unit.resolver.is_offered(module, name)):
                    return offered
        return defined

    def _imports(self, scope: Definition, local: str, from_outside: bool) -> list[Import]:
        every = scope.unit.imports.get((scope.number, local), [])
        if every and (from_outside or not scope.unit.resolver.exports_bind):
            return [one for one in every if one.exported == from_outside]
        return every

    def _defined(self, scope: Definition, name: str) -> tuple[Definition, ...] | None:
        unit, number = scope
        found = []
        for index in unit.children.get((number, name), ()):
            symbol = unit.symbols[index]
            # An extension bears its type's name, but does not define it.
            if symbol.kind not in unit.resolver.unnamed_kinds and not is_extension(symbol):
                found.append(Definition(unit, index))
        return tuple(found) or None

    def _enclosing_type(self, unit: Unit, scope: int) -> Resolution:
        types = (index for index in unit.outwards(scope) if unit.symbols[index].shape == "type")
        return next((self.value_of(Definition(unit, index)) for index in types), None)

    def _result(self, called: Value) -> Resolution:
        def of(value: Value) -> Resolution:
            if isinstance(value, Definition) and value.symbol.shape == "callable":
                return self.once((value, value.symbol.name, "result"), lambda: self.given_to(value))
            return (value,)

        return agreed(self.value_of(called), of)
