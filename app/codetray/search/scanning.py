"""An exact search, which reads the files that the filters and the index of n-grams leave."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Generic

from codetray.analysis.arrays import Indices
from codetray.analysis.batches import Batch, ItemT, attempt, rest_of
from codetray.analysis.segments.grams import Sieve, sieve_for
from codetray.analysis.snapshot import Snapshot
from codetray.contract.phrases import count
from codetray.search.filters import SearchFilter
from codetray.search.matchers import ExactMatcher, FilesLeft, MatchedFile, ScannedFile
from codetray.search.notices import SearchNotices
from codetray.search.skipped import SkippedSearch
from codetray.system.lazy import lazy_property


class ExactSearch(Generic[ItemT]):
    """One pass of a matcher over some snapshots. `shape` turns each file's matches into items."""

    def __init__(
        self,
        matcher: ExactMatcher,
        filters: SearchFilter,
        notices: SearchNotices,
        shape: Callable[[MatchedFile], list[ItemT]],
    ) -> None:
        self._matcher = matcher
        self._filters = filters
        self._notices = notices
        self._shape = shape

    def items(self, snapshots: Sequence[Snapshot]) -> Iterator[Batch[ItemT]]:
        for number, snapshot in enumerate(snapshots, 1):
            yield from self._in_indexed(snapshot, len(snapshots) - number)
        # These come last, so that a lock file never pushes the code off the first page.
        for snapshot in snapshots:
            if files := self._filters.skipped_files(snapshot):
                search = SkippedSearch(snapshot, self._matcher)
                yield from search.items(files, self._items_of_skipped)
                self._notices.unsearched(snapshot.name, search.unsearched)

    @lazy_property
    def _sieve(self) -> Sieve:
        return sieve_for(self._matcher.requirement())

    def _in_indexed(self, snapshot: Snapshot, repositories_left: int) -> Iterator[Batch[ItemT]]:
        every = partial(_files_left, snapshot, repositories_left, len(snapshot.stored.files), 0)
        index, sieve = yield from attempt(lambda: (snapshot.text_index, self._sieve), every)
        numbers = self._filters.admitted_among(snapshot, index.passing(sieve))
        left = partial(_files_left, snapshot, repositories_left, len(numbers))
        for run in index.matching(numbers, self._matcher.finder):
            likely = yield from attempt(run.likely, partial(left, run.places.start))
            if len(likely):
                yield from self._in_files(snapshot, numbers[likely], partial(_left_from, left, likely))

    def _in_files(self, snapshot: Snapshot, numbers: Indices, left: FilesLeft) -> Iterator[Batch[ItemT]]:
        files = [snapshot.stored.files[number] for number in numbers.tolist()]
        texts = zip(files, snapshot.stored.texts(files), strict=True)
        for scanned, unexamined in self._matcher.scan(texts, left):
            for one in scanned:
                step = partial(self._items_of, snapshot, one)
                yield Batch((yield from attempt(step, partial(left, one.number))))
            if unexamined:
                yield Batch([], unexamined)

    def _items_of(self, snapshot: Snapshot, scanned: ScannedFile) -> list[ItemT]:
        if scanned.failure:
            self._notices.unsearched(snapshot.name, {scanned.file.path: scanned.failure})
        kept = [match for match in scanned.matches if self._filters.keeps(snapshot, scanned.file, match[0])]
        return self._shape(MatchedFile(snapshot, scanned.file, scanned.text, kept)) if kept else []

    def _items_of_skipped(self, matched: MatchedFile) -> list[ItemT]:
        return self._shape(matched) if self._filters.keeps_skipped(matched) else []


def _files_left(snapshot: Snapshot, repositories: int, total: int, done: int) -> str:
    others = f", and {count(repositories, 'more repository', 'more repositories')}" if repositories else ""
    return f"{rest_of(total, done, 'file')} of {snapshot.name}{others}"


def _left_from(left: FilesLeft, places: Indices, done: int) -> str:
    return left(int(places[done]))
