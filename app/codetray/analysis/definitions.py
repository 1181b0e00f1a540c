"""Finding definitions by what a person or an agent would type."""

import re
from collections.abc import Iterable, Iterator

from codetray.analysis.names import Names
from codetray.analysis.paths import role_of
from codetray.analysis.sources import StoredSources
from codetray.graph.facts import MINOR_KINDS
from codetray.graph.graph import Graph
from codetray.graph.monikers import bare, from_uri
from codetray.graph.units import Definition, Unit
from codetray.languages.registry import FOLDER_STEMS, resolver_of
from codetray.system.lazy import lazy_property

_SEPARATOR = re.compile(r"::|->|[.#\\]")
# These share a name with what is really meant: a Java class has a file and a constructor named after it.
_NAMESAKES = ("section", "prototype", "constructor", "path", "impl")


class Definitions:
    """A snapshot's symbol graph, with its definitions indexed by name."""

    def __init__(self, sources: StoredSources) -> None:
        self.sources = sources
        self.graph = Graph(sources, resolver_of)

    def names_like(self, typed: str) -> Iterator[str]:
        """Yield the defined names that are like the last part of `typed`, the closest first."""
        if from_uri(typed):
            yield typed
        else:
            yield from self._names.like(self._split(typed)[1])

    def named_like(self, typed: str, name: str, paths: set[str] | None = None) -> list[Definition]:
        """Return what `typed` stands for if its last part is taken to be `name`, in `paths` or anywhere."""
        if from_uri(typed):
            return [one for one in self.exactly(typed) if paths is None or one.unit.path in paths]
        owners, _ = self._split(typed)
        return [one for one in self._named(name, paths) if _is_inside(one, owners)]

    def exactly(self, typed: str) -> list[Definition]:
        """Return what a moniker, a dotted name or a file's path stands for."""
        if moniker := from_uri(typed):
            return [one for one in self._named(bare(moniker[-1][1])) if one.moniker == moniker]
        if unit := self.graph.unit(typed):
            return [Definition(unit)]
        owners, name = self._split(typed)
        found = [one for one in self._named(name) if _is_inside(one, owners)]
        parameters = "".join(typed.partition("(")[1:]).replace(" ", "")
        found = [one for one in found if one.symbol.parameters == parameters] if parameters[2:] else found
        meant = [one for one in found if one.number and one.symbol.kind not in _NAMESAKES]
        return meant or found or self._package([*owners, name])

    def _package(self, names: list[str]) -> list[Definition]:
        """Return the modules that stand for a folder, such as its `__init__`."""
        return [one for stem in FOLDER_STEMS for one in self._named(stem) if _is_inside(one, names)]

    def _split(self, typed: str) -> tuple[list[str], str]:
        if typed in self.sources.definers:
            return [], typed
        *owners, name = [part for part in _SEPARATOR.split(bare(typed.strip())) if part] or [typed]
        return owners, name

    def _named(self, name: str, paths: set[str] | None = None) -> Iterator[Definition]:
        holders = (path for path in self.sources.definers.get(name, ()) if paths is None or path in paths)
        for unit in self.graph.units(holders):
            for number, symbol in enumerate(unit.symbols):
                is_named = symbol.name == name if number else Definition(unit).name == name
                if is_named and not symbol.hidden and symbol.kind not in MINOR_KINDS:
                    yield Definition(unit, number)

    @lazy_property
    def _names(self) -> Names:
        return Names(self.sources.definers)


def outline(units: Iterable[Unit]) -> Iterator[Definition]:
    """Yield the units' definitions in the order that they are written."""
    for unit in units:
        listed = (Definition(unit, number) for number, symbol in enumerate(unit.symbols) if not symbol.hidden)
        yield from sorted(listed, key=lambda one: one.symbol.start_line)


def rank_among_namesakes(one: Definition) -> tuple[int, bool, bool]:
    """Return a sort key that puts code before its tests, and declarations before assignments."""
    return role_of(one.unit.path, one.unit.language), one.number == 0, one.symbol.shape == "value"


def _is_inside(definition: Definition, owners: list[str]) -> bool:
    """Return whether these names are around a definition, in this order. Some may be left out."""
    around = iter(bare(name) for _, name in reversed(definition.moniker[:-1]))
    return all(owner in around for owner in reversed(owners))
