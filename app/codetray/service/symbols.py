"""Finding definitions and their uses: scope, filters and paging."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice

from msgspec.structs import replace

from codetray.contract.base import Caller
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.rules import ROOT_FILE
from codetray.contract.symbols import (
    DEFAULT_LISTED,
    FindSymbols,
    FindUsages,
    SymbolInfo,
    Symbols,
    Usage,
    Usages,
)
from codetray.graph.facts import MINOR_KINDS, SHAPES
from codetray.graph.finding import outline, signature
from codetray.graph.monikers import as_uri
from codetray.graph.traversal import Step, Traversal
from codetray.graph.units import Definition
from codetray.repos.names import printable
from codetray.rules.files.loading import load
from codetray.search.cursor import Cursors, Position
from codetray.search.filters import file_filter
from codetray.search.paths import role_of
from codetray.service.graphs import Graphs, Opened
from codetray.service.scope import named_project

_MAX_CHOICES = 30
_MAX_LINE = 160
# Each language has its own word for these.
_SAME_KINDS = {
    "function": {"function", "async_function", "fn", "func"},
    "constant": {"constant", "const", "static", "enum_constant", "path"},
    "variable": {"var", "const", "constant", "static", "path", "field", "property"},
}
_KINDS = sorted(
    {*SHAPES, *SHAPES.values(), *MINOR_KINDS, *_SAME_KINDS, "value", "event", "prototype", "section"}.union(
        *_SAME_KINDS.values()
    )
)

Lines = Callable[[str], list[str]]


@dataclass
class SymbolHandlers:
    graphs: Graphs
    cursors: Cursors

    def symbols(self, request: FindSymbols, caller: Caller) -> Symbols:
        request = replace(request, project_id=named_project(request.project_id, caller))
        position = self.cursors.read(request, limit=DEFAULT_LISTED)
        request, end = position.request, position.offset + (position.request.limit or 0)
        is_wanted = _kind_test(request.kind)
        with self.graphs.open(request, caller) as opened:
            position.require(opened.basis)
            notices = list(opened.known.notices)
            paths = _paths(opened, request)
            if paths is not None and not paths:
                notices.append("No indexed file matches. A path starts at the repository's root.")
            found = list(
                islice(filter(is_wanted, _candidates(opened, request, paths)), position.offset, end + 1)
            )
            lines = _lines(opened)
            page = tuple(_symbol(one, lines) for one in found[: request.limit])
            following = (
                self.cursors.write(Position(request, end, opened.basis)) if len(found) > len(page) else None
            )
            return Symbols(page, following, opened.known.index, tuple(notices))

    def usages(self, request: FindUsages, caller: Caller) -> Usages:
        request = replace(request, project_id=named_project(request.project_id, caller))
        position = self.cursors.read(request, limit=DEFAULT_LISTED, direction="incoming", depth=1)
        request, end = position.request, position.offset + (position.request.limit or 0)
        with self.graphs.open(request, caller) as opened:
            position.require(opened.basis)
            start = _meant(opened, request.symbol or "")
            reach = Traversal(
                opened.graph, start, request.direction == "incoming", request.kind, request.depth or 1
            )
            notices = list(opened.known.notices)
            if reach.cut:
                notices.append("There were too many to follow them all. Lower depth, or give a kind.")
            lines = _lines(opened)
            page = tuple(_usage(step, lines) for step in reach.steps[position.offset : end])
            following = (
                self.cursors.write(Position(request, end, opened.basis)) if end < len(reach.steps) else None
            )
            return Usages(
                _symbol(start[0], lines),
                page,
                len(reach.steps),
                following,
                opened.known.index,
                tuple(notices),
            )


def _paths(opened: Opened, request: FindSymbols) -> set[str] | None:
    passes = file_filter(opened.known.place.root, request.path, request.language)
    return passes and {path for path, file in opened.finder.sources.files.items() if passes(file)}


def _candidates(opened: Opened, request: FindSymbols, paths: set[str] | None) -> Iterator[Definition]:
    if request.name is None or request.kind in MINOR_KINDS:
        listed = sorted(paths) if paths is not None and request.path else _not_excluded(opened, paths)
        every = outline(opened.graph.units(listed))
        return (one for one in every if request.name in (None, one.name))
    return chain.from_iterable(
        sorted(alike, key=_standing) for alike in opened.finder.like(request.name, paths)
    )


def _not_excluded(opened: Opened, paths: set[str] | None) -> list[str]:
    """A list of everything is of what rules apply to. What they exclude is still found by name or path."""
    sources, root = opened.finder.sources, opened.known.place.root
    book = load({ROOT_FILE: sources.text(ROOT_FILE) or ""})
    return sorted(
        path for path in (sources.files if paths is None else paths) if not book.is_excluded(root, path)
    )


def _standing(one: Definition) -> tuple[int, bool, bool]:
    """Among namesakes: the implementation before its tests, and what is declared before what is assigned."""
    return role_of(one.unit.path, one.unit.language), one.number == 0, one.symbol.shape == "value"


def _kind_test(typed: str | None) -> Callable[[Definition], bool]:
    if typed is None:
        return lambda one: one.symbol.kind not in MINOR_KINDS
    kind = typed.lower()
    if kind not in _KINDS:
        error = invalid("kind", f"Invalid kind value: {typed}")
        error.details["choices"] = _KINDS
        raise error
    kinds = _SAME_KINDS.get(kind, {kind})
    return lambda one: (
        one.symbol.kind in kinds or (one.symbol.shape == kind and one.symbol.kind not in MINOR_KINDS)
    )


def _meant(opened: Opened, typed: str) -> list[Definition]:
    """One thing, though a language without overloads may define it more than once."""
    found = sorted(opened.finder.exactly(typed), key=_standing)
    if not found:
        close = [one.qualified_name for alike in islice(opened.finder.like(typed, None), 8) for one in alike]
        hint = f" Did you mean {' or '.join(list(dict.fromkeys(close))[:3])}?" if close else ""
        message = f"No definition is named {typed} in {opened.known.name}.{hint}"
        raise invalid("symbol", " ".join([message, *opened.known.notices]))
    things = {
        one.moniker if one.unit.resolver.has_overloads else (one.moniker[:-1], one.name): one
        for one in reversed(found)
    }
    if len(things) > 1:
        choices = [printable(as_uri(one.moniker)) for one in reversed(things.values())][:_MAX_CHOICES]
        message = f"{len(things)} definitions are named {typed}. Give a dotted name, or a moniker."
        raise CodetrayError(Code.AMBIGUOUS, message, choices=choices)
    return found


def _lines(opened: Opened) -> Lines:
    return cache(lambda path: (opened.finder.sources.text(path) or "").removesuffix("\n").split("\n"))


def _symbol(one: Definition, lines: Lines) -> SymbolInfo:
    symbol, path = one.symbol, one.unit.path
    span = (symbol.start_line, symbol.end_line) if one.number else (1, len(lines(path)))
    return SymbolInfo(
        printable(as_uri(one.moniker)),
        printable(one.name),
        symbol.kind,
        printable(path),
        *span,
        signature(one, lines(path)),
        printable(one.qualified_name),
    )


def _usage(step: Step, lines: Lines) -> Usage:
    use, path = step.use, step.use.source.unit.path
    return Usage(
        file_path=printable(path),
        line=use.line,
        kind=use.kind,
        source=printable(as_uri(use.source.moniker)),
        target=printable(as_uri(use.target.moniker)) if use.target else use.written,
        confidence="certain" if step.certain else "possible",
        depth=step.depth,
        text="".join(lines(path)[use.line - 1 : use.line]).strip()[:_MAX_LINE],
    )
