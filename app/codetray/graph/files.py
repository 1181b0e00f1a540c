"""Who uses a file or a folder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codetray.graph.facts import MINOR_KINDS, NONE, WILDCARD, Reference
from codetray.graph.graph import Graph
from codetray.graph.resolutions import declared, is_one
from codetray.graph.tasks import Task, mentioning, use_of
from codetray.graph.units import Definition, Package, Unit, Use, Value


class Subtree(NamedTuple):
    """All the files below a path."""

    path: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def qualified_name(self) -> str:
        return f"{self.path}/"

    def holds(self, path: str) -> bool:
        return path.startswith(self.qualified_name)


def uses_of_file(graph: Graph, unit: Unit) -> Iterator[Task]:
    """Yield a task for each file that may use this one.

    One that imports it is listed by its imports. Many languages need none, so another is listed by its uses.
    """
    offer = _Offer(graph, [unit])
    leads = [name for name, named in offer.names.items() if any(map(unit.resolver.leads_to_file, named))]
    yield from _visits(graph, [*unit.resolver.import_words(unit), *leads], unit, offer)


def uses_of_folder(graph: Graph, folder: Subtree) -> Iterator[Task]:
    """Yield a task for each file outside a folder that may use something in it."""
    languages = graph.sources.languages
    units = list(graph.units(filter(folder.holds, languages)))
    offer, families = _Offer(graph, units), {unit.resolver.family for unit in units}
    for path, language in languages.items():
        if not folder.holds(path) and graph.resolver(language).family in families:
            yield Task(_uses_in, (path, offer))


class _Offer:
    """What some files offer to the others: their modules, and the definitions in them."""

    def __init__(self, graph: Graph, units: Iterable[Unit]) -> None:
        self._graph = graph
        self._modules = {unit.path: Definition(unit) for unit in units}
        self._is_only_here: dict[str, bool] = {}
        self._aliases: set[str] = set()
        self.names: dict[str, list[Definition]] = defaultdict(list)
        for unit, _ in self._modules.values():
            self._aliases |= {one.local for one in unit.facts.imports if one.exported}
            for number, symbol in enumerate(unit.symbols):
                if number and not symbol.hidden and symbol.kind not in MINOR_KINDS:
                    self.names[symbol.name].append(Definition(unit, number))

    def imports(self, unit: Unit) -> Iterator[Use]:
        """Yield a file's imports of these modules, and of whatever of theirs it gets from another."""
        linker = self._graph.linker
        for reference in unit.references:
            if reference.imported != NONE and (imported := unit.facts.imports[reference.imported]).module:
                modules = linker.module_of(unit, imported) or ()
                for one in (*modules, *(linker.link(unit, reference) or ())):
                    if module := self._module_of(one):
                        yield use_of(unit, reference, module, certain=len(modules) <= 1)
                        break

    def passed_on(self, unit: Unit) -> Iterator[str]:
        """Yield the names under which other files can import from a file what it imports from these."""
        for one in unit.facts.imports:
            if one.exported and any(map(self._module_of, self._graph.linker.imported(unit, one) or ())):
                yield one.local

    def uses(self, unit: Unit) -> Iterator[Use]:
        """Yield a file's other uses of these definitions."""
        aliases = {one.local for one in unit.facts.imports}
        for reference in unit.references:
            name = reference.chain.rpartition(".")[2]
            if reference.imported == NONE and (
                name in self.names or name in aliases or name in self._aliases
            ):
                yield from self._uses_by(unit, reference, name)

    def _module_of(self, value: Value) -> Definition | None:
        paths = value.paths if isinstance(value, Package) else [value.unit.path]
        return next(filter(None, map(self._modules.get, paths)), None)

    def _uses_by(self, unit: Unit, reference: Reference, name: str) -> Iterator[Use]:
        resolution = self._graph.linker.link(unit, reference)
        meant = [
            twin
            for one in declared(resolution)
            if isinstance(one, Definition) and one.number
            for twin in one.unit.resolver.declarations(one)
            if twin.unit.path in self._modules
        ]
        if resolution is None and unit.resolver.by_name and self._has_alone(name, unit):
            meant = [one for one in self.names.get(name, ()) if unit.resolver.may_mean(unit, reference, one)]
        yield from (use_of(unit, reference, one, is_one(resolution)) for one in meant[:1])

    def _has_alone(self, name: str, relative: Unit) -> bool:
        """Return whether no other file defines a name. One that many define says nothing of these files."""
        if name not in self._is_only_here:
            others = (path for path in mentioning(self._graph, name, relative) if path not in self._modules)
            self._is_only_here[name] = all(
                name not in one.facts.defined() for one in self._graph.units(others)
            )
        return self._is_only_here[name]


def _visits(graph: Graph, names: Iterable[str], target: Unit, offer: _Offer) -> Iterator[Task]:
    """Yield a task for each file that spells one of the names. Time may run out, so the rarest go first."""
    groups = sorted((mentioning(graph, name, target) for name in names), key=len)
    for path in dict.fromkeys(path for group in groups for path in group):
        if path != target.path:
            yield Task(_imports_or_uses_in, (path, target, offer))


def _imports_or_uses_in(graph: Graph, path: str, target: Unit, offer: _Offer) -> Iterator[Use | Task]:
    for unit in graph.units([path]):
        if imports := list(offer.imports(unit)):
            yield from imports
            yield from (Task(_second_hand, (name, target, offer)) for name in offer.passed_on(unit))
            yield Task(_through_values, (target, offer))
        else:
            yield from offer.uses(unit)


def _second_hand(graph: Graph, name: str, target: Unit, offer: _Offer) -> Iterator[Task]:
    """Yield a task for each file that may get a name of the target's from a file that passes it on."""
    at_top = (key for key, named in offer.names.items() if not all(one.is_member for one in named))
    yield from _visits(graph, at_top if name == WILDCARD else [name], target, offer)


def _through_values(graph: Graph, target: Unit, offer: _Offer) -> Iterator[Task]:
    """Yield a task for each file that may use a member of a value, which any importer may have handed out."""
    members = (key for key, named in offer.names.items() if any(one.is_member for one in named))
    yield from _visits(graph, members, target, offer)


def _uses_in(graph: Graph, path: str, offer: _Offer) -> Iterator[Use]:
    for unit in graph.units([path]):
        yield from offer.imports(unit)
        yield from offer.uses(unit)
