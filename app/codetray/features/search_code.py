"""`search_code`: the best chunks for a query, or each place with an exact string or pattern."""

from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from codetray.analysis.batches import Batch
from codetray.analysis.disk import Span
from codetray.analysis.paging import Answer, Page
from codetray.analysis.snapshot import Snapshot
from codetray.contract.questions import NO_INDEX
from codetray.contract.search import SearchCode, SearchResult, SearchResults
from codetray.repos.names import printable
from codetray.search.excerpts import Excerpt, excerpt
from codetray.search.hits import Hit
from codetray.search.notices import LINES_CUT
from codetray.search.retrieval import Search


def answer(snapshots: Sequence[Snapshot], request: SearchCode) -> Answer[Hit, SearchResults]:
    search = Search(snapshots, request)

    def result(page: Page[Hit]) -> SearchResults:
        excerpts = _excerpts(search, page.items)
        results = map(_result, page.items, excerpts)
        return SearchResults(
            tuple(map(page.disk.relocate, results, map(_span, page.items))),
            index=replace(NO_INDEX, semantic=search.used_vectors),
            notices=(*search.notices.sentences(), *[LINES_CUT] * any(one.is_cut for one in excerpts)),
        )

    return Answer(_distinct(search.hits()), lambda hit: [_span(hit)], result)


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


def _result(hit: Hit, shown: Excerpt) -> SearchResult:
    return SearchResult(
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
