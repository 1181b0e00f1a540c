"""Which files may link differently after an edit.

A link is a walk over names. It can change only if one of them did: its definition or import differs, or
its value, its bases or its import mention another that changed.
"""

from collections import defaultdict
from collections.abc import Iterator

from codetray.graph.facts import BASE_KINDS, MINOR_KINDS, NONE, WILDCARD, module_words
from codetray.graph.graph import Graph
from codetray.graph.units import Unit
from codetray.languages.registry import READERS

# These tell a dialect where modules are. A tsconfig.json can extend a file of any name.
_LAYOUT_ENDINGS = ("go.mod", "Cargo.toml", ".json")
# Past this, following names would cost more than it could save.
_MOST_FILES_FOLLOWED = 400

# A hash of all that each name means in a file, by the name and whether other files can reach it.
Outline = dict[tuple[str, bool], int]


def is_layout_file(path: str) -> bool:
    return path.endswith(_LAYOUT_ENDINGS)


class Changes:
    """For one set of paths."""

    def __init__(self) -> None:
        self._readers: set[str] = set()
        self._outlines: dict[str, Outline] = {}

    def watch(self, graph: Graph, language: str) -> None:
        """From now on, edits to all the files that those of `language` can link to."""
        if (reader := READERS.get(language)) and reader not in self._readers:
            for path, other in graph.sources.languages.items():
                if READERS.get(other) == reader:
                    self._outlines[path] = _outline(graph.unit(path))
            self._readers.add(reader)

    def affected_by(self, graph: Graph, edited: set[str]) -> set[str] | None:
        """None if any file may be."""
        names: set[str] = set()
        for path in edited & self._outlines.keys():
            unit = graph.unit(path)
            before, after = self._outlines[path], _outline(unit)
            self._outlines[path] = after
            differing = {key for key, _ in before.items() ^ after.items()}
            names |= {name for name, is_reachable in differing if is_reachable}
            names |= _resting_on({name for name, _ in differing}, unit) if unit else {WILDCARD}
        # A folder that is itself a Python package learns its own name from its imports.
        if names and "__init__.py" in graph.sources.languages:
            return None
        affected: set[str] = set()
        pending = names
        while pending:
            paths = {path for name in pending for path in graph.sources.mentioning(name)}
            affected |= paths
            if WILDCARD in pending or len(affected) > _MOST_FILES_FOLLOWED:
                return None
            pending = {name for unit in graph.units(paths) for name in _resting_on(names, unit)} - names
            names = names | pending
        return affected


def _outline(unit: Unit | None) -> Outline:
    meanings = defaultdict(list)
    for key, meaning in _meanings(unit) if unit else ():
        meanings[key].append(meaning)
    return {key: hash(tuple(found)) for key, found in meanings.items()}


def _meanings(unit: Unit) -> Iterator[tuple[tuple[str, bool], object]]:
    """Free of lines and offsets, which any edit moves."""
    for number, one in enumerate(unit.symbols):
        if one.kind != "comment":
            scope = unit.moniker(one.value_scope) if one.value_scope != NONE else None
            meaning = unit.moniker(number), one.visibility, one.value, scope, one.hidden, one.is_getter
            yield (one.name, one.kind not in MINOR_KINDS), meaning
    for imported in unit.facts.imports:
        if imported.local:
            is_reachable = imported.exported or imported.local == WILDCARD
            yield (
                (imported.local, is_reachable),
                (unit.moniker(imported.scope), imported.module, imported.member),
            )
    is_listing = False
    for reference in unit.facts.references:
        if reference.kind in BASE_KINDS:
            yield (
                (unit.symbols[reference.source].name, True),
                (unit.moniker(reference.source), reference.chain),
            )
        elif reference.kind == "reexports" and reference.imported == NONE:
            is_listing = True
            yield (reference.chain, True), reference.kind
        elif reference.chain.endswith("__all__"):
            yield (WILDCARD, True), reference.chain
    yield (WILDCARD, True), (is_listing, *unit.facts.packages)


def _resting_on(names: set[str], unit: Unit) -> set[str]:
    """The names of this file, as far as others can reach them, whose meaning depends on any of `names`."""
    dependents = defaultdict(list)
    for one in unit.symbols:
        for step in one.value.split(".") if one.value else ():
            dependents[step].append((one.name, one.kind not in MINOR_KINDS))
    for imported in (one for one in unit.facts.imports if one.local):
        for step in (*imported.member.split("."), *module_words(imported.module)):
            dependents[step].append((imported.local, imported.exported or imported.local == WILDCARD))
    for reference in (one for one in unit.facts.references if one.kind in BASE_KINDS):
        for step in reference.chain.split("."):
            dependents[step].append((unit.symbols[reference.source].name, True))
    found: set[tuple[str, bool]] = set()
    pending = list(dependents.keys() & names)
    while pending:
        more = dependents.pop(pending.pop(), [])
        found.update(more)
        pending += (name for name, _ in more)
    return {name for name, is_reachable in found if is_reachable}
