"""`find_usages`: who uses a definition and where else its name stands, or what it uses."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from codetray.analysis.batches import Batch, in_order
from codetray.analysis.disk import DiskCheck, Span
from codetray.analysis.mentions import MentionedAt, MentionSearch
from codetray.analysis.paging import Answer, Page
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.symbols import describe, existence_of, uri_of
from codetray.analysis.targets import resolve_target
from codetray.analysis.traversal import Step, Traversal
from codetray.contract.errors import invalid
from codetray.contract.phrases import listed
from codetray.contract.symbols import FindUsages, Mention, SymbolInfo, Usage, Usages
from codetray.graph.files import Subtree
from codetray.graph.units import Definition
from codetray.graph.usages import UseTarget
from codetray.languages.registry import is_code
from codetray.repos.names import printable
from codetray.search.exact import TextMatcher
from codetray.search.hits import Hit
from codetray.search.skipped import SkippedSearch, skipped_texts

_MAX_LINE = 160
_MENTIONS_SHOWN = 8
_TOO_MANY = "There were too many to follow them all. Lower depth, or give a kind."
_NEVER_NAMED = (
    "No indexed file names it. That is no proof that it is dead: a framework, reflection, a skipped file "
    "or code outside the repository may still use it."
)


def answer(snapshot: Snapshot, request: FindUsages) -> Answer[Step | MentionedAt, Usages]:
    targets = resolve_target(snapshot, request.symbol or "")
    inwards, lists_mentions = request.direction == "incoming", request.kind == "mentions"
    kind, depth = (None, 1) if lists_mentions else (request.kind, request.depth or 1)
    traversal = Traversal(snapshot.graph, inwards=inwards, kind=kind, depth=depth)
    # The list that is not paged is only counted, apart from the first few mentions.
    steps: list[Step] = []
    mentions: list[MentionedAt] = []
    skipped: set[str] = set()
    is_done = False

    def batches() -> Iterator[Batch[Step | MentionedAt]]:
        nonlocal is_done
        for found in traversal.steps(targets):
            steps.extend(found.items)
            yield Batch(() if lists_mentions else found.items, found.unexamined)
        if inwards:
            search = MentionSearch(snapshot, targets, traversal.lines)
            for spelled in search.batches():
                mentions.extend(spelled.items)
                yield Batch(spelled.items if lists_mentions else (), spelled.unexamined)
            for hits in _in_skipped_code(snapshot, search.name):
                skipped.update(one.file.path for one in hits.items)
                yield Batch((), hits.unexamined)
        is_done = True

    def spans(item: Step | MentionedAt) -> list[Span]:
        if isinstance(item, MentionedAt):
            return [Span(snapshot, item.path, item.line, item.line)]
        use = item.use
        line = Span(snapshot, use.source.unit.path, use.line, use.line)
        return [line, existence_of(snapshot, use.target)] if use.target else [line]

    def result(page: Page[Step | MentionedAt]) -> Usages:
        lines, disk = cache(snapshot.lines), page.disk
        counted = disk.to_count(mentions, spans)
        shown: Sequence[Step | MentionedAt] = page.items
        if not lists_mentions:
            shown = [*shown, *(one for one in counted[:_MENTIONS_SHOWN] if disk.holds(*spans(one)))]
        is_never_named = is_done and inwards and not (traversal.lines or mentions or skipped)
        return Usages(
            symbol=_where_it_is_now(snapshot, targets[0], disk),
            usages=tuple(
                disk.relocate(_usage(one, lines), spans(one)[0]) for one in shown if isinstance(one, Step)
            ),
            total_count=len(disk.to_count(steps, spans)),
            mention_count=len(counted) if inwards else None,
            mentions=tuple(
                disk.relocate(_mention(one, lines), *spans(one))
                for one in shown
                if isinstance(one, MentionedAt)
            ),
            notices=(_TOO_MANY,) * traversal.is_cut + (_NEVER_NAMED,) * is_never_named + _unlisted(skipped),
        )

    return Answer(in_order(batches(), _certain_first), spans, result)


def _in_skipped_code(snapshot: Snapshot, name: str) -> Iterator[Batch[Hit]]:
    """Yield where a name stands in the source files that are too large or generated, and so not indexed."""
    if files := [one for one in skipped_texts(snapshot) if is_code(one.language)]:
        word = TextMatcher(rf"(^|\W){re.escape(name)}(\W|$)", is_regex=True)
        yield from SkippedSearch(snapshot, word).hits(files)


def _unlisted(paths: set[str]) -> tuple[str, ...]:
    """Return the notice for the skipped files that spell the name, if there are any."""
    if not paths:
        return ()
    names = listed([printable(path) for path in sorted(paths)])
    return (f"The name also stands in code that is not indexed: {names}. Use search_code with mode text.",)


def _certain_first(item: Step | MentionedAt) -> tuple[object, ...]:
    """Return the sort key of a use. Mentions are found in their order."""
    if isinstance(item, MentionedAt):
        return ()
    return not item.certain, item.depth, item.use.source.unit.path, item.use.line


def _where_it_is_now(snapshot: Snapshot, target: UseTarget, disk: DiskCheck) -> SymbolInfo:
    """Describe what was asked about, which an edit that is not indexed yet may have moved."""
    if not isinstance(target, Definition):
        name, whole = printable(target.name), printable(target.qualified_name)
        kind, path = ("folder", printable(target.path)) if isinstance(target, Subtree) else ("external", "")
        return SymbolInfo(whole, name, kind, path, 0, 0, "", whole)
    span = existence_of(snapshot, target)
    found = describe(target, snapshot.lines(target.unit.path))
    if not disk.holds(span):
        message = f"{found.qualified_name} is no longer in {found.file_path}, which has changed on disk."
        raise invalid("symbol", " ".join([message, *snapshot.notices]))
    return disk.relocate(found, span)


def _usage(step: Step, lines: Callable[[str], list[str]]) -> Usage:
    use = step.use
    return Usage(
        file_path=printable(use.source.unit.path),
        line=use.line,
        kind=use.kind,
        source=uri_of(use.source),
        target=uri_of(use.target) if use.target else use.written,
        confidence="certain" if step.certain else "possible",
        depth=step.depth,
        text="".join(lines(use.source.unit.path)[use.line - 1 : use.line]).strip()[:_MAX_LINE],
    )


def _mention(at: MentionedAt, lines: Callable[[str], list[str]]) -> Mention:
    """Return a mention with its line, or with the part of a long line that has the name."""
    line = lines(at.path)[at.line - 1]
    start = max(at.column - _MAX_LINE // 2, 0) if len(line.strip()) > _MAX_LINE else 0
    return Mention(printable(at.path), at.line, line[start:].strip()[:_MAX_LINE])
