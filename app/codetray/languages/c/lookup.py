"""Looks up the names of C and C++ for the linker."""

from collections.abc import Iterable

from codetray.graph.facts import ANY_ROLE, CALL, INSTANCE
from codetray.graph.units import OUTSIDE, Definition, Package, Resolution, Unit, Value
from codetray.languages.c import marks
from codetray.languages.c.declarations import Declarations
from codetray.languages.c.entities import Entity, group_members, is_announcement, is_function
from codetray.languages.c.includes import Includes, is_header
from codetray.languages.c.namespaces import Namespaces
from codetray.languages.c.scopes import GLOBAL, namespace_at
from codetray.languages.common.typed_resolver import TypedResolver
from codetray.system.lazy import lazy_property


class NameLookup(TypedResolver):
    """The half of the resolver that follows chains. One declaration stands for all of the same thing."""

    members_in_scope = True
    has_overloads = True

    @lazy_property
    def includes(self) -> Includes:
        languages = self.graph.sources.languages
        return Includes(self.graph, (path for path, one in languages.items() if one in self._family))

    @lazy_property
    def namespaces(self) -> Namespaces:
        return Namespaces(self.graph, self.includes)

    @lazy_property
    def declared(self) -> Declarations:
        return Declarations(self.graph, self.includes, self.namespaces)

    def widened(self, scope: Definition, name: str, found: Resolution) -> Resolution:
        """Return what a name means in a function or a namespace, given all that the file includes."""
        if name.startswith("<"):
            return None
        unit = scope.unit
        if (namespace := namespace_at(unit.symbols, scope.number)) is not None:
            own = self._in_namespace(namespace, name, unit)
        elif (scope.number, name) in unit.imports:
            own = found
        else:
            own = _main_ones(group_members(self.declared.declared_by(scope, name))) or None
        opened = (self._in_namespace(one, name, unit) for one in self.namespaces.opened_in(scope))
        return tuple(dict.fromkeys(one for more in (own, *opened) for one in more or ())) or own

    def further_member(self, owner: Value, name: str) -> Resolution:
        return self._in_namespace(owner.name, name, None) if isinstance(owner, Package) else None

    def implied_member(self, kind: Definition, name: str) -> Resolution:
        """Return a member that is no child of its type, such as a constant of a nested enum."""
        if name in marks.INDIRECTIONS:
            return (kind,)
        inside = (one for body in self.declared.bodies(kind) for one in self.declared.declared_by(body, name))
        return _main_ones(group_members([*inside, *self.declared.qualified(kind, name)])) or None

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        if name == marks.ROOT:
            return (Package(self, GLOBAL),)
        if name.startswith(marks.NAMELESS):
            return (Definition(unit, int(name.removeprefix(marks.NAMELESS))),)
        return None

    def in_reach(self, unit: Unit, scope: int, name: str, role: str, found: Resolution) -> Resolution:
        if name == "std":  # A repository may add to it, but does not define it.
            return OUTSIDE
        if found is not None or role not in (CALL, INSTANCE) or marks.PASTE in name:
            return found
        entities = self.namespaces.entities(name)
        if not entities and unit.language == "c":
            return OUTSIDE
        # A header can name a struct that only its includers see the body of.
        return self.fitting(_main_ones(entities.get(GLOBAL, ())), role) or None if role == INSTANCE else None

    def fitting(self, resolution: Resolution, role: str) -> Resolution:
        """Tell a type from a function or a variable of the same name. A macro can stand for any of them."""
        if not resolution or role == ANY_ROLE:
            return resolution
        named = [one for one in resolution if isinstance(one, Package) or not self.is_constructor(one)]
        suiting = [one for one in named if _is_macro(one) or _is_type(one) == (role == INSTANCE)]
        return tuple(suiting if role == INSTANCE else suiting or named) or None

    def parts(self, kind: Definition) -> Iterable[Definition]:
        return (
            [one for one in self.declared.bodies(kind) if one != kind] if kind.symbol.shape == "type" else ()
        )

    def is_constructor(self, definition: Definition) -> bool:
        owner = definition.unit.symbols[max(definition.symbol.parent, 0)]
        return is_function(definition) and owner.shape == "type" and owner.name == definition.name

    def sees(self, unit: Unit, entity: Iterable[Definition]) -> bool:
        """Return whether a file has or includes one of these declarations."""
        return any(self.includes.sees(unit, one.unit) for one in entity)

    def _in_namespace(self, namespace: str, name: str, unit: Unit | None) -> Resolution:
        """Return what a namespace has of a name, as far as `unit` sees it if there is one."""
        entities = self.namespaces.entities(name).get(namespace, [])
        if unit is not None:
            entities = _nearest(unit, [one for one in entities if self.sees(unit, one)])
        found: list[Value] = [*_main_ones(entities)]
        if (unit is None or unit.language != "c") and self.namespaces.exists(inner := f"{namespace}::{name}"):
            found.append(Package(self, inner))
        used = [
            self.graph.linker.imported(place, using)
            for place, using in self.namespaces.usings(namespace, name)
            if (self.includes.sees(unit, place) if unit else is_header(place.path))
        ]
        found += (one for resolution in used for one in resolution or ())
        return tuple(dict.fromkeys(found)) or (OUTSIDE if OUTSIDE in used else None)


def _nearest(unit: Unit, entities: list[Entity]) -> list[Entity]:
    """Leave out what a file's own declaration takes the place of. In C++, that would be an overload."""
    if unit.language != "c" or len(entities) < 2:
        return entities
    own = [entity for entity in entities if any(one.unit is unit for one in entity)]
    taken = {_is_type(entity[0]) for entity in own}
    return [entity for entity in entities if entity in own or _is_type(entity[0]) not in taken]


def _main_ones(entities: Iterable[Entity]) -> tuple[Definition, ...]:
    """Return one declaration of each thing, and one for each further type that an `#if` gives it."""
    found: list[Definition] = []
    for main, *others in entities:
        typed = (
            one for one in others if one.symbol.value and not is_function(one) and not is_announcement(one)
        )
        rivals = {one.symbol.value: one for one in typed if main.symbol.value not in ("", one.symbol.value)}
        found += main, *rivals.values()
    return tuple(found)


def _is_type(value: Value) -> bool:
    return isinstance(value, Package) or value.symbol.shape == "type"


def _is_macro(value: Value) -> bool:
    return isinstance(value, Definition) and marks.has(value.symbol, marks.MACRO)
