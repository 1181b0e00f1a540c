"""Finds all the declarations of one thing in C or C++, also those that stand outside its class."""

from collections.abc import Iterator

from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Package, Value
from codetray.languages.c.entities import Entity, group, group_members, is_announcement
from codetray.languages.c.includes import Includes
from codetray.languages.c.marks import SPECIALIZATION
from codetray.languages.c.namespaces import Namespaces
from codetray.languages.c.scopes import declaration_key, home_of, is_declaration, is_qualifier, namespace_at


class Declarations:
    """Groups declarations by their owner, which is a namespace, a type or a function."""

    def __init__(self, graph: Graph, includes: Includes, namespaces: Namespaces) -> None:
        self._graph = graph
        self._includes = includes
        self._namespaces = namespaces
        self._found: dict[Definition, Entity] = {}

    def of(self, definition: Definition) -> Entity:
        """Return the declarations of the thing that a definition declares.

        This asks the linker, so the answers to the linker's own questions must not rest on it.
        """
        if definition not in self._found:
            for entity in self._namesakes(definition):
                for one in entity:
                    self._found.setdefault(one, entity)
        return self._found.setdefault(definition, (definition,))

    def bodies(self, kind: Definition) -> list[Definition]:
        """Return a type's definitions: one for each branch of an `#if`, and a template's specializations."""
        unit, home = kind.unit, home_of(kind.unit.symbols, kind.number, kind.unit.language)
        if (namespace := namespace_at(unit.symbols, home)) is None:
            entities = group_members(self.declared_by(Definition(unit, home), kind.name))
        else:
            entities = self._namespaces.entities(kind.name).get(namespace, [])
        entity = next((one for one in entities if kind in one), (kind,))
        return [
            one
            for one in entity
            if one == kind or not is_announcement(one) or SPECIALIZATION in one.symbol.marks
        ]

    def declared_by(self, scope: Definition, name: str) -> list[Definition]:
        """Return the declarations of a name in the body of a type or of a function."""
        return [one for home, one in self._namespaces.declared_in(scope.unit, name) if home == scope.number]

    def qualified(self, owner: Value, name: str) -> Iterator[Definition]:
        """Yield the declarations that are written as `owner::name`."""
        for unit in self._graph.mentioning(declaration_key(name, owner.name.rpartition("::")[2])):
            for home, one in self._namespaces.declared_in(unit, name):
                if is_qualifier(unit.symbols[home]) and self._owner(Definition(unit, home)) == owner:
                    yield one

    def _namesakes(self, definition: Definition) -> list[Entity]:
        """Return all the things that a definition's owner has under its name."""
        unit, name = definition.unit, definition.name
        if not definition.number or not is_declaration(definition.symbol):
            return []
        owner = self._owner(Definition(unit, home_of(unit.symbols, definition.number, unit.language)))
        if isinstance(owner, Package):
            entities = self._namespaces.entities(name).get(owner.name, [])
            added = list(self.qualified(owner, name)) if owner.name else []
            return (
                group([*(one for each in entities for one in each), *added], self._includes)
                if added
                else entities
            )
        bodies = self.bodies(owner) if owner.symbol.shape == "type" else [owner]
        inside = (one for body in bodies for one in self.declared_by(body, name))
        return group_members(list(dict.fromkeys([*inside, *self.qualified(bodies[0], name)])))

    def _owner(self, scope: Definition) -> Value:
        """Return the namespace or the type that a scope stands for, or else the scope itself."""
        if (namespace := namespace_at(scope.unit.symbols, scope.number)) is not None:
            return Package(scope.unit.resolver, namespace)
        meant = self._graph.linker.value_of(scope) if is_qualifier(scope.symbol) else None
        return meant[0] if meant and len(meant) == 1 else scope
