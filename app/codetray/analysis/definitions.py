"""Finding definitions by what a person or an agent would type."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, dropwhile

from codetray.analysis.roles import role_of
from codetray.analysis.sources import StoredSources
from codetray.graph.facts import MINOR_KINDS, MODULE, Import, module_words
from codetray.graph.graph import Graph
from codetray.graph.monikers import Moniker, bare, from_uri
from codetray.graph.resolutions import each
from codetray.graph.units import Definition, Resolution, Unit, Value
from codetray.languages.registry import FOLDER_STEMS, as_dotted, module_name, resolver_of
from codetray.languages.spec import file_stem

_SEPARATOR = re.compile(r"::|->|[.#\\]")
_PARAMETER_NAME = re.compile(r"(?<=[(,])\w+:(?!:)")
# These share a name with what is really meant: a Java class has a file and a constructor named after it.
_NAMESAKES = ("section", "prototype", "constructor", "path", "impl")
_IMPORTERS_TRIED = 50
_MOST_OWNERS = 12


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
            yield from self.sources.names.like(self._split(typed)[1])

    def named_like(self, typed: str, name: str, paths: set[str] | None = None) -> list[Definition]:
        """Return what `typed` stands for if its last part is taken to be `name`, in `paths` or anywhere.

        What it names exactly comes first.
        """
        owners, last = self._split(typed)
        is_moniker = from_uri(typed) is not None
        exact = self.exactly(typed) if is_moniker or (owners and name == last) else []
        exact = [one for one in exact if not one.symbol.hidden and (paths is None or one.unit.path in paths)]
        alike = [] if is_moniker else [one for one in self._named(name, paths) if _is_inside(one, owners)]
        ranked = (one for group in (exact, alike) for one in sorted(group, key=rank_among_namesakes))
        return list(dict.fromkeys(ranked))

    def exactly(self, typed: str) -> list[Definition]:
        """Return what a moniker, a dotted name or a file's path stands for."""
        if moniker := from_uri(typed):
            return self._with_moniker(moniker)
        if unit := self.graph.unit(typed):
            return [Definition(unit)]
        parameters = "".join(as_dotted(typed).partition("(")[1:]).replace(" ", "")
        found = self._dotted(*self._split(typed), parameters if parameters[2:] else "")
        if "." in typed and not any(one.number for one in found):
            # A test of `res.json` may lie in `res.json.js`, and is not what is meant.
            found = self._written_as(typed) or found
        return found or self.files_named(typed)

    def attributes(self, name: str, paths: set[str] | None = None) -> list[Definition]:
        """Return the attributes of a name that are only set on `self`, and so are in no outline."""
        holders = (path for path in self.sources.mentioning(name) if paths is None or path in paths)
        found = (
            Definition(unit, number)
            for unit in self.graph.units(holders)
            for number, symbol in enumerate(unit.symbols)
            if symbol.name == name and symbol.shape == "value" and unit.symbols[symbol.parent].shape == "type"
        )
        return [*reversed({one.moniker: one for one in reversed([*found])}.values())]

    def importable(self, typed: str) -> tuple[Value, ...]:
        """Return the module or the package that an import of a name leads to, such as `@shop/client`."""
        importers = chain(self._importers(typed), self._importers(module_words(typed)[-1]))
        return next(filter(None, (self._module(unit, typed) for unit in importers)), ())

    def _dotted(self, owners: list[str], name: str, parameters: str = "") -> list[Definition]:
        """Return what a dotted name stands for, by the strictest reading of it that fits anything."""

        def fitting(found: Iterable[Definition]) -> list[Definition]:
            return [one for one in found if not parameters or parameters in _spellings(one.symbol.parameters)]

        found = fitting(one for one in self._named(name) if _is_inside(one, owners))
        found = [one for one in found if one.number and one.symbol.kind not in _NAMESAKES] or found
        if not owners:
            return found or self._package([name])
        return (
            [one for one in found if one.qualified_name == ".".join([*owners, name])]
            or fitting(self._imported(owners, name))
            or [one for one in found if _names_around(one)[-len(owners) :] == owners]
            or found
            or self._package([*owners, name])
            or fitting(self._members(owners, name))
        )

    def _written_as(self, dotted: str) -> list[Definition]:
        """Return the definitions that are written with a dotted name, as in `res.json = function () {}`."""
        written = re.compile(rf"(?<![\w.]){re.escape(dotted)}\s*[=(]")

        def line_of(one: Definition) -> str:
            return (self.sources.text(one.unit.path) or "").split("\n", one.line)[one.line - 1]

        named = (one for one in self._named(dotted.rpartition(".")[2]) if one.symbol.shape == "callable")
        return [one for one in named if written.search(line_of(one).partition("{")[0])]

    def _imported(self, owners: list[str], name: str) -> list[Definition]:
        """Return what a file would get by importing a dotted name, which follows re-exports."""
        for unit in self._importers(name):
            for length in range(len(owners), 0, -1):
                found = self._module(unit, unit.resolver.module_separator.join(owners[:length]))
                for member in (*owners[length:], name):
                    found = each(found, partial(self.graph.linker.member, name=member))
                if definitions := _definitions_in(found):
                    return definitions
        return []

    def _importers(self, name: str) -> Iterator[Unit]:
        """Yield some files that are likely to be near a name. Where an import leads depends on its file."""
        near = self.sources.names.defining(name) or self.sources.mentioning(name)
        return self.graph.units(near[:_IMPORTERS_TRIED])

    def _module(self, importer: Unit, written: str) -> Resolution:
        return self.graph.linker.module_of(importer, Import(MODULE, "", written))

    def _members(self, owners: list[str], name: str) -> list[Definition]:
        """Return the members that the owner inherits, imports or only sets on `self`."""
        if len(owners) > _MOST_OWNERS:
            return []
        members = (self.graph.linker.member(one, name) for one in self._dotted(owners[:-1], owners[-1]))
        return list(dict.fromkeys(one for found in members for one in _definitions_in(found)))

    def _with_moniker(self, moniker: Moniker) -> list[Definition]:
        written = moniker[-1][1]
        # The brackets in a heading are part of its name.
        name = written if written in self.sources.names else bare(written)
        found = [*self._named(name), *self.files_named(name)]
        if not any(one.moniker == moniker for one in found):
            found += self.attributes(name)
        # A header's module has its extension only while a source file has the same stem.
        return [one for one in found if one.moniker == moniker] or [
            one for one in found if _with_stem(one, one.moniker) == _with_stem(one, moniker)
        ]

    def files_named(self, typed: str) -> list[Definition]:
        """Return the module of the file at a path, or else of every file whose path ends in it."""
        every = self.sources.languages
        paths = [typed] if typed in every else [path for path in every if path.endswith(f"/{typed}")]
        return list(map(Definition, self.graph.units(paths)))

    def _package(self, names: list[str]) -> list[Definition]:
        """Return the modules that stand for a folder, such as its `__init__`."""
        modules = (one for stem in FOLDER_STEMS for one in self._named(stem) if not one.number)
        found = [one for one in modules if _is_inside(one, names)]
        return [one for one in found if _names_around(one)[-1:] == names[-1:]] or found

    def _split(self, typed: str) -> tuple[list[str], str]:
        if typed in self.sources.names:
            return [], typed
        dotted = bare(as_dotted(typed.strip()))
        *owners, name = [part for part in _SEPARATOR.split(dotted) if part] or [typed]
        return owners, name

    def _named(self, name: str, paths: set[str] | None = None) -> Iterator[Definition]:
        holders = (path for path in self.sources.names.defining(name) if paths is None or path in paths)
        for unit in self.graph.units(holders):
            for number, symbol in enumerate(unit.symbols):
                is_named = name == (symbol.name if number else module_name(unit.path, unit.language))
                if is_named and not symbol.hidden and symbol.kind not in MINOR_KINDS:
                    yield Definition(unit, number)


def outline(units: Iterable[Unit]) -> Iterator[Definition]:
    """Yield the units' definitions in the order that they are written."""
    for unit in units:
        listed = (Definition(unit, number) for number, symbol in enumerate(unit.symbols) if not symbol.hidden)
        yield from sorted(listed, key=lambda one: one.symbol.start_line)


def rank_among_namesakes(one: Definition) -> tuple[int, bool, bool]:
    """Return a sort key that puts code before its tests, and declarations before assignments."""
    return role_of(one.unit.path, one.unit.language), one.number == 0, one.symbol.shape == "value"


def _spellings(parameters: str) -> tuple[str, str]:
    """Return a callable's parameters as its moniker has them, and as their types alone."""
    return parameters, _PARAMETER_NAME.sub("", parameters)


def _definitions_in(resolution: Resolution) -> list[Definition]:
    found = [one for one in resolution or () if isinstance(one, Definition)]
    found = [one for one in found if one.symbol.kind != "module"] or found
    return [one for one in found if not one.symbol.hidden] or found


def _with_stem(definition: Definition, moniker: Moniker) -> Moniker:
    """Return a moniker in which the definition's file, if it is named with its extension, is not."""
    path = definition.unit.path
    named = "module", path.rpartition("/")[2]
    return tuple(("module", file_stem(path)) if segment == named else segment for segment in moniker)


def _names_around(definition: Definition) -> list[str]:
    return [word for _, name in definition.moniker[:-1] for word in bare(name).split(".")]


def _is_inside(definition: Definition, owners: list[str]) -> bool:
    """Return whether these names are around a definition, in this order. Some may be left out."""
    # Most languages keep their namespaces out of monikers, but people type them.
    namespaces = {word for package in definition.unit.facts.packages for word in _SEPARATOR.split(package)}
    around = reversed(_names_around(definition))
    return all(owner in around for owner in reversed(list(dropwhile(namespaces.__contains__, owners))))
