"""Rust paths that lead to something which they may no longer see. The linker finds it all the same."""

import re
from collections.abc import Iterator
from itertools import islice

from codetray.analysis.comparison import SnapshotComparison
from codetray.contract.budget import checkpoint
from codetray.contract.review import BrokenReference
from codetray.features.review_changes.links import all_uses
from codetray.features.review_changes.matching import Matching
from codetray.features.review_changes.outlines import Part
from codetray.graph.facts import INSTANCE, MODULE, NONE, Import, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Unit
from codetray.languages.rust.crates import Crates, module_around

_VISIBILITY = re.compile(r"\s*(pub\b(?:\s*\([^)]*\))?)?")
_MOST_LEVELS = 40  # Paths can be given so that they lead in a circle.


def out_of_sight(comparison: SnapshotComparison, matching: Matching) -> Iterator[BrokenReference]:
    """Yield the uses of what has lost its `pub`, and the paths through a module that has lost its `mod`."""
    graph = comparison.after.graph
    crates = Crates(graph)
    for _, old, new in matching.edits:
        if not (old and new and new.definition and old.file.language == new.file.language == "rust"):
            continue
        if _visibility(old) not in ("", _visibility(new)):
            yield from _shut_out(graph, crates, new.definition, _visibility(new))
    for path, file in matching.before.items():
        if file.unit and file.language == "rust" and (now := matching.after.get(path)) and now.unit:
            for name in sorted(_declared(file.unit) - _declared(now.unit)):
                yield from _through_undeclared(graph, crates, now.unit, name)


def _visibility(part: Part) -> str:
    assert part.definition is not None
    symbol = part.definition.symbol
    # What implements a trait is as visible as the trait, and has no `pub` of its own.
    found = _VISIBILITY.match(part.file.text_between(symbol.start, symbol.end))
    written = "".join(((found and found[1]) or "").split())
    return written or "pub" * (symbol.visibility == "public")


def _shut_out(graph: Graph, crates: Crates, item: Definition, visibility: str) -> Iterator[BrokenReference]:
    home = module_around(item.unit, item.symbol.parent)
    limits = {"": home, "pub(super)": crates.parent(home), "pub(crate)": crates.root_of(item.unit)}
    if not (limit := limits.get(visibility)) or len(item.unit.resolver.declarations(item)) > 1:
        return
    reason = f"{item.qualified_name} is now {visibility or 'private'}"
    for use in all_uses(graph, item):
        unit = use.source.unit
        around = islice(_outwards(crates, module_around(unit, use.source.number)), _MOST_LEVELS)
        if use.certain and unit.language == "rust" and crates.root_of(unit) and limit not in around:
            yield BrokenReference(unit.path, use.line, reason)


def _outwards(crates: Crates, module: Definition | None) -> Iterator[Definition]:
    while module:
        yield module
        module = crates.parent(module)


def _declared(unit: Unit) -> set[str]:
    """Return the modules that a file declares at its top, to be read from other files."""
    return {one.local for one in unit.facts.imports if one.scope == MODULE and _is_declaration(one)}


def _is_declaration(one: Import) -> bool:
    return one.module == f"self::{one.local}" and not one.member


def _through_undeclared(graph: Graph, crates: Crates, parent: Unit, name: str) -> Iterator[BrokenReference]:
    files = crates.children(Definition(parent), name)
    if not files or (MODULE, name) in parent.imports or (MODULE, name) in parent.children:
        return
    # A macro may declare it now, or the other crate of the same folder.
    owners = {parent, *(owner.unit for one in files if (owner := crates.parent(one)))}
    if any(re.search(rf"\bmod\s+{name}\b", graph.sources.text(one.path) or "") for one in owners):
        return
    for unit in graph.mentioning(name, parent.resolver):
        checkpoint()
        if set(files).isdisjoint(islice(_outwards(crates, Definition(unit)), _MOST_LEVELS)):
            for reference in unit.facts.references:
                steps = _steps(unit, reference)
                if name in steps[: -1 if reference.imported == NONE else None]:
                    chain = ".".join(steps[: steps.index(name) + 1])
                    if graph.linker.evaluate(unit, reference.lookup_scope, chain, INSTANCE) == files:
                        yield BrokenReference(unit.path, reference.line, f"mod {name} is no longer declared")


def _steps(unit: Unit, reference: Reference) -> list[str]:
    if reference.imported == NONE:
        return reference.chain.split(".")
    imported = unit.facts.imports[reference.imported]
    return [*imported.module.split("::"), imported.member]
