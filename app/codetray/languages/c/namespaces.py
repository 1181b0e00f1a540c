"""What the namespaces of C and C++ hold across all files. C has only the global one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from codetray.graph.facts import Import
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Unit
from codetray.languages.c import marks
from codetray.languages.c.entities import Entity, group
from codetray.languages.c.includes import Includes
from codetray.languages.c.scopes import (
    GLOBAL,
    declaration_key,
    home_of,
    is_declaration,
    namespace_at,
    outwards_from,
)


class Namespaces:
    """An index of the declarations in namespaces, which is filled one name at a time."""

    def __init__(self, graph: Graph, includes: Includes) -> None:
        self._graph = graph
        self._includes = includes
        self._entities: dict[str, dict[str, list[Entity]]] = {}
        self._usings: dict[str, list[tuple[str | None, Unit, Import]]] = {}
        self._names: dict[Unit, dict[str, list[int]]] = {}

    def exists(self, namespace: str) -> bool:
        # Only a collision of hashes makes this look at more than the first file.
        return any(namespace in unit.facts.packages for unit in self._graph.mentioning(namespace))

    def entities(self, name: str) -> dict[str, list[Entity]]:
        """Return the things of one name, by their namespaces."""
        if name not in self._entities:
            found = defaultdict(list)
            for unit in self._graph.mentioning(declaration_key(name)):
                for home, one in self.declared_in(unit, name):
                    if (namespace := namespace_at(unit.symbols, home)) is not None:
                        found[namespace].append(one)
            self._entities[name] = {key: group(every, self._includes) for key, every in found.items()}
        return self._entities[name]

    def declared_in(self, unit: Unit, name: str) -> Iterator[tuple[int, Definition]]:
        """Yield one file's declarations of a name, each after the index of the scope that it belongs to."""
        if unit not in self._names:
            names = defaultdict(list)
            for index, symbol in enumerate(unit.symbols[1:], 1):
                if is_declaration(symbol):
                    names[symbol.name].append(index)
            self._names[unit] = dict(names)
        for index in self._names[unit].get(name, ()):
            yield home_of(unit.symbols, index, unit.language), Definition(unit, index)

    def usings(self, namespace: str, name: str) -> Iterator[tuple[Unit, Import]]:
        """Yield the `using` declarations and the aliases that bring a name into a namespace."""
        if name not in self._usings:
            self._usings[name] = [
                (namespace_at(unit.symbols, one.scope), unit, one)
                for unit in self._graph.mentioning(declaration_key(name))
                for one in unit.facts.imports
                if one.local == name
            ]
        return ((unit, one) for place, unit, one in self._usings[name] if place == namespace)

    def opened_in(self, scope: Definition) -> Iterable[str]:
        """Yield the namespaces that a scope's `using namespace` directives name."""
        unit = scope.unit
        for directive in unit.imports.get((scope.number, ""), ()):
            if directive.marks == marks.USING:
                places = (namespace_at(unit.symbols, index) for index in unit.outwards(scope.number))
                around = next(one for one in places if one is not None)
                written = directive.member.removeprefix(f"{marks.ROOT}.")
                starts = outwards_from(around if written == directive.member else GLOBAL)
                names = (f"{start}::{written.replace('.', '::')}" for start in starts)
                yield from filter(None, [next(filter(self.exists, names), None)])
