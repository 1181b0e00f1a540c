"""A file's facts at a path, and the things that a name can stand for."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from codetray.graph.facts import MODULE, NONE, OBJECT, Facts, Import, Symbol
from codetray.graph.monikers import Moniker

if TYPE_CHECKING:
    from codetray.graph.dialects.base import Resolver


class Unit:
    def __init__(self, path: str, language: str, facts: Facts, resolver: "Resolver") -> None:
        self.path = path
        self.language = language
        self.facts = facts
        self.symbols = facts.symbols
        self.resolver = resolver
        self._monikers: dict[int, Moniker] = {}

    def moniker(self, index: int = MODULE) -> Moniker:
        if index not in self._monikers:
            symbol = self.symbols[index]
            if index == MODULE:
                self._monikers[index] = self.resolver.location(self)
            else:
                own = () if symbol.value == OBJECT else ((symbol.kind, symbol.name + symbol.parameters),)
                self._monikers[index] = (*self.moniker(symbol.parent), *own)
        return self._monikers[index]

    def outwards(self, index: int) -> Iterator[int]:
        """A symbol and those around it, ending with the module."""
        while index != NONE:
            yield index
            index = self.symbols[index].parent

    @cached_property
    def children(self) -> dict[tuple[int, str], list[int]]:
        """By parent and name."""
        found = defaultdict(list)
        for index, symbol in enumerate(self.symbols):
            found[symbol.parent, symbol.name].append(index)
        return dict(found)

    @cached_property
    def imports(self) -> dict[tuple[int, str], list[Import]]:
        """By scope and the name that they give."""
        found = defaultdict(list)
        for one in self.facts.imports:
            found[one.scope, one.local].append(one)
        return dict(found)


class Definition(NamedTuple):
    unit: Unit
    number: int = MODULE

    @property
    def symbol(self) -> Symbol:
        return self.unit.symbols[self.number]

    @property
    def moniker(self) -> Moniker:
        return self.unit.moniker(self.number)

    @property
    def name(self) -> str:
        return self.symbol.name if self.number else self.moniker[-1][1]

    @property
    def parent(self) -> "Definition | None":
        return Definition(self.unit, self.symbol.parent) if self.number else None

    @property
    def qualified_name(self) -> str:
        """Within its file, such as `Cart.add`."""
        symbols = (self.unit.symbols[index] for index in self.unit.outwards(self.number) if index)
        names = [one.name for one in symbols if one is self.symbol or not one.hidden or one.shape == "type"]
        return ".".join(reversed(names)) or self.name


class Package(NamedTuple):
    """A namespace that is no single file: it holds what all of `paths` define. `name` is its dialect's."""

    resolver: "Resolver"
    name: str
    paths: tuple[str, ...] = ()


Value = Definition | Package
# What an expression may be. None means that it could be anything, and () that it is nothing of these files.
Resolution = tuple[Value, ...] | None
OUTSIDE: Resolution = ()
