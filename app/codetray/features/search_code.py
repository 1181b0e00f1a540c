"""`search_code`: the best chunks for a query, or each place with an exact string or pattern."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from codetray.analysis.batches import Batch, in_order
from codetray.analysis.disk import DiskCheck, Span
from codetray.analysis.paging import Answer, Page
from codetray.analysis.snapshot import Snapshot
from codetray.contract.questions import NO_INDEX
from codetray.contract.search import SearchCode, SearchResult, SearchResults, WholeDefinition
from codetray.repos.names import printable
from codetray.search.excerpts import Excerpt, excerpt
from codetray.search.hits import Hit
from codetray.search.lean import LeanItem, LeanOutput
from codetray.search.notices import LINES_CUT
from codetray.search.retrieval import Search
from codetray.search.wholes import whole_definitions


def answer(snapshots: Sequence[Snapshot], request: SearchCode) -> Answer[Any, SearchResults]:
    search = Search(snapshots, request)
    if request.is_lean:
        return _lean(search, LeanOutput(request, search.column, names_repositories=len(snapshots) > 1))
    return _full(search)


def _full(search: Search) -> Answer[Hit, SearchResults]:
    def result(page: Page[Hit]) -> SearchResults:
        excerpts = _excerpts(search, page.items)
        shown = zip(page.items, excerpts, whole_definitions(page.items), strict=True)
        return SearchResults(
            tuple(_result(hit, text, whole, page.disk) for hit, text, whole in shown),
            index=replace(NO_INDEX, semantic=search.used_vectors),
            notices=(*search.notices.sentences(), *[LINES_CUT] * any(one.is_cut for one in excerpts)),
            weak=bool(search.notices.weakness) or UNSET,
        )

    return Answer(_distinct(search.hits()), lambda hit: [_span(hit)], result)


def _lean(search: Search, output: LeanOutput) -> Answer[LeanItem, SearchResults]:
    def result(page: Page[LeanItem]) -> SearchResults:
        matches, is_cut = output.page(page.items, page.disk)
        return SearchResults(
            matches=matches,
            total_count=sum(item.count for item in page.found()),
            total_files=len({item.file for item in page.found()}),
            notices=(*search.notices.sentences(), *[LINES_CUT] * is_cut),
        )

    # The items come in order already, but the totals need all of them before the first page.
    batches = in_order(search.matches(output.items), key=lambda _: 0)
    return Answer(batches, lambda item: [output.span(item)], result)


def _distinct(batches: Iterator[Batch[Hit]]) -> Iterator[Batch[Hit]]:
    """Drop repeated hits. Several checkouts of one repository hold mostly the same, which is shown once."""
    seen = set()
    for batch in batches:
        new = []
        for hit in batch.items:
            key = hit.snapshot.record.repo_id, hit.file, hit.start_line, hit.end_line, hit.excerpt
            if key not in seen:
                seen.add(key)
                new.append(hit)
        yield Batch(new, batch.unexamined)


def _span(hit: Hit) -> Span:
    return Span(hit.snapshot, hit.file.path, hit.start_line, hit.end_line, version=hit.version)


def _excerpts(search: Search, hits: Sequence[Hit]) -> list[Excerpt]:
    lines = cache(Snapshot.lines)
    return [
        hit.excerpt
        or excerpt(lines(hit.snapshot, hit.file.path)[hit.start_line - 1 : hit.end_line], search.column)
        for hit in hits
    ]


def _result(hit: Hit, shown: Excerpt, whole: tuple[int, int] | None, disk: DiskCheck) -> SearchResult:
    indexed = SearchResult(
        repo=hit.snapshot.repo_name,
        file_path=printable(hit.file.path),
        start_line=hit.start_line,
        end_line=hit.end_line,
        symbol=hit.symbol,
        content=shown.text,
        score=round(hit.score, 4),
        language=hit.file.language,
        repo_path=str(hit.snapshot.root),
        branch=hit.snapshot.branch,
        signals=hit.signals,
    )
    result = disk.relocate(indexed, _span(hit))
    moved = result.start_line - hit.start_line
    return replace(
        result,
        match_lines=tuple(line + moved for line in hit.match_lines) or UNSET,
        part_of=WholeDefinition(max(whole[0] + moved, 1), whole[1] + moved) if whole else UNSET,
    )
