"""C#: nested namespaces, `using`, partial types and extension methods."""

from collections.abc import Iterable
from functools import cached_property

from codetray.graph.dialects.packaged import PackagedDialect
from codetray.graph.dialects.typed import outside
from codetray.graph.monikers import Moniker
from codetray.graph.units import Definition, Unit, Value
from codetray.parsing.facts import MODULE, WILDCARD, Import
from codetray.parsing.readers.csharp import EXTENSION, PARTIAL


class CSharp(PackagedDialect):
    def tag(self, unit: Unit) -> str:
        return "cs"

    def location(self, unit: Unit) -> Moniker:
        return self.by_folders(unit, "package")

    def own_packages(self, unit: Unit) -> list[str]:
        return sorted((name.removesuffix(".") for name in unit.facts.packages), key=len, reverse=True)

    def opened(self, unit: Unit) -> Iterable[Import]:
        return (*super().opened(unit), *self._global_usings)

    def parts(self, kind: Definition) -> Iterable[Definition]:
        if not _is_marked(kind, PARTIAL):
            return ()
        return [
            other
            for unit in self.graph.mentioning(kind.name, self)
            if not set(_namespaces(unit)).isdisjoint(_namespaces(kind.unit))
            for index, symbol in enumerate(unit.symbols)
            if symbol.name == kind.name and symbol.kind == kind.symbol.kind
            if (other := Definition(unit, index)) != kind and other.qualified_name == kind.qualified_name
            if _is_marked(other, PARTIAL)
        ]

    def may_reach(self, meaning: tuple[Value, ...], target: Definition) -> bool:
        """An extension method can be called on a foreign type."""
        return not meaning and _is_marked(target, EXTENSION)

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        first, *rest = imported.module.split(".")
        return (
            outside(("sdk", "cs"), [first, *rest])
            if first == "System"
            else outside(("external_pkg", first), rest)
        )

    @cached_property
    def _global_usings(self) -> list[Import]:
        units = self.graph.mentioning(WILDCARD, self)
        return [one for unit in units for one in unit.imports.get((MODULE, WILDCARD), ())]


def _is_marked(definition: Definition, mark: str) -> bool:
    return (definition.number, mark) in definition.unit.children


def _namespaces(unit: Unit) -> list[str]:
    return [name for name in unit.facts.packages if not name.endswith(".")]


DIALECT = CSharp
