"""Finding the hits of one search, in each of its modes."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import cache, partial

from codetray.analysis.arrays import Mask
from codetray.analysis.batches import Batch, ItemT, attempt, in_order, rest_of
from codetray.analysis.groups import SnapshotGroup, in_groups
from codetray.analysis.roles import Role
from codetray.analysis.snapshot import Snapshot
from codetray.contract.budget import seconds_left
from codetray.contract.errors import BlockedError
from codetray.contract.phrases import count
from codetray.contract.search import EXACT_MODES, SearchCode
from codetray.embedding.model import ModelError
from codetray.search.exact import TextMatcher
from codetray.search.filters import SearchFilter
from codetray.search.hits import Hit
from codetray.search.matchers import ExactMatcher, MatchedFile
from codetray.search.notices import SearchNotices
from codetray.search.passages import passages
from codetray.search.patterns.matcher import PatternMatcher
from codetray.search.query import ParsedQuery
from codetray.search.ranking import Ranking
from codetray.search.scanning import ExactSearch
from codetray.search.union import Retrieved, UnionIndex
from codetray.search.vectors import VectorRetriever, VectorTimeoutError
from codetray.storage.chroma.stores import ChromaError
from codetray.storage.vectors import Vectors
from codetray.system.lazy import lazy_property

# A search waits for the model and ChromaDB to start, so that the first is as good as the second. It stops
# waiting while there is still this long to answer by keyword.
_KEYWORD_SECONDS = 0.5
# To check a hit's scope can mean reading its file, and most searches need only the first page of hits.
_HITS_PER_READ = 24
# With vectors for fewer of its chunks than this, the nearest of them would only be the first to be embedded.
# The source gets its vectors first, and that share of it is enough unless it is a mere sliver of the whole.
_LEAST_EMBEDDED_SHARE = 0.5
_SLIVER = 0.05


class Search:
    """One search of some snapshots. `used_vectors` and `notices` are settled as `hits()` is read."""

    def __init__(self, snapshots: Sequence[Snapshot], request: SearchCode) -> None:
        self.used_vectors = False
        self.notices = SearchNotices()
        self._snapshots = snapshots
        self._request = request
        self._matcher = self._exact_matcher()
        self._filter = SearchFilter(snapshots, request)
        self._query_vectors: dict[str, Callable[[], Vectors]] = {}
        self._vectors_are_late: str | None = None
        self._scored: Ranking | None = None

    def hits(self) -> Iterator[Batch[Hit]]:
        if self._matcher is None:
            return self._best_first()
        return self.matches(partial(passages, find_column=self.column, context=self._request.context))

    def matches(self, shape: Callable[[MatchedFile], list[ItemT]]) -> Iterator[Batch[ItemT]]:
        """Yield what `shape` makes of each file that an exact search finds."""
        assert self._matcher is not None
        yield from ExactSearch(self._matcher, self._filter, self.notices, shape).items(self._snapshots)
        self._filter.explain_if_empty(self.notices)

    def column(self, line: str, following: str) -> int:
        """Return where the match is in one line of a hit."""
        return self._query.column(line) if self._matcher is None else self._matcher.column(line, following)

    @lazy_property
    def _query(self) -> ParsedQuery:
        """The query as a ranked search reads it, which an exact search never needs."""
        return ParsedQuery(self._request.query or "")

    def _exact_matcher(self) -> ExactMatcher | None:
        """Return what an exact search looks for, or None if the search is ranked."""
        request, typed = self._request, self._request.query or ""
        if request.mode == "pattern" and self._snapshots:
            workers = self._snapshots[0].resources.pattern_workers
            return PatternMatcher(workers, typed, request.language or "", self.notices)
        if request.mode in EXACT_MODES:
            return TextMatcher(typed, is_regex=request.mode == "regex", like_grep=request.is_lean)
        # A query of punctuation alone, such as `=>`, has nothing to rank by.
        return None if self._query.words else TextMatcher(self._query.text, is_regex=False)

    def _best_first(self) -> Iterator[Batch[Hit]]:
        for members, unexamined in in_order(self._retrieved(), lambda _: 0):
            ranked = self._ranking(members).best_first(bool(self._request.explain)) if members else []
            self._scored = None  # It has a score for every chunk, and a paused search is kept for long.
            if unexamined:  # These stay together, or their first page would pass for the best of all.
                yield Batch((yield from self._in_scope(ranked)), unexamined)
            else:
                for start in range(0, len(ranked), _HITS_PER_READ):
                    yield Batch((yield from self._in_scope(ranked[start : start + _HITS_PER_READ])))
        self._filter.explain_if_empty(self.notices)

    def _retrieved(self) -> Iterator[Batch[Retrieved]]:
        done = 0
        for group in in_groups(self._snapshots):
            left = partial(rest_of, len(self._snapshots), done, "repository", "repositories")
            yield Batch((yield from attempt(partial(self._retrieve, group), left)))
            done += len(group.snapshots)

    def _retrieve(self, group: SnapshotGroup) -> list[Retrieved]:
        """Load all that a group cannot be ranked without. If time runs out, it is done again."""
        allowed = self._filter.mask_of_group(group)
        if not allowed.any():
            return []
        member = Retrieved(group, allowed, self._query)

        def meanwhile() -> None:
            # Scores are shares of the best of all, so words can be scored only once all the groups are in.
            if len(group.snapshots) == len(self._snapshots) and self._request.mode != "semantic":
                self._ranking([member])

        if self._request.uses_vectors:
            member.vectors = self._vectors(group, allowed, meanwhile)
        return [member]

    def _ranking(self, members: Sequence[Retrieved]) -> Ranking:
        """Return the ranking of some groups, in which the words have been scored."""
        if self._scored is None or self._scored.union.members != members:
            by_words = self._request.mode != "semantic" or not all(one.vectors for one in members)
            self._scored = Ranking(UnionIndex(members), self._query, self.notices, by_words=by_words)
        return self._scored

    def _in_scope(self, hits: Sequence[Hit]) -> Generator[Batch[Hit], None, Sequence[Hit]]:
        """Return the hits, for `yield from`, without those that their text puts out of scope."""

        def kept() -> Sequence[Hit]:
            # A chunk may open with the attribute above a test, so its last line tells its scope.
            return [hit for hit in hits if self._filter.keeps(hit.snapshot, hit.file, hit.end_line)]

        if not (hits and self._filter.has_scope):
            return hits
        return (yield from attempt(kept, lambda: "which of the other results are in the scope"))

    def _vectors(
        self, group: SnapshotGroup, allowed: Mask, meanwhile: Callable[[], object]
    ) -> VectorRetriever | None:
        """Find the nearest vectors, or else say in a notice why that cannot be done and return None."""
        is_shared = group.first.resources.chroma.is_shared
        try:
            retriever, embedded = self._retriever(group, allowed)
            meanwhile()
            retriever.wait()
        except (_NoVectorsError, BlockedError, ModelError) as error:
            reason = str(error)
        except VectorTimeoutError as error:
            reason = self._vectors_are_late = str(error)
        except ChromaError as error:
            reason = str(error) if is_shared else f"its ChromaDB store cannot be used now ({error})"
        except TimeoutError as error:
            on_server = str(error) or "the Chroma server does not answer"
            late = "the vector store did not answer in time"
            reason = self._vectors_are_late = on_server if is_shared else late
        else:
            self.used_vectors = True
            if (allowed & ~embedded).any():
                self._note_partly_embedded(group, allowed, embedded)
            return retriever
        for snapshot in group.snapshots:
            self.notices.keyword_only(snapshot.repo_name, reason)
        return None

    def _note_partly_embedded(self, group: SnapshotGroup, allowed: Mask, embedded: Mask) -> None:
        for snapshot, own in zip(group.snapshots, group.index.slices(), strict=True):
            chunks = group.index.chunk_counts[own] * allowed[own]
            if (done := chunks.sum(where=embedded[own])) < chunks.sum():
                self.notices.partly_embedded(snapshot.repo_name, int(done), int(chunks.sum()))

    def _retriever(self, group: SnapshotGroup, allowed: Mask) -> tuple[VectorRetriever, Mask]:
        """Start the search by meaning. Also return which files have their vectors."""
        resources = group.first.resources
        source = resources.models.serving(group.first.record.model_choice)
        if source.id:
            _require_vectors(group, source.id, allowed)
        if self._vectors_are_late:  # To wait again for each repository would leave most of them unsearched.
            raise _NoVectorsError(self._vectors_are_late)
        if not group.is_crowd:
            resources.chroma.warm_up()
        if (model := source.get_if_ready(seconds_left() - _KEYWORD_SECONDS)) is None:
            raise _NoVectorsError("the embedding model is not available")
        embedded = _require_vectors(group, model.id, allowed)
        # The query is embedded once for all the repositories that are in this model.
        vector = self._query_vectors.setdefault(
            model.id, cache(partial(model.embed_query, self._query.for_model))
        )
        timeout = seconds_left() - _KEYWORD_SECONDS
        return VectorRetriever(group, model.id, allowed, vector, timeout), embedded


class _NoVectorsError(Exception):
    """A snapshot cannot be searched by meaning now, for the reason that is its message."""


def _require_vectors(group: SnapshotGroup, model: str, allowed: Mask) -> Mask:
    """Return which files have their vectors, or raise if too few of the allowed ones do."""
    embedded, chunks = group.vector_keys(model).is_embedded, group.index.chunk_counts
    if not embedded.any():
        raise _NoVectorsError("it has no vectors yet")
    done, total = chunks.sum(where=allowed & embedded), chunks.sum(where=allowed)
    if _SLIVER <= (share := done / total) < _LEAST_EMBEDDED_SHARE:
        source = allowed & (group.index.roles == Role.CODE)
        share = chunks.sum(where=source & embedded) / max(chunks.sum(where=source), 1)
    if share < _LEAST_EMBEDDED_SHARE:
        raise _NoVectorsError(f"it has vectors for only {done:,} of {count(int(total), 'chunk')}")
    return embedded
