"""`find_usages`: who uses a definition, or what it uses."""

from functools import cache

from codetray.analysis.batches import in_order
from codetray.analysis.disk import DiskCheck, Span
from codetray.analysis.paging import Answer, Page
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.symbols import describe, existence_of, resolve_symbol, uri_of
from codetray.analysis.traversal import Step, Traversal
from codetray.contract.errors import invalid
from codetray.contract.symbols import FindUsages, SymbolInfo, Usage, Usages
from codetray.graph.units import Definition
from codetray.repos.names import printable

_MAX_LINE = 160
_TOO_MANY = "There were too many to follow them all. Lower depth, or give a kind."


def answer(snapshot: Snapshot, request: FindUsages) -> Answer[Step, Usages]:
    start = resolve_symbol(snapshot, request.symbol or "")
    traversal = Traversal(
        snapshot.graph, inwards=request.direction == "incoming", kind=request.kind, depth=request.depth or 1
    )

    def spans(step: Step) -> list[Span]:
        use = step.use
        line = Span(snapshot, use.source.unit.path, use.line, use.line)
        return [line, existence_of(snapshot, use.target)] if use.target else [line]

    def result(page: Page[Step]) -> Usages:
        lines = cache(snapshot.lines)
        shown = (
            page.disk.relocate(_usage(step, lines(step.use.source.unit.path)), spans(step)[0])
            for step in page.items
        )
        return Usages(
            symbol=_where_it_is_now(snapshot, start[0], page.disk),
            usages=tuple(shown),
            total_count=len(page.found()),
            notices=(_TOO_MANY,) * traversal.is_cut,
        )

    return Answer(in_order(traversal.steps(start), _certain_first), spans, result)


def _certain_first(step: Step) -> tuple[bool, int, str, int]:
    return not step.certain, step.depth, step.use.source.unit.path, step.use.line


def _where_it_is_now(snapshot: Snapshot, one: Definition, disk: DiskCheck) -> SymbolInfo:
    """Describe the definition that was asked about, which an edit that is not indexed yet may have moved."""
    span = existence_of(snapshot, one)
    found = describe(one, snapshot.lines(one.unit.path))
    if not disk.holds(span):
        message = f"{found.qualified_name} is no longer in {found.file_path}, which has changed on disk."
        raise invalid("symbol", " ".join([message, *snapshot.notices]))
    return disk.relocate(found, span)


def _usage(step: Step, lines: list[str]) -> Usage:
    use = step.use
    return Usage(
        file_path=printable(use.source.unit.path),
        line=use.line,
        kind=use.kind,
        source=uri_of(use.source),
        target=uri_of(use.target) if use.target else use.written,
        confidence="certain" if step.certain else "possible",
        depth=step.depth,
        text="".join(lines[use.line - 1 : use.line]).strip()[:_MAX_LINE],
    )
