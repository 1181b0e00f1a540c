"""A set of files, as units that are unpacked when first needed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from codetray.graph.dialects import dialect_of
from codetray.graph.dialects.base import Resolver
from codetray.graph.facts import Facts
from codetray.graph.linker import Linker
from codetray.graph.units import Unit


class Sources(Protocol):
    """Where a graph gets its files: a snapshot of the index, or a folder that has just been parsed."""

    @property
    def languages(self) -> Mapping[str, str]:
        """Of every file, by path and in order. That includes `go.mod` and others that have no facts."""

    def facts(self, path: str) -> Facts | None: ...

    def text(self, path: str) -> str | None: ...

    def version(self, path: str) -> object:
        """Equal only for equal text."""

    def mentioning(self, name: str) -> Sequence[str]:
        """In order, the files whose facts hold the name, and rarely one more."""


class Graph:
    """Its files never change. One thread uses it at a time."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.linker = Linker(self)
        self._units: dict[str, Unit | None] = {}
        self._dialects: dict[type[Resolver], Resolver] = {}

    def unit(self, path: str) -> Unit | None:
        if path not in self._units:
            language = self.sources.languages.get(path)
            facts = self.sources.facts(path) if language else None
            self._units[path] = (
                Unit(path, language, facts, self._dialect(language)) if language and facts else None
            )
        return self._units[path]

    def units(self, paths: Iterable[str] | None = None) -> Iterator[Unit]:
        return filter(None, map(self.unit, self.sources.languages if paths is None else paths))

    def mentioning(self, name: str, resolver: Resolver | None = None) -> Iterator[Unit]:
        return (
            unit for unit in self.units(self.sources.mentioning(name)) if resolver in (None, unit.resolver)
        )

    def _dialect(self, language: str) -> Resolver:
        kind = dialect_of(language)
        if kind not in self._dialects:
            self._dialects[kind] = kind(self)
        return self._dialects[kind]
