"""The base of the resolvers for the languages whose files declare their packages."""

import re
from collections.abc import Iterable
from functools import lru_cache

from codetray.graph.facts import GLOBAL_PACKAGE, Import, Symbol
from codetray.graph.graph import Graph
from codetray.graph.units import OUTSIDE, Package, Resolution, Unit, Value
from codetray.languages.common.typed_resolver import TypedResolver

_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_NAME_OR_QUALIFIER = re.compile(r"^\w+:|\w+\.(?=\w)|\?$")
_TYPE_VARIABLE = re.compile(r"([A-Z]\d?|T[A-Z]\w*)\W*")


class PackageResolver(TypedResolver):
    """A resolver for files that declare their package or namespace, wherever they lie."""

    members_in_scope = True
    has_overloads = True

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._packages: dict[str, Package] = {}

    def own_packages(self, unit: Unit) -> list[str]:
        """Return the packages whose members the file sees by being where it is, the nearest first."""
        return unit.facts.packages[:1]

    def opened(self, unit: Unit) -> Iterable[Import]:
        """Return the imports that bring in everything in a package or a type."""
        return (one for one in unit.facts.imports if not one.local)

    def ambient(self, unit: Unit) -> Iterable[Value]:
        def find_opened() -> Resolution:
            return tuple(found for one in self.opened(unit) for found in self.find_module(unit, one) or ())

        yield from map(self.package, (*self.own_packages(unit), GLOBAL_PACKAGE))
        # Finding an imported type's members may lead back here, which the linker's memo allows for.
        yield from self.graph.linker.once((unit, "opened"), find_opened) or ()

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
        """Take a capitalised name for a type that the repository does not have."""
        return OUTSIDE if name[:1].isupper() else None

    def same_signature(self, member: Symbol, inherited: Symbol) -> bool:
        """Compare parameter types. A type variable, known by its usual spelling, matches any type."""
        ours, theirs = types_in(member.parameters), types_in(inherited.parameters)
        pairs = zip(ours, theirs, strict=False)
        is_alike = member.shape == inherited.shape and len(ours) == len(theirs)
        return is_alike and all(one == other or is_type_variable(other) for one, other in pairs)

    def package(self, name: str) -> Package:
        """Return the package of this name, with the files that declare themselves to be in it."""
        if name not in self._packages:
            units = self.mentioning(name)
            paths = tuple(unit.path for unit in units if name in unit.facts.packages)
            self._packages[name] = Package(self, name, paths)
        return self._packages[name]


def is_type_variable(name: str) -> bool:
    return bool(_TYPE_VARIABLE.fullmatch(name))


@lru_cache(4096)
def types_in(parameters: str) -> list[str]:
    """Return the simple names of the types in a moniker's list of parameters."""
    written, removed = parameters[1:-1], 1
    while removed:
        written, removed = _TYPE_ARGUMENTS.subn("", written)
    return [_NAME_OR_QUALIFIER.sub("", one) for one in written.split(",") if one]
