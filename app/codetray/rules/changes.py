"""Working out which files may link differently after an edit.

A link is a walk over names. It can change only if one of them did: its definition or import differs, or
its value, its bases or its import mention another that changed.
"""

from collections import defaultdict
from collections.abc import Iterator

from codetray.graph.facts import BASE_KINDS, MINOR_KINDS, NONE, WILDCARD, module_words
from codetray.graph.graph import Graph
from codetray.graph.units import Unit
from codetray.languages.registry import LINKINGS, linked_with

# Past this, following names would cost more than it could save.
_MOST_FILES_FOLLOWED = 400

# A hash of what each name in a file stands for, by the name and whether other files can reach it.
_Outline = dict[tuple[str, bool], int]


class Changes:
    """Follows the edits to one set of paths, and tells which files they may relink."""

    def __init__(self) -> None:
        self._watched: set[str] = set()
        self._outlines: dict[str, _Outline] = {}

    def watch(self, graph: Graph, language: str) -> None:
        """Follow from now on the edits to all the files that those of `language` can link to.

        If it is cut short, it keeps the outlines that it has made, and the next call goes on from there.
        """
        if languages := linked_with(language) - self._watched:
            for path, other in graph.sources.languages.items():
                if other in languages and path not in self._outlines:
                    self._outlines[path] = _outline(graph.unit(path))
            self._watched |= languages

    def affected_by(self, graph: Graph, edited: set[str]) -> set[str] | None:
        """Return the files that the edits may relink, or None if that could be any file.

        If it is cut short it changes nothing, so it can be called again with the same edits.
        """
        outlines = {path: _outline(graph.unit(path)) for path in edited & self._outlines.keys()}
        affected = _depending_on(self._changed_names(graph, outlines), graph)
        self._outlines |= outlines
        return affected

    def _changed_names(self, graph: Graph, outlines: dict[str, _Outline]) -> set[str]:
        names: set[str] = set()
        for path, after in outlines.items():
            unit = graph.unit(path)
            differing = {key for key, _ in self._outlines[path].items() ^ after.items()}
            names |= {name for name, is_reachable in differing if is_reachable}
            names |= _resting_on({name for name, _ in differing}, unit) if unit else {WILDCARD}
        return names


def _depending_on(names: set[str], graph: Graph) -> set[str] | None:
    """Return the files whose links may pass through any of these names, or None if that could be any."""
    if names and any(one.root_package_file in graph.sources.languages for one in LINKINGS.values()):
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


def _outline(unit: Unit | None) -> _Outline:
    inputs = defaultdict(list)
    for key, value in _link_inputs(unit) if unit else ():
        inputs[key].append(value)
    return {key: hash(tuple(found)) for key, found in inputs.items()}


def _link_inputs(unit: Unit) -> Iterator[tuple[tuple[str, bool], object]]:
    """Yield by name all that links depend on in a file. That leaves out lines, which any edit moves."""
    for number, one in enumerate(unit.symbols):
        if one.kind != "comment":
            scope = unit.moniker(one.value_scope) if one.value_scope != NONE else None
            declared = unit.moniker(number), one.visibility, one.value, scope, one.hidden, one.is_getter
            yield (one.name, one.kind not in MINOR_KINDS), (*declared, one.marks)
    for imported in unit.facts.imports:
        if imported.local:
            is_reachable = imported.exported or imported.local == WILDCARD
            yield (
                (imported.local, is_reachable),
                (unit.moniker(imported.scope), imported.module, imported.member, imported.marks),
            )
    export_list = LINKINGS[unit.language].export_list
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
        elif export_list and reference.chain.endswith(export_list):
            yield (WILDCARD, True), reference.chain
    yield (WILDCARD, True), (is_listing, *unit.facts.packages)


def _resting_on(names: set[str], unit: Unit) -> set[str]:
    """Return the file's names that other files can reach and that depend on any of `names`."""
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
