"""The resolver for SQL."""

from collections.abc import Iterable, Sequence

from codetray.graph.facts import Import
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Resolution, Unit
from codetray.languages.common.by_name_resolver import ByNameResolver

_DEFAULT_SCHEMAS = ("public", "dbo", "main")


class SqlResolver(ByNameResolver):
    """Ignores the case of names, and takes what several migrations create for one thing."""

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._groups: dict[str, dict[object, list[Definition]]] = {}

    def other_names(self, definition: Definition) -> Iterable[str]:
        """Return the name in lower case, which is how every use is stored."""
        return {definition.name.lower()} - {definition.name} if definition.number else ()

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """Return the file that a script runs. Those for SQL Server write its path with backslashes."""
        return super().find_module(unit, Import(imported.scope, "", imported.module.replace("\\", "/")))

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


def _address(definition: Definition) -> object:
    """Return a definition's kind and its whole name within the database."""
    unit = definition.unit
    names = (unit.symbols[index].name.lower() for index in unit.outwards(definition.symbol.parent) if index)
    return definition.symbol.kind, *(name for name in names if name not in _DEFAULT_SCHEMAS)
