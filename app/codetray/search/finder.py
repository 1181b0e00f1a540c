"""Finding the hits of one search, in each of its modes."""

import heapq
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat

import numpy as np

from codetray.contract.errors import BlockedError, Code, CodetrayError, invalid
from codetray.contract.search import SearchCode
from codetray.embedding.model import ModelError
from codetray.embedding.models import Models
from codetray.languages.registry import language_names, languages_named
from codetray.search.exact import Finder, matching_spans, regex_finder, text_finder
from codetray.search.filters import file_filter
from codetray.search.hits import Hit, SearchTarget
from codetray.search.query import ParsedQuery
from codetray.search.ranking import Ranked, Ranking
from codetray.search.vectors import Mask, VectorRetriever
from codetray.search.view import View, Views
from codetray.storage import snapshots
from codetray.storage.chroma.client import Chroma
from codetray.storage.chroma.stores import ChromaError, VectorStore
from codetray.storage.database import Connection
from codetray.storage.snapshots import IndexedFile, SnapshotRecord
from codetray.storage.vectors import Vectors

# Enough for the model and ChromaDB to start, so that the first search is as good as the second.
_VECTOR_PATIENCE = 10.0
_SCAN_SECONDS = 20.0


class Search:
    """`semantic` and `notices` are settled as `hits()` is read."""

    def __init__(
        self, db: Connection, request: SearchCode, views: Views, chroma: Chroma, models: Models
    ) -> None:
        self.semantic = False
        self.notices: dict[str, None] = {}
        self._db = db
        self._request = request
        self._views = views
        self._chroma = chroma
        self._models = models
        self._vectors: dict[str, Callable[[], Vectors]] = {}
        self._question = ParsedQuery.of(request.query or "")
        self._started = time.monotonic()
        self._files_seen = self._files_allowed = 0

    def hits(self, scope: Sequence[tuple[SearchTarget, SnapshotRecord]]) -> Iterator[Hit]:
        query = self._request.query or ""
        if self._request.mode == "regex":
            yield from self._exact(scope, regex_finder(query))
        elif self._request.mode == "text":
            yield from self._exact(scope, text_finder(query))
        elif not self._question.words:  # Only punctuation, such as `=>`: there is nothing to rank by.
            yield from self._exact(scope, text_finder(query.strip()))
        else:
            rankings = [zip(repeat(target), self._rank(target, snapshot)) for target, snapshot in scope]
            for target, one in heapq.merge(*rankings, key=lambda pair: -pair[1].score):
                yield Hit(one.score, target, one.file, one.position, one.signals)
        if self._files_seen and not self._files_allowed:
            self._explain_empty_filter()

    def _exact(self, scope: Sequence[tuple[SearchTarget, SnapshotRecord]], find: Finder) -> Iterator[Hit]:
        for target, snapshot in scope:
            files = snapshots.indexed_files(self._db, snapshot.id)
            for number in np.flatnonzero(self._allowed(target, files)):
                self._check_time()
                for span in matching_spans(self._db, files[number].content_id, find, self._check_time):
                    yield Hit(1.0, target, files[number], span)

    def _rank(self, target: SearchTarget, snapshot: SnapshotRecord) -> Iterable[Ranked]:
        view = self._views.get(self._db, snapshot)
        allowed = self._allowed(target, view.files)
        if not allowed.any():
            return []

        def rank(meaning: VectorRetriever | None) -> Iterator[Ranked]:
            by_words = meaning is None or self._request.mode == "hybrid"
            ranking = Ranking(self._db, view, self._question, meaning, by_words=by_words)
            return ranking.best_first(allowed, bool(self._request.explain))

        if self._request.mode != "keyword" and (meaning := self._meaning(target, snapshot, view, allowed)):
            try:
                ranked = rank(meaning)
                self.semantic = True
                return ranked
            except (BlockedError, ModelError) as error:
                self._by_keyword(target, str(error))
            except (ChromaError, TimeoutError) as error:
                on_server = str(error) or "the Chroma server does not answer"
                embedded = "its ChromaDB store is starting or being rebuilt"
                self._by_keyword(target, on_server if self._chroma.is_shared else embedded)
        return rank(None)

    def _meaning(
        self, target: SearchTarget, snapshot: SnapshotRecord, view: View, allowed: Mask
    ) -> VectorRetriever | None:
        source = self._models.serving(snapshot.model_choice)
        if source.id and not view.vector_keys(self._db, snapshot, source.id).files.any():
            self._by_keyword(target, "it has no vectors yet")
            return None
        self._chroma.warm_up()
        if (model := source.if_at_hand(_VECTOR_PATIENCE)) is None:
            self._by_keyword(target, "the embedding model is not available")
            return None
        keys = view.vector_keys(self._db, snapshot, model.id)
        if not keys.files.any():
            self._by_keyword(target, "it has no vectors yet")
            return None
        # Once for all the repositories that are in this model.
        vector = self._vectors.setdefault(
            model.id, cache(partial(model.embed_query, self._question.for_model))
        )
        nearest = partial(self._nearest, VectorStore(target.repo_id, model.id), vector)
        return VectorRetriever(self._db, view, keys, allowed, vector, nearest)

    def _nearest(self, store: VectorStore, vector: Callable[[], Vectors], count: int) -> list[int]:
        future = self._chroma.nearest(store, vector(), count)
        try:
            keys = future.result(max(self._started + _VECTOR_PATIENCE - time.monotonic(), 0.5))
        finally:
            future.cancel()
        if not keys:
            raise ChromaError("the store is empty")
        return keys

    def _allowed(self, target: SearchTarget, files: Sequence[IndexedFile]) -> Mask:
        passes = file_filter(target.root, self._request.path, self._request.language)
        allowed = np.fromiter(map(passes, files), bool, len(files)) if passes else np.ones(len(files), bool)
        self._files_seen += len(files)
        self._files_allowed += int(allowed.sum())
        return allowed

    def _by_keyword(self, target: SearchTarget, reason: str) -> None:
        self.notices[f"{target.name} was searched by keyword only: {reason[0].lower()}{reason[1:]}."] = None

    def _explain_empty_filter(self) -> None:
        path, language = self._request.path, self._request.language
        if language and not path and not languages_named(language):
            error = invalid(
                "language", f"Unknown language: {language}. No indexed file has that extension either."
            )
            error.details["choices"] = language_names()
            raise error
        filters = [f"{name} {value}" for name, value in (("path", path), ("language", language)) if value]
        hint = (
            " A path starts at the repository's root; begin it with **/ to match at any depth."
            if path
            else ""
        )
        self.notices[f"No indexed file matches {' and '.join(filters)}.{hint}"] = None

    def _check_time(self) -> None:
        if time.monotonic() - self._started > _SCAN_SECONDS:
            message = (
                f"The search took more than {_SCAN_SECONDS:.0f} s. Narrow it with repo, path or language."
            )
            raise CodetrayError(Code.LIMIT_EXCEEDED, message)
