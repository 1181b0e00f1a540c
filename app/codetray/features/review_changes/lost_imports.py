"""Names that are still used although their import was taken out."""

from collections.abc import Iterator

from codetray.contract.review import BrokenReference
from codetray.features.review_changes.links import has_foreign_base
from codetray.graph.facts import NONE, WILDCARD, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import OUTSIDE, Definition, Unit


def without_import(graph: Graph, earlier: Unit, unit: Unit) -> Iterator[BrokenReference]:
    """Yield the uses in a file of the names that only its earlier version imports."""
    kept = {one.local for one in unit.facts.imports}
    lost = {one.local: one for one in earlier.facts.imports if one.local not in kept}
    if any(one.local == WILDCARD and not graph.linker.imported(unit, one) for one in unit.facts.imports):
        return
    for reference in unit.facts.references if lost else ():
        first = reference.chain.partition(".")[0]
        if first in lost and reference.imported == NONE:
            found = graph.linker.evaluate(unit, reference.lookup_scope, first)
            found = graph.linker.link(unit, reference) if found is None else found
            if found is None or (found == OUTSIDE and _java_needs(graph, unit, reference, lost[first])):
                yield BrokenReference(unit.path, reference.line, f"{first} is no longer imported")


def _java_needs(graph: Graph, unit: Unit, reference: Reference, lost: Import) -> bool:
    """Return whether Java can get a name only by an import. The linker takes any type for a library's."""
    if unit.language != "java" or lost.module in ("java.lang", *unit.facts.packages):
        return False
    opened = [one for one in unit.facts.imports if one.local in ("", WILDCARD)]
    if any(one.module == lost.module for one in opened):
        return False
    foreign = [one for one in opened if not graph.linker.module_of(unit, one)]
    if not _is_from_type(lost):
        return all(map(_is_from_type, foreign))
    around = (Definition(unit, at) for at in unit.outwards(reference.source))
    return not foreign and not any(
        has_foreign_base(graph, one) for one in around if one.symbol.shape == "type"
    )


def _is_from_type(imported: Import) -> bool:
    return imported.module.rpartition(".")[2][:1].isupper()
