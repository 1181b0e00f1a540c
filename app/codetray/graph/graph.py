"""The graph of a set of files, which are unpacked and linked when a question first needs them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from codetray.graph.facts import Facts, Import
from codetray.graph.linker import Linker
from codetray.graph.units import Resolver, Unit

# What makes a resolver from a graph and a family's name, and that name.
# Languages with equal specs share one resolver, so their files can import from each other.
ResolverSpec = tuple[Callable[["Graph", str], Resolver], str]


class Sources(Protocol):
    """The files of a graph: a snapshot of the index, or a folder that has just been parsed.

    Reading a file may raise `OutOfTimeError`, and the graph then remembers nothing of what was cut short.
    """

    @property
    def languages(self) -> Mapping[str, str]:
        """The language of every file, in the order of their paths. Files with no facts are included."""

    def facts(self, path: str) -> Facts | None:
        """Return a file's facts, or None if it was cut by lines."""

    def imports(self, paths: Sequence[str]) -> list[Sequence[Import]]:
        """Return just the imports of each file's facts, which costs far less than all of them."""

    def text(self, path: str) -> str | None:
        """Return a file's text, or None if there is no such file."""

    def version(self, path: str) -> object:
        """Return a value that is equal only for equal text."""

    def mentioning(self, name: str) -> Sequence[str]:
        """Return in order the paths of the files whose facts hold the name, and rarely one more."""


class Graph:
    """A set of files that never changes, with their definitions and links.

    Any number of threads may use it at once, and none takes a lock. Each cache in it, and in its resolvers,
    is given only finished values. Where identity matters, the first value stored is the one that all get.
    """

    def __init__(self, sources: Sources, resolver_of: Callable[[str], ResolverSpec]) -> None:
        self.sources = sources
        self.linker = Linker(self)
        self._resolver_of = resolver_of
        self._units: dict[str, Unit | None] = {}
        self._resolvers_by_spec: dict[ResolverSpec, Resolver] = {}
        self._resolvers: dict[str, Resolver] = {}

    def unit(self, path: str) -> Unit | None:
        """Return the unit at a path, or None if there is no such file or it has no facts."""
        if path not in self._units:
            language = self.sources.languages.get(path)
            facts = self.sources.facts(path) if language else None
            unit = Unit(path, language, facts, self.resolver(language)) if language and facts else None
            self._units.setdefault(path, unit)
        return self._units[path]

    def units(self, paths: Iterable[str] | None = None) -> Iterator[Unit]:
        """Yield the units at these paths, or all of them."""
        return filter(None, map(self.unit, self.sources.languages if paths is None else paths))

    def mentioning(self, name: str, resolver: Resolver | None = None) -> Iterator[Unit]:
        """Yield the units that mention a name. With a resolver, only those of its family count."""
        return self.mentioning_where(name, lambda other: resolver is None or other.family == resolver.family)

    def mentioning_where(self, name: str, is_wanted: Callable[[Resolver], bool]) -> Iterator[Unit]:
        """Yield the units that mention a name and whose resolver is wanted, and unpack no others."""
        languages = self.sources.languages
        paths = self.sources.mentioning(name)
        return self.units(path for path in paths if is_wanted(self.resolver(languages[path])))

    def mentioning_among(self, name: str, paths: Iterable[str]) -> Iterator[Unit]:
        """Yield the units at these paths that mention a name."""
        wanted = set(paths)
        return self.units(sorted(wanted.intersection(self.sources.mentioning(name))) if wanted else ())

    def resolver(self, language: str) -> Resolver:
        """Return the resolver that serves a language in this graph."""
        if language not in self._resolvers:
            make, family = spec = self._resolver_of(language)
            self._resolvers[language] = self._resolvers_by_spec.setdefault(spec, make(self, family))
        return self._resolvers[language]
