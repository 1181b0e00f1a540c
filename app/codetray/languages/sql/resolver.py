"""The resolver for SQL."""

from collections.abc import Iterable, Sequence

from codetray.graph.facts import Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import Definition, Resolution, Unit
from codetray.languages.common.by_name_resolver import ByNameResolver
from codetray.languages.sql.marks import QUOTED, marked_target

_DEFAULT_SCHEMAS = ("public", "dbo", "main")
# The kind that a use gives to each kind of definition. It cannot tell a view from a table.
_USED_AS = {one: one for one in ("table", "type", "function", "procedure")} | {"view": "table"}


class SqlResolver(ByNameResolver):
    """Ignores the case of names, and takes what several migrations create for one thing."""

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._groups: dict[str, dict[object, list[Definition]]] = {}
        self._objects: dict[Unit, dict[tuple[str, ...], Definition]] = {}

    def other_names(self, definition: Definition) -> Iterable[str]:
        """Return the name in lower case, which is how every use is stored."""
        return {definition.name.lower()} - {definition.name} if definition.number else ()

    def compared_name(self, definition: Definition) -> str:
        is_exact = not definition.number or definition.symbol.marks == QUOTED
        return definition.name if is_exact else definition.name.lower()

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """Return the file that a script runs. Those for SQL Server write its path with backslashes."""
        return super().find_module(unit, Import(imported.scope, "", imported.module.replace("\\", "/")))

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        """Put a table, a routine or a type into the schema that its use names, whether or not it is there."""
        kind, (*schemas, name) = marked_target(reference.marks)
        if not kind:
            return super().written_target(unit, reference)
        if unit not in self._objects:
            shown = (Definition(unit, at) for at, one in enumerate(unit.symbols) if not one.hidden)
            self._objects[unit] = {_key(one): one for one in shown if one.symbol.kind in _USED_AS}
        if own := self._objects[unit].get((kind, *map(str.lower, schemas), name.lower())):
            return own.moniker, "resolved"
        return (*unit.moniker(), *(("namespace", one) for one in schemas), (kind, name)), "name_match"

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        name = definition.name
        if not definition.number or definition.symbol.hidden:
            return (definition,)
        if name not in self._groups:
            groups: dict[object, list[Definition]] = {}
            for unit in self.mentioning(name):
                for number, symbol in enumerate(unit.symbols):
                    if symbol.name == name and not symbol.hidden:
                        one = Definition(unit, number)
                        groups.setdefault(_address(one), []).append(one)
            self._groups[name] = groups
        return self._groups[name].get(_address(definition), [definition])


def _key(definition: Definition) -> tuple[str, ...]:
    """Return the kind and the names, in lower case, by which a use in its own file finds a definition."""
    inside = definition.moniker[len(definition.unit.moniker()) :]
    return _USED_AS[definition.symbol.kind], *(name.lower() for _, name in inside)


def _address(definition: Definition) -> object:
    """Return a definition's kind and its whole name within the database."""
    unit = definition.unit
    names = (unit.symbols[index].name.lower() for index in unit.outwards(definition.symbol.parent) if index)
    return definition.symbol.kind, *(name for name in names if name not in _DEFAULT_SCHEMAS)
