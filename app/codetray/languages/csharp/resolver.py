"""The resolver for C#."""

from collections.abc import Iterable

from msgspec.structs import replace

from codetray.graph.facts import MODULE, WILDCARD, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker
from codetray.graph.units import Definition, Unit, Value
from codetray.languages.common.package_resolver import PackageResolver
from codetray.languages.common.typed_resolver import outside
from codetray.languages.csharp.marks import ATTRIBUTE, EXTENSION, PARTIAL
from codetray.system.lazy import lazy_property


class CSharpResolver(PackageResolver):
    """Resolves nested namespaces, `using` directives, partial types and extension methods."""

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._parts: dict[Definition, list[Definition]] = {}

    def location(self, unit: Unit) -> Moniker:
        return self.by_folders(unit, "package")

    def own_packages(self, unit: Unit) -> list[str]:
        return sorted((name.removesuffix(".") for name in unit.facts.packages), key=len, reverse=True)

    def opened(self, unit: Unit) -> Iterable[Import]:
        return (*super().opened(unit), *self._global_usings)

    def parts(self, kind: Definition) -> Iterable[Definition]:
        if kind not in self._parts and _is_marked(kind, PARTIAL):
            self._parts[kind] = self._other_parts(kind)
        return self._parts.get(kind, ())

    def _other_parts(self, kind: Definition) -> list[Definition]:
        return [
            other
            for unit in self.mentioning(kind.name)
            if not set(_namespaces(unit)).isdisjoint(_namespaces(kind.unit))
            for index, symbol in enumerate(unit.symbols)
            if symbol.name == kind.name and symbol.kind == kind.symbol.kind
            if (other := Definition(unit, index)) != kind and other.qualified_name == kind.qualified_name
            if _is_marked(other, PARTIAL)
        ]

    def may_reach(self, resolution: tuple[Value, ...], target: Definition) -> bool:
        """Allow that an extension method is called on a foreign type."""
        return not resolution and _is_marked(target, EXTENSION)

    def import_target(self, unit: Unit, imported: Import) -> Moniker:
        first, *rest = imported.module.split(".")
        return (
            outside(("sdk", "cs"), [first, *rest])
            if first == "System"
            else outside(("external_pkg", first), rest)
        )

    def written_target(self, unit: Unit, reference: Reference) -> tuple[Moniker, str]:
        if reference.kind == "annotates":
            reference = replace(reference, chain=reference.chain.removesuffix(ATTRIBUTE))
        return super().written_target(unit, reference)

    @lazy_property
    def _global_usings(self) -> list[Import]:
        units = self.mentioning(WILDCARD)
        return [one for unit in units for one in unit.imports.get((MODULE, WILDCARD), ())]


def _is_marked(definition: Definition, mark: str) -> bool:
    return (definition.number, mark) in definition.unit.children


def _namespaces(unit: Unit) -> list[str]:
    return [name for name in unit.facts.packages if not name.endswith(".")]
