"""Java and C#: a file says what package or namespace it is in, wherever it lies."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from codetray.graph.dialects.typed import TypedResolver
from codetray.graph.facts import Import, Symbol
from codetray.graph.units import OUTSIDE, Package, Resolution, Unit, Value
from codetray.parsing.readers.classes import GLOBAL_PACKAGE

if TYPE_CHECKING:
    from codetray.graph.graph import Graph

_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_NAME_OR_QUALIFIER = re.compile(r"^\w+:|\w+\.(?=\w)|\?$")
_TYPE_VARIABLE = re.compile(r"([A-Z]\d?|T[A-Z]\w*)\W*")


class PackagedResolver(TypedResolver):
    members_in_scope = True
    has_overloads = True

    def __init__(self, graph: "Graph") -> None:
        super().__init__(graph)
        self._packages: dict[str, Package] = {}
        self._ambient: dict[Unit, list[Value]] = {}

    def own_packages(self, unit: Unit) -> list[str]:
        """Those whose members the file sees by being where it is, the nearest first."""
        return unit.facts.packages[:1]

    def opened(self, unit: Unit) -> Iterable[Import]:
        """The imports that bring in everything in a package or a type."""
        return (one for one in unit.facts.imports if not one.local)

    def ambient(self, unit: Unit) -> Iterable[Value]:
        if unit not in self._ambient:
            own = map(self.package, (*self.own_packages(unit), GLOBAL_PACKAGE))
            opened = (found for one in self.opened(unit) for found in self.find_module(unit, one) or ())
            self._ambient[unit] = [*own]  # Finding an imported type's members may lead back here.
            self._ambient[unit] += list(opened)
        return self._ambient[unit]

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        found: Resolution = (self.package(GLOBAL_PACKAGE),)
        for name in imported.module.split("."):
            found = found and self.graph.linker.member(found[0], name)
        return found

    def further_member(self, owner: Value, name: str) -> Resolution:
        if not isinstance(owner, Package):
            return None
        inner = self.package(name if owner.name == GLOBAL_PACKAGE else f"{owner.name}.{name}")
        return (inner,) if inner.paths or self.graph.sources.mentioning(f"{inner.name}.") else OUTSIDE

    def unbound(self, unit: Unit, scope: int, name: str) -> Resolution:
        """A capital marks a type that the repository does not have."""
        return OUTSIDE if name[:1].isupper() else None

    def same_signature(self, member: Symbol, inherited: Symbol) -> bool:
        """A type variable, known by its usual spelling, may have become any type."""
        ours, theirs = _types_in(member.parameters), _types_in(inherited.parameters)
        pairs = zip(ours, theirs, strict=False)
        is_alike = member.shape == inherited.shape and len(ours) == len(theirs)
        return is_alike and all(one == other or _TYPE_VARIABLE.fullmatch(other) for one, other in pairs)

    def package(self, name: str) -> Package:
        if name not in self._packages:
            units = self.graph.mentioning(name, self)
            paths = tuple(unit.path for unit in units if name in unit.facts.packages)
            self._packages[name] = Package(self, name, paths)
        return self._packages[name]


@lru_cache(4096)
def _types_in(parameters: str) -> list[str]:
    written, removed = parameters[1:-1], 1
    while removed:
        written, removed = _TYPE_ARGUMENTS.subn("", written)
    return [_NAME_OR_QUALIFIER.sub("", one) for one in written.split(",") if one]
