"""Which other files, and which of their definitions, one file uses."""

import re
from collections import Counter
from collections.abc import Callable
from posixpath import commonprefix
from typing import NamedTuple

from codetray.analysis.scopes import Scope, inline_tests, scope_by_path
from codetray.analysis.snapshot import Snapshot
from codetray.graph.facts import MINOR_KINDS, MODULE, NONE, Reference
from codetray.graph.graph import Graph
from codetray.graph.resolutions import declared
from codetray.graph.units import Definition, Unit
from codetray.languages.spec import file_stem

# Following a value, as in `self.cart.total()`, takes as long as all the rest and seldom leads to a new file.
_IS_VALUE = re.compile(r"[(<{]").search
# A name with more definitions than this says nothing, in a language that is linked by name.
_MOST_NAMESAKES = 5


# This is a definition's path and its number there. Unlike a `Definition`, it keeps no graph in memory.
DefinitionKey = tuple[str, int]


class FileLinks(NamedTuple):
    """The paths and the definitions that a file uses, and how many lines it adds to types in extensions."""

    paths: frozenset[str]
    definitions: frozenset[DefinitionKey]
    extensions: Counter[DefinitionKey]


def links_of(snapshot: Snapshot, graph: Graph, path: str, is_defined: Callable[[str], bool]) -> FileLinks:
    """Return what a file imports or names. The use of a member counts for its type.

    `graph` is one of the snapshot's files, and `is_defined` tells whether any of them defines a name.
    """
    paths, definitions, extensions = set(), set(), Counter[DefinitionKey]()
    for unit in graph.units([path]):
        graph.linker.start_file(unit)
        for reference in _worth_linking(snapshot, unit, is_defined):
            if (target := _target(snapshot, graph, unit, reference)) is None or target.unit is unit:
                continue
            paths.add(target.unit.path)
            if reference.imported == NONE and (owner := _owner(graph, target)) and owner.unit is not unit:
                definitions.add(key_of(owner))
        for number, symbol in enumerate(unit.symbols):
            if symbol.hidden and symbol.shape == "type":
                block = Definition(unit, number)
                extensions[key_of(_extended(graph, block))] += lines_of(block)
    return FileLinks(frozenset(paths), frozenset(definitions), extensions)


def lines_that_use(snapshot: Snapshot, path: str, is_target: Callable[[str], bool]) -> list[int]:
    """Return the lines of a file that `links_of` takes for uses of certain other files."""
    graph, is_defined, lines = snapshot.graph, snapshot.definitions.sources.names.__contains__, set()
    for unit in graph.units([path]):
        graph.linker.start_file(unit)
        chains = {one.chain for one in _worth_linking(snapshot, unit, is_defined)}
        for reference in (one for one in _outside_tests(snapshot, unit) if one.chain in chains):
            if (target := _target(snapshot, graph, unit, reference)) and is_target(target.unit.path):
                lines.add(reference.line)
    return sorted(lines)


def key_of(definition: Definition) -> DefinitionKey:
    return definition.unit.path, definition.number


def lines_of(definition: Definition) -> int:
    return definition.symbol.end_line - definition.symbol.start_line + 1


def _worth_linking(snapshot: Snapshot, unit: Unit, is_defined: Callable[[str], bool]) -> list[Reference]:
    """Return a file's imports, and one reference for each chain of plain names that may lead elsewhere."""
    imported = {one.local for one in unit.facts.imports}
    own = (
        one for one in unit.symbols if one.kind in MINOR_KINDS or (one.parent == MODULE and not one.hidden)
    )
    own_names = {one.name for one in own} - imported
    references = _outside_tests(snapshot, unit)

    def may_lead_elsewhere(chain: str) -> bool:
        names = chain.split(".")
        is_plain = unit.resolver.by_name or not (names[0] in own_names or _IS_VALUE(chain))
        return is_plain and (names[-1] in imported or is_defined(names[-1]))

    by_chain = {one.chain: one for one in references if one.imported == NONE}
    return [
        *(one for one in references if one.imported != NONE),
        *(one for chain, one in by_chain.items() if may_lead_elsewhere(chain)),
    ]


def _outside_tests(snapshot: Snapshot, unit: Unit) -> list[Reference]:
    tests = inline_tests(snapshot, unit.path)
    references = unit.facts.references
    return (
        [one for one in references if not any(one.line in lines for lines in tests)] if tests else references
    )


def _target(snapshot: Snapshot, graph: Graph, unit: Unit, reference: Reference) -> Definition | None:
    resolution = graph.linker.link(unit, reference)
    if resolution is None and unit.resolver.by_name:
        return _only_namesake(snapshot, unit, reference)
    found = [one for one in declared(resolution) if isinstance(one, Definition)]
    if not found or len(found) < len(declared(resolution)):
        return None
    # Where each platform or database has its own copy of a definition, the nearest is meant.
    copies = dict.fromkeys([*found, *found[0].unit.resolver.declarations(found[0])])
    if len(copies) == 1:
        return found[0]
    return max(copies, key=lambda one: commonprefix([one.unit.path, unit.path]).count("/"))


def _only_namesake(snapshot: Snapshot, unit: Unit, reference: Reference) -> Definition | None:
    """Return the one type or free function that a name can mean. A method's name may be any library's."""
    name, languages = reference.chain.rpartition(".")[2], snapshot.graph.sources.languages
    definers = snapshot.definitions.sources.names.defining(name)
    if unit.path in definers:
        return None
    paths = [path for path in definers if scope_by_path(path, languages[path]) is Scope.SOURCE]
    named = (
        Definition(other, number)
        for other in snapshot.graph.units(paths if len(paths) <= _MOST_NAMESAKES else ())
        if other.resolver.family == unit.resolver.family
        for number, symbol in enumerate(other.symbols)
        if number and symbol.name == name and not symbol.hidden
        if symbol.shape == "type"
        # A module in a file of another name is mostly a library's, which that file reopens.
        or (symbol.shape == "namespace" and file_stem(other.path).replace("_", "").lower() == name.lower())
        or (symbol.shape == "callable" and symbol.parent == MODULE and reference.kind == "calls")
    )
    meant = {one.main_declaration for one in named if unit.resolver.may_mean(unit, reference, one)}
    # Of `Shop::Base` and `Admin::Base`, code inside `Shop` means the first. Nor does it mean `Admin::File`.
    here = f"{Definition(unit, reference.source).qualified_name}."
    near = [one for one in meant if here.startswith(one.qualified_name.removesuffix(name))]
    return max(near, key=lambda one: (len(one.qualified_name), key_of(one)), default=None)


def _owner(graph: Graph, target: Definition) -> Definition | None:
    """Return the type that a definition is a member of, or else its own main declaration."""
    if target.is_member and target.symbol.shape != "type" and (parent := target.parent):
        target = _extended(graph, parent) if parent.symbol.hidden else parent
    if not target.number or target.symbol.hidden or target.symbol.kind in MINOR_KINDS:
        return None
    return target.main_declaration


def _extended(graph: Graph, block: Definition) -> Definition:
    """Return the type that an `impl` block or a Go receiver adds to, or the block if that is not known."""
    kinds = graph.linker.value_of(block) or ()
    return next((one for one in kinds if isinstance(one, Definition)), block)
