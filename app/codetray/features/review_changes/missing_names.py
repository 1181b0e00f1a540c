"""References that ask a module of the repository for a name which it lacks, or no longer exports."""

from collections.abc import Iterator

from codetray.analysis.comparison import SnapshotComparison
from codetray.contract.budget import checkpoint
from codetray.contract.review import BrokenReference
from codetray.features.review_changes.links import may_fail, receiver_of, spelling
from codetray.features.review_changes.matching import Matching
from codetray.features.review_changes.offers import SCRIPTS, Offers
from codetray.graph.facts import CALL_KINDS, MODULE, NONE, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import Package, Unit, Value
from codetray.languages.typescript.marks import WHOLE

_LANGUAGES = SCRIPTS | {"python", "go", "rust"}


def missing_names(comparison: SnapshotComparison, matching: Matching) -> Iterator[BrokenReference]:
    """Yield the references that lack their name now, unless they lacked it before the change too."""
    before, after = comparison.before.graph, comparison.after.graph
    offered_before, offered = Offers(comparison.before), Offers(comparison.after)
    for unit, references in _suspects(after, matching):
        checkpoint()
        for reference in references if unit.language in _LANGUAGES else ():
            if not (module := _lacking(after, offered, unit, reference)):
                continue
            name, earlier = _name(unit, reference), before.unit(matching.earlier_path(unit.path))
            twins = list(spelling(earlier, name)) if earlier else []
            twins = [one for one in twins if earlier and _asked(earlier, one) == _asked(unit, reference)]
            if earlier and any(_lacking(before, offered_before, earlier, one) for one in twins):
                continue
            if not matching.may_hide(name) and not may_fail(after, unit, reference, name):
                yield BrokenReference(unit.path, reference.line, _reason(module, name, is_new=not twins))


def _suspects(graph: Graph, matching: Matching) -> Iterator[tuple[Unit, list[Reference]]]:
    """Yield the references of the changed files, and those that name an export which is gone."""
    withdrawn: set[str] = set()
    for path, file in matching.after.items():
        if file.unit:
            yield file.unit, file.unit.facts.references
            if (old := matching.before.get(path)) and old.unit and file.language in SCRIPTS:
                withdrawn.update(name for name, _ in _exports(old.unit) ^ _exports(file.unit))
    for name in sorted(withdrawn):
        for unit in graph.mentioning(name):
            if unit.path not in matching.after:
                yield unit, list(spelling(unit, name))


def _exports(unit: Unit) -> set[tuple[str, str]]:
    """Return the names that a script exports, and those that it exports under another, each with that."""
    listed = [one for one in unit.facts.imports if one.exported]
    public = (one for one in unit.symbols if one.parent == MODULE and one.visibility == "public")
    return {
        *((one.name, "") for one in public),
        *((one.local, "") for one in listed),
        *((one.member, one.local) for one in listed if one.local == "default" and not one.module),
    }


def _lacking(graph: Graph, offers: Offers, unit: Unit, reference: Reference) -> Value | None:
    """Return the module that a reference asks for a name, if it surely lacks that."""
    if reference.imported != NONE:
        imported = unit.facts.imports[reference.imported]
        modules = graph.linker.module_of(unit, imported) if imported.module and imported.member else None
    elif _may_start_at_module(unit, reference):
        modules = receiver_of(graph, unit, reference)
    else:
        return None
    name = _name(unit, reference)
    return modules[0] if modules and all(offers.lacks(one, name) for one in modules) else None


def _may_start_at_module(unit: Unit, reference: Reference) -> bool:
    first, *rest = reference.chain.split(".")
    if not rest or reference.kind == "writes":
        return False
    imports = [
        one for scope in unit.outwards(reference.lookup_scope) for one in unit.imports.get((scope, first), ())
    ]
    if unit.language not in SCRIPTS:
        return bool(imports) or unit.language != "python"
    # The linker lets a module stand in for a default export that it cannot follow. A script may also read
    # what a module lacks, and gets `undefined`.
    is_module = bool(imports) and len(rest) == 1 and imports[0].member in ("", WHOLE)
    return is_module and reference.kind in CALL_KINDS


def _name(unit: Unit, reference: Reference) -> str:
    if reference.imported != NONE:
        return unit.facts.imports[reference.imported].member
    return reference.chain.rpartition(".")[2]


def _asked(unit: Unit, reference: Reference) -> tuple[str, ...]:
    if reference.imported == NONE:
        return (reference.chain,)
    imported = unit.facts.imports[reference.imported]
    return imported.module, imported.member


def _reason(module: Value, name: str, *, is_new: bool) -> str:
    if isinstance(module, Package):
        return f"package {module.name} has no {name}"
    path = module.unit.path
    if name == "default":
        return f"{path} has no default export"
    if (MODULE, name) in module.unit.children:
        return f"{path} does not export {name}" if is_new else f"{name} is no longer exported"
    return f"{path} has no {name}"
