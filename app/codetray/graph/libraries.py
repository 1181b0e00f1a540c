"""Who uses something that the repository does not define, such as `httpcore` or `warnings.warn`."""

from collections.abc import Iterator
from typing import NamedTuple

from codetray.graph.facts import CALL, NONE, Import, Reference, module_words
from codetray.graph.graph import Graph
from codetray.graph.tasks import Task, use_of
from codetray.graph.units import OUTSIDE, Unit, Use


class Library(NamedTuple):
    """A library, or anything in one, by the name that was typed."""

    qualified_name: str

    @property
    def name(self) -> str:
        return self.words[-1]

    @property
    def words(self) -> list[str]:
        return module_words(self.qualified_name)


def is_used(graph: Graph, library: Library) -> bool:
    return any(any(task.run(graph, *task.arguments)) for task in uses_of_library(graph, library))


def uses_of_library(graph: Graph, library: Library) -> Iterator[Task]:
    """Yield a task for each file that has every word of a library's name."""
    paths = set.intersection(*(set(graph.sources.mentioning(word)) for word in library.words))
    yield from (Task(_uses_in, (path, library)) for path in sorted(paths))


def _uses_in(graph: Graph, path: str, library: Library) -> Iterator[Use]:
    for unit in graph.units([path]):
        uses = list(uses_by(graph, unit, library.words))
        # `os.path.join()` is a use of `os` and of `os.path` too, and the longest says it all.
        inner = {(one.line, one.written.rpartition(".")[0]) for one in uses}
        yield from (one for one in uses if (one.line, one.written) not in inner)


def uses_by(graph: Graph, unit: Unit, wanted: list[str]) -> Iterator[Use]:
    """Yield a file's references to the library whose name has the `wanted` words."""
    for reference in unit.facts.references:
        is_imported, is_written = (one[: len(wanted)] == wanted for one in _spellings(unit, reference))
        if is_imported or is_written:
            resolution = graph.linker.link(unit, reference)
            if resolution == OUTSIDE or (is_imported and resolution is None):
                yield use_of(unit, reference, None, certain=resolution == OUTSIDE)


def _spellings(unit: Unit, reference: Reference) -> tuple[list[str], list[str]]:
    """Return a reference's words from its library's name on, if it is imported, and as they are written."""
    if reference.imported != NONE:
        imported = unit.facts.imports[reference.imported]
        return _words_of(unit, imported), [imported.local]
    steps = reference.chain.split(".")
    if CALL in steps:  # What a library's function returns may be anyone's.
        return [], []
    first, *rest = [step for step in steps if step[:1] != "{"]
    scopes = unit.outwards(reference.lookup_scope)
    imports = next(filter(None, (unit.imports.get((scope, first)) for scope in scopes)), None)
    return [*_words_of(unit, imports[-1]), *rest] if imports else [], [first, *rest]


def _words_of(unit: Unit, imported: Import) -> list[str]:
    is_whole = not imported.member or imported.member in unit.resolver.default_exports
    return [*module_words(imported.module), *[imported.member] * (not is_whole)]
