"""`find_symbols`: the definitions with a name like the one asked for, or the outline of some files."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from codetray.analysis.batches import Batch, attempt, each
from codetray.analysis.definitions import outline
from codetray.analysis.disk import Span
from codetray.analysis.paging import Answer, Page
from codetray.analysis.selection import NO_FILE, FileSelection
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.symbols import describe, existence_of
from codetray.contract.arguments import check_choice
from codetray.contract.symbols import FindSymbols, Symbols
from codetray.graph.facts import MINOR_KINDS
from codetray.graph.units import Definition
from codetray.languages.kinds import KIND_NAMES, KIND_SYNONYMS
from codetray.repos.names import printable


def answer(snapshot: Snapshot, request: FindSymbols) -> Answer[Definition, Symbols]:
    is_wanted = _kind_test(request.kind)
    selection = FileSelection(snapshot, request, request.language)
    paths = None
    if selection.is_narrowed:
        paths = [one.path for one in snapshot.files() if selection.admits(one.path, one.language)]
    if request.name is None or request.kind in MINOR_KINDS:
        found = _outlines(snapshot, request, paths)
    else:
        found = _by_name(snapshot, request.name, None if paths is None else set(paths))
    wanted = (
        Batch([one for one in items if is_wanted(one) and selection.keeps(one.unit.path, one.line)], left)
        for items, left in found
    )

    def spans(one: Definition) -> list[Span]:
        if not one.number:
            return [existence_of(snapshot, one)]
        return [Span(snapshot, one.unit.path, one.symbol.start_line, one.symbol.end_line)]

    def result(page: Page[Definition]) -> Symbols:
        lines = cache(snapshot.lines)
        notices = (NO_FILE,) * (paths == [])
        shown = (page.disk.relocate(describe(one, lines(one.unit.path)), *spans(one)) for one in page.items)
        return Symbols(tuple(shown), notices=notices)

    return Answer(wanted, spans, result)


def _outlines(
    snapshot: Snapshot, request: FindSymbols, paths: list[str] | None
) -> Iterator[Batch[Definition]]:
    listed = sorted(snapshot.stored.by_path if paths is None else paths)
    if not request.path:
        # A list of everything is of what rules apply to. What they exclude is still found by name or path.
        listed = [path for path in listed if not snapshot.rulebook.is_excluded(snapshot.root, path)]

    def defined_in(path: str) -> Iterator[Definition]:
        return (one for one in outline(snapshot.graph.units([path])) if request.name in (None, one.name))

    return each(listed, defined_in, "file")


def _by_name(snapshot: Snapshot, typed: str, paths: set[str] | None) -> Iterator[Batch[Definition]]:
    definitions = snapshot.definitions
    yield from attempt(lambda: definitions.sources.names, lambda: f"the definitions of {snapshot.name}")
    if typed not in definitions.sources.names:
        attributes = partial(definitions.attributes, typed, paths)
        yield Batch((yield from attempt(attributes, lambda: f"the definitions named {typed}")))
    for name in definitions.names_like(typed):
        found = yield from attempt(
            partial(definitions.named_like, typed, name, paths),
            partial("the definitions named {}, and those with names less alike".format, printable(name)),
        )
        yield Batch(found)


def _kind_test(typed: str | None) -> Callable[[Definition], bool]:
    if typed is None:
        return lambda one: one.symbol.kind not in MINOR_KINDS
    kind = typed.lower()
    if kind not in KIND_NAMES:
        check_choice("kind", typed, tuple(KIND_NAMES))
    kinds = KIND_SYNONYMS.get(kind, {kind})
    return lambda one: (
        one.symbol.kind in kinds or (one.symbol.shape == kind and one.symbol.kind not in MINOR_KINDS)
    )
