"""Finding the hits of one search, in each of its modes."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import cache, partial

from codetray.analysis.arrays import Mask
from codetray.analysis.batches import Batch, ItemT, attempt, each, in_order
from codetray.analysis.bm25 import Occurrences
from codetray.analysis.roles import Role
from codetray.analysis.search_index import NO_VECTOR
from codetray.analysis.snapshot import Snapshot
from codetray.contract.budget import seconds_left
from codetray.contract.errors import BlockedError
from codetray.contract.phrases import count
from codetray.contract.search import EXACT_MODES, SearchCode
from codetray.embedding.model import ModelError
from codetray.parsing.terms import Field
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
        retrieved = each(self._snapshots, self._retrieve, "repository", "repositories")
        for members, unexamined in in_order(retrieved, lambda _: 0):
            ranked = self._rank(UnionIndex(members)) if members else []
            if unexamined:  # These stay together, or their first page would pass for the best of all.
                yield Batch((yield from self._in_scope(ranked)), unexamined)
            else:
                for start in range(0, len(ranked), _HITS_PER_READ):
                    yield Batch((yield from self._in_scope(ranked[start : start + _HITS_PER_READ])))
        self._filter.explain_if_empty(self.notices)

    def _retrieve(self, snapshot: Snapshot) -> list[Retrieved]:
        """Load all that one snapshot cannot be ranked without. If time runs out, it is done again."""
        index, query = snapshot.search_index, self._query
        allowed = self._filter.mask(snapshot, index.files)
        if not allowed.any():
            return []

        @cache
        def look_up() -> dict[Field, tuple[Occurrences, Occurrences]]:
            fields = Field.TEXT, Field.NAMES
            return {one: index.keywords.look_up(one, list(query.words), query.unsplit) for one in fields}

        vectors = self._vectors(snapshot, allowed, look_up) if self._request.uses_vectors else None
        return [Retrieved(snapshot, index, allowed, look_up(), vectors)]

    def _rank(self, union: UnionIndex) -> list[Hit]:
        by_words = self._request.mode != "semantic" or not all(one.vectors for one in union.members)
        ranking = Ranking(union, self._query, self.notices, by_words=by_words)
        return ranking.best_first(bool(self._request.explain))

    def _in_scope(self, hits: Sequence[Hit]) -> Generator[Batch[Hit], None, Sequence[Hit]]:
        """Return the hits, for `yield from`, without those that their text puts out of scope."""

        def kept() -> Sequence[Hit]:
            # A chunk may open with the attribute above a test, so its last line tells its scope.
            return [hit for hit in hits if self._filter.keeps(hit.snapshot, hit.file, hit.end_line)]

        if not (hits and self._filter.has_scope):
            return hits
        return (yield from attempt(kept, lambda: "which of the other results are in the scope"))

    def _vectors(
        self, snapshot: Snapshot, allowed: Mask, meanwhile: Callable[[], object]
    ) -> VectorRetriever | None:
        """Find the nearest vectors, or else say in a notice why that cannot be done and return None."""
        try:
            retriever, embedded = self._retriever(snapshot, allowed)
            meanwhile()
            retriever.wait()
        except (_NoVectorsError, BlockedError, ModelError) as error:
            reason = str(error)
        except VectorTimeoutError as error:
            reason = self._vectors_are_late = str(error)
        except ChromaError as error:
            is_shared = snapshot.resources.chroma.is_shared
            reason = str(error) if is_shared else f"its ChromaDB store cannot be used now ({error})"
        except TimeoutError as error:
            is_shared = snapshot.resources.chroma.is_shared
            on_server = str(error) or "the Chroma server does not answer"
            late = "the vector store did not answer in time"
            reason = self._vectors_are_late = on_server if is_shared else late
        else:
            self.used_vectors = True
            if not embedded.all():
                self.notices.partly_embedded(snapshot.repo_name, int(embedded.sum()), len(embedded))
            return retriever
        self.notices.keyword_only(snapshot.repo_name, reason)
        return None

    def _retriever(self, snapshot: Snapshot, allowed: Mask) -> tuple[VectorRetriever, Mask]:
        """Start the search by meaning. Also return which of the allowed chunks have a vector."""
        source = snapshot.resources.models.serving(snapshot.record.model_choice)
        if source.id:
            _require_vectors(snapshot, source.id, allowed)
        if self._vectors_are_late:  # To wait again for each repository would leave most of them unsearched.
            raise _NoVectorsError(self._vectors_are_late)
        snapshot.resources.chroma.warm_up()
        if (model := source.get_if_ready(seconds_left() - _KEYWORD_SECONDS)) is None:
            raise _NoVectorsError("the embedding model is not available")
        embedded = _require_vectors(snapshot, model.id, allowed)
        # The query is embedded once for all the repositories that are in this model.
        vector = self._query_vectors.setdefault(
            model.id, cache(partial(model.embed_query, self._query.for_model))
        )
        timeout = seconds_left() - _KEYWORD_SECONDS
        return VectorRetriever(snapshot, model.id, allowed, vector, timeout), embedded


class _NoVectorsError(Exception):
    """A snapshot cannot be searched by meaning now, for the reason that is its message."""


def _require_vectors(snapshot: Snapshot, model: str, allowed: Mask) -> Mask:
    """Return which chunks of the allowed files have a vector, or raise if too few do."""
    keys = snapshot.vector_keys(model).chunks
    index = snapshot.search_index
    chunks = allowed[index.file_of_chunk]
    embedded: Mask = keys[chunks] != NO_VECTOR
    if not keys.any():
        raise _NoVectorsError("it has no vectors yet")
    if _SLIVER <= (share := embedded.mean()) < _LEAST_EMBEDDED_SHARE:
        of_source = embedded[index.roles[index.file_of_chunk[chunks]] == Role.CODE]
        share = of_source.sum() / max(len(of_source), 1)
    if share < _LEAST_EMBEDDED_SHARE:
        raise _NoVectorsError(
            f"it has vectors for only {embedded.sum():,} of {count(len(embedded), 'chunk')}"
        )
    return embedded
