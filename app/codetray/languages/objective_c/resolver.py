"""The resolver for Objective-C."""

import posixpath
from collections.abc import Iterable, Sequence

from codetray.graph.facts import MODULE, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Resolution, Unit
from codetray.languages.common.by_name_resolver import ByNameResolver
from codetray.languages.objective_c.selectors import ANY_SELECTOR, INTERFACE, ONE_ARGUMENT, setter_of
from codetray.system.lazy import lazy_property

# These kinds say that something exists, and leave its body to another declaration.
_BODILESS = ("prototype", "property")


class ObjectiveCResolver(ByNameResolver):
    """Matches messages by their whole selector, and joins what a header declares to its implementation."""

    has_overloads = True  # `add:` and `add:count:` share a name.

    def __init__(self, graph: Graph, family: str) -> None:
        super().__init__(graph, family)
        self._groups: dict[str, dict[Definition, Sequence[Definition]]] = {}

    def other_names(self, definition: Definition) -> Iterable[str]:
        """Return a property's accessors and its variable, or the property that an accessor stands for."""
        symbol, name = definition.symbol, definition.name
        if symbol.kind == "property":
            return setter_of(name), f"_{name}", *symbol.marks.split()
        prefix = {ONE_ARGUMENT: "set", "": "is"}.get(symbol.parameters)
        if definition.is_member and prefix and name.startswith(prefix):
            rest = name.removeprefix(prefix)
            return (rest[0].lower() + rest[1:], rest) if rest[:1].isupper() else ()
        return ()

    def may_mean(self, unit: Unit, reference: Reference, target: Definition) -> bool:
        name = reference.chain.rpartition(".")[2]
        symbol = target.symbol
        if reference.marks == ANY_SELECTOR:
            return True
        if target.unit.resolver is not self:
            return not reference.marks  # Only a method takes arguments by keyword.
        if symbol.kind == "property":
            if Definition(unit, reference.source) == target:  # It names its own accessor.
                return False
            return reference.marks in ("", ONE_ARGUMENT) if name != target.name else not reference.marks
        if name != target.name:
            return reference.kind == ("writes" if symbol.parameters else "reads")
        return reference.marks == symbol.parameters

    def find_module(self, unit: Unit, imported: Import) -> Resolution:
        """Return the header at a path, or else every header of its name: Xcode searches the whole project."""
        name = posixpath.basename(imported.module)
        every = self._headers.get(name, [])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), imported.module))
        exact = [path for path in every if f"/{path}".endswith(f"/{imported.module}")]
        return (
            tuple(map(Definition, self.graph.units([beside] if beside in every else exact or every))) or None
        )

    def declarations(self, definition: Definition) -> Sequence[Definition]:
        if definition.number == MODULE:
            return (definition,)
        if definition.name not in self._groups:
            self._groups[definition.name] = self._grouped(definition.name)
        return self._groups[definition.name].get(definition, (definition,))

    def _grouped(self, name: str) -> dict[Definition, Sequence[Definition]]:
        """Return, for each definition of a name, all the declarations of the same thing."""
        alike: dict[object, list[Definition]] = {}
        for unit in self.mentioning(name):
            for number, symbol in enumerate(unit.symbols):
                if symbol.name == name and not symbol.hidden:
                    owner = unit.symbols[symbol.parent]
                    kind = "" if symbol.kind in (*_BODILESS, "method", "function") else symbol.kind
                    key = owner.kind, owner.name, kind, symbol.parameters
                    alike.setdefault(key, []).append(Definition(unit, number))
        groups = (sorted(group, key=_rank) for found in alike.values() for group in _by_program(found))
        return {one: group for group in groups for one in group}

    @lazy_property
    def _headers(self) -> dict[str, list[str]]:
        """The paths of the family's files, by file name."""
        found: dict[str, list[str]] = {}
        for path, language in self.graph.sources.languages.items():
            if language in self._family:
                found.setdefault(posixpath.basename(path), []).append(path)
        return found


def _by_program(found: list[Definition]) -> Iterable[list[Definition]]:
    """Split declarations by their files' stems if several have a body, as in several apps."""
    if len({_stem(one) for one in found if _has_body(one)}) <= 1:
        return [found]
    by_stem: dict[str, list[Definition]] = {}
    for one in found:
        by_stem.setdefault(_stem(one), []).append(one)
    return by_stem.values()


def _has_body(definition: Definition) -> bool:
    symbol = definition.symbol
    return symbol.kind not in _BODILESS and INTERFACE not in symbol.marks


def _stem(definition: Definition) -> str:
    return posixpath.splitext(definition.unit.path)[0]


def _rank(definition: Definition) -> tuple[bool, bool]:
    """Return a sort key that puts a property or an @interface first, then a body, then a prototype."""
    symbol = definition.symbol
    return symbol.kind == "prototype", symbol.kind != "property" and INTERFACE not in symbol.marks
