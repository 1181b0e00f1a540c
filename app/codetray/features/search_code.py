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
from codetray.search.retrieval import Hit, Search


def answer(snapshots: Sequence[Snapshot], request: SearchCode) -> Answer[Hit, SearchResults]:
    search = Search(snapshots, request)

    def result(page: Page[Hit]) -> SearchResults:
        return SearchResults(
            tuple(map(page.disk.relocate, _results(page.items), map(_span, page.items))),
            index=replace(NO_INDEX, semantic=search.used_vectors),
            notices=tuple(search.notices),
        )

    return Answer(_distinct(search.hits()), lambda hit: [_span(hit)], result)


def _distinct(batches: Iterator[Batch[Hit]]) -> Iterator[Batch[Hit]]:
    """Drop repeated hits. Several checkouts of one repository hold mostly the same, which is shown once."""
    seen = set()
    for batch in batches:
        new = []
        for hit in batch.items:
            if (key := (hit.snapshot.record.repo_id, hit.file, hit.start_line, hit.end_line)) not in seen:
                seen.add(key)
                new.append(hit)
        yield Batch(new, batch.unexamined)


def _span(hit: Hit) -> Span:
    return Span(hit.snapshot, hit.file.path, hit.start_line, hit.end_line)


def _results(hits: Sequence[Hit]) -> tuple[SearchResult, ...]:
    lines = cache(Snapshot.lines)
    return tuple(
        SearchResult(
            repo=hit.snapshot.repo_name,
            file_path=printable(hit.file.path),
            start_line=hit.start_line,
            end_line=hit.end_line,
            symbol=hit.symbol,
            content="\n".join(lines(hit.snapshot, hit.file.path)[hit.start_line - 1 : hit.end_line]),
            score=round(hit.score, 4),
            language=hit.file.language,
            repo_path=str(hit.snapshot.root),
            branch=hit.snapshot.branch,
            signals=hit.signals,
        )
        for hit in hits
    )
