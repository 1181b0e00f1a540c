"""What the searches for uses are made of: small tasks, and the uses that they yield."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from codetray.graph.facts import CALL_KINDS, MINOR_KINDS, NONE, Reference
from codetray.graph.graph import Graph
from codetray.graph.units import Definition, Unit, Use


class Task(NamedTuple):
    """A call of `run(graph, *arguments)`, which yields uses and further tasks."""

    run: Callable[..., Iterable["Use | Task"]]
    arguments: tuple[Any, ...]


def mentioning(graph: Graph, name: str, relative: Unit) -> list[str]:
    """Return the paths that mention a name, among the files of a unit's family of languages."""
    languages, family = graph.sources.languages, relative.resolver.family
    return [
        path for path in graph.sources.mentioning(name) if graph.resolver(languages[path]).family == family
    ]


def may_import(graph: Graph, module: Unit) -> list[str]:
    """Return the paths of the files that may import a module."""
    names = module.resolver.import_words(module)
    return sorted({path for name in names for path in mentioning(graph, name, module)})


def use_of(unit: Unit, reference: Reference, target: Definition | None, certain: bool) -> Use:
    """Return a reference as a use of `target`."""
    kind = reference.kind
    if kind in CALL_KINDS and target is not None and target.symbol.shape == "type":
        kind = "instantiates"
    written = unit.facts.imports[reference.imported].module if reference.imported != NONE else ""
    written = ".".join(filter(None, (written, reference.chain)))
    # A callback or a parameter is no caller that anyone could look up, but the definition around it is.
    around = ((index, unit.symbols[index]) for index in unit.outwards(reference.source))
    shown = ((index, one) for index, one in around if not one.hidden or one.shape == "type")
    source = next(index for index, symbol in shown if symbol.kind not in MINOR_KINDS)
    return Use(Definition(unit, source), reference.line, kind, target, written, certain)
