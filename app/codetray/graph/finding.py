"""Finding definitions by what a person or an agent would type."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from codetray.graph.facts import MINOR_KINDS
from codetray.graph.graph import Graph, ResolverSpec
from codetray.graph.monikers import bare, from_uri
from codetray.graph.names import Names
from codetray.graph.stored import StoredSources
from codetray.graph.units import Definition, Unit

_SEPARATOR = re.compile(r"::|->|[.#\\]")
_MAX_SIGNATURE = 200
_MAX_SIGNATURE_LINES = 20
# These share a name with what is really meant: a Java class has a file and a constructor named after it.
_NAMESAKES = ("section", "prototype", "constructor", "path", "impl")


class Finder:
    def __init__(self, sources: StoredSources, resolver_of: Callable[[str], ResolverSpec]) -> None:
        self.sources = sources
        self.graph = Graph(sources, resolver_of)

    def like(self, typed: str, paths: set[str] | None) -> Iterator[list[Definition]]:
        """Those of each name in turn, the closest name first. `paths` limits the files that are looked in."""
        if from_uri(typed):
            yield [one for one in self.exactly(typed) if paths is None or one.unit.path in paths]
            return
        owners, name = self._split(typed)
        for alike in self._names.like(name):
            yield [one for one in self._named(alike, paths) if _is_inside(one, owners)]

    def exactly(self, typed: str) -> list[Definition]:
        """What a moniker, a dotted name or a file's path stands for."""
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
        """A folder, by the file that stands for it."""
        return [one for stem in ("__init__", "index") for one in self._named(stem) if _is_inside(one, names)]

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

    @cached_property
    def _names(self) -> Names:
        return Names(self.sources.definers)


def outline(units: Iterable[Unit]) -> Iterator[Definition]:
    """In the order that they are written."""
    for unit in units:
        listed = (Definition(unit, number) for number, symbol in enumerate(unit.symbols) if not symbol.hidden)
        yield from sorted(listed, key=lambda one: one.symbol.start_line)


def signature(definition: Definition, lines: list[str]) -> str:
    """Its header as written, on one line."""
    symbol = definition.symbol
    first = (symbol.name_line or symbol.start_line) - 1
    header = ""
    for line in (
        lines[first : min(first + _MAX_SIGNATURE_LINES, symbol.end_line)] if definition.number else ()
    ):
        header += ("" if header.endswith("(") or line.lstrip().startswith(")") else " ") + line.strip()
        if header.count("(") <= header.count(")"):
            break
    header = header.replace(",)", ")").strip().rstrip(":{; ")
    return header if len(header) <= _MAX_SIGNATURE else header[: _MAX_SIGNATURE - 1] + "…"


def _is_inside(definition: Definition, owners: list[str]) -> bool:
    """The names around it must come in this order, though some may be left out."""
    around = iter(bare(name) for _, name in reversed(definition.moniker[:-1]))
    return all(owner in around for owner in reversed(owners))
