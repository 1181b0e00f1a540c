"""What links depend on in one file, by name, so that two versions of the file can be compared."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum

from codetray.graph.facts import BASE_KINDS, BLOCK, MINOR_KINDS, NONE, OBJECT, WILDCARD, module_words
from codetray.graph.units import Unit, is_extension


class Exposure(IntEnum):
    """How the links of other files can get to a name."""

    NONE = 0
    LOOKUP = 1
    SEARCH = 2  # It is an extension or a macro, which may count wherever it stands.


# This has a hash of what each name in a file stands for.
LinkOutline = dict[tuple[str, Exposure], int]


def link_outline(unit: Unit | None, export_list: str = "") -> LinkOutline:
    """Return a file's outline, which is empty if it has no facts. `export_list` is such as `__all__`."""
    found: LinkOutline = {}
    if unit:
        for key, value in _link_inputs(unit, export_list):
            found[key] = hash((found.get(key, 0), value))
    return found


def differences(before: LinkOutline, after: LinkOutline) -> set[tuple[str, Exposure]]:
    return {key for key, _ in before.items() ^ after.items()}


def resting_on(names: set[str], unit: Unit) -> set[str]:
    """Return the file's names that other files can reach and that depend on any of `names`."""
    dependents = defaultdict(list)
    for one in unit.symbols:
        for step in one.value.split(".") if one.value else ():
            dependents[step].append((one.name, one.kind not in MINOR_KINDS))
    for imported in (one for one in unit.facts.imports if one.local):
        for step in (*imported.member.split("."), *module_words(imported.module)):
            dependents[step].append((imported.local, imported.exported or imported.local == WILDCARD))
    for source, bases in unit.bases.items():
        for step in (step for one in bases for step in one.chain.split(".")):
            dependents[step].append((unit.symbols[source].name, True))
    found: set[tuple[str, bool]] = set()
    pending = list(dependents.keys() & names)
    while pending:
        more = dependents.pop(pending.pop(), [])
        found.update(more)
        pending += (name for name, _ in more)
    return {name for name, is_reachable in found if is_reachable}


def _link_inputs(unit: Unit, export_list: str) -> Iterator[tuple[tuple[str, Exposure], object]]:
    """Yield by name all that links depend on in a file. That leaves out lines, which any edit moves."""
    local, public, searched = Exposure
    places = _places(unit)
    for place, one in zip(places, unit.symbols, strict=True):
        if (kind := one.kind) != "comment":
            is_searched = kind == "macro" or (one.hidden and is_extension(one))
            exposure = local if kind in MINOR_KINDS else searched if is_searched else public
            scope = places[one.value_scope] if one.value_scope != NONE else 0
            yield (one.name, exposure), (place, one.visibility, one.value, scope, one.hidden, one.is_getter)
    for imported in unit.facts.imports:
        if imported.local:
            yield (
                (imported.local, public if imported.exported or imported.local == WILDCARD else local),
                (places[imported.scope], imported.module, imported.member, imported.marks),
            )
    is_listing = False
    for reference in unit.facts.references:
        if reference.kind in BASE_KINDS:
            yield (unit.symbols[reference.source].name, public), (places[reference.source], reference.chain)
        elif reference.kind == "reexports" and reference.imported == NONE:
            is_listing = True
            yield (reference.chain, public), reference.kind
        elif export_list and reference.chain.endswith(export_list):
            yield (WILDCARD, public), reference.chain
    yield (WILDCARD, public), (is_listing, *unit.facts.packages)


def _places(unit: Unit) -> list[int]:
    """Return a hash of each symbol's moniker, and of what tells apart the blocks that share a moniker."""
    places = [hash((unit.moniker(), unit.symbols[0].marks))]
    for one in unit.symbols[1:]:
        own = () if one.value == OBJECT or one.kind == BLOCK else (one.kind, one.name, one.parameters)
        places.append(hash((places[one.parent], own, one.marks, one.hidden and one.value)))
    return places
