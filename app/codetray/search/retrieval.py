"""Finding the hits of one search, in each of its modes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from codetray.analysis.batches import Batch, each, in_order, pause_if_due, rest_of
from codetray.analysis.filters import file_filter
from codetray.analysis.search_index import SearchIndex
from codetray.analysis.snapshot import Snapshot
from codetray.contract.budget import seconds_left
from codetray.contract.errors import BlockedError, invalid
from codetray.contract.phrases import count
from codetray.contract.search import SearchCode
from codetray.embedding.model import ModelError
from codetray.languages.registry import language_names, languages_named
from codetray.search.exact import FindMatch, matching_lines, regex_finder, text_finder
from codetray.search.query import ParsedQuery
from codetray.search.ranking import Ranked, Ranking
from codetray.search.vectors import Mask, VectorRetriever, VectorTimeoutError
from codetray.storage.chroma.stores import ChromaError
from codetray.storage.snapshots import IndexedFile
from codetray.storage.vectors import Vectors

# A search waits for the model and ChromaDB to start, so that the first is as good as the second. It stops
# waiting while there is still this long to answer by keyword.
_KEYWORD_SECONDS = 0.5
# Each repository ranks a few hundred chunks, and most searches read only the first page of them all.
_HITS_PER_READ = 24


class Hit(NamedTuple):
    """Some lines of a file that answer a search."""

    snapshot: Snapshot
    file: IndexedFile
    start_line: int
    end_line: int
    symbol: str | None
    score: float = 1.0
    signals: dict[str, float] | None = None


class Search:
    """One search of some snapshots. `used_vectors` and `notices` are settled as `hits()` is read."""

    def __init__(self, snapshots: Sequence[Snapshot], request: SearchCode) -> None:
        self.used_vectors = False
        self.notices: dict[str, None] = {}
        self._snapshots = snapshots
        self._request = request
        self._query = ParsedQuery.of(request.query or "")
        self._query_vectors: dict[str, Callable[[], Vectors]] = {}
        self._vectors_are_late: str | None = None
        self._has_files = self._has_allowed_files = False

    def hits(self) -> Iterator[Batch[Hit]]:
        text = self._request.query or ""
        if self._request.mode == "regex":
            yield from self._exact(regex_finder(text))
        elif self._request.mode == "text":
            yield from self._exact(text_finder(text))
        elif not self._query.words:  # A query of punctuation alone, such as `=>`, has nothing to rank by.
            yield from self._exact(text_finder(text.strip()))
        else:
            yield from self._best_first()
        if self._has_files and not self._has_allowed_files:
            self._explain_empty_filter()

    def _exact(self, find: FindMatch) -> Iterator[Batch[Hit]]:
        for number, snapshot in enumerate(self._snapshots, 1):
            every = snapshot.files()
            files = [every[at] for at in np.flatnonzero(self._allowed(snapshot, every))]
            for done, (file, text) in enumerate(zip(files, snapshot.stored.texts(files), strict=True)):
                left = partial(_files_left, snapshot, len(files), done, len(self._snapshots) - number)
                yield from pause_if_due(left)
                for lines in matching_lines(snapshot.stored, file, text, find):
                    yield Batch([Hit(snapshot, file, *lines)])
                    yield from pause_if_due(left)

    def _best_first(self) -> Iterator[Batch[Hit]]:
        rankings = each(self._snapshots, self._ranked, "repository", "repositories")
        for ranked, unexamined in in_order(rankings, lambda one: -one[1].score):
            if unexamined:  # These stay together, or their first page would pass for the best of all.
                yield Batch(_located(ranked), unexamined)
            else:
                for start in range(0, len(ranked), _HITS_PER_READ):
                    yield Batch(_located(ranked[start : start + _HITS_PER_READ]))

    def _ranked(self, snapshot: Snapshot) -> list[tuple[Snapshot, Ranked]]:
        index = snapshot.search_index
        allowed = self._allowed(snapshot, index.files)
        if not allowed.any():
            return []
        found = self._with_vectors(snapshot, index, allowed) if self._request.mode != "keyword" else None
        if found is None:
            found = self._rank(snapshot, index, allowed, None)
        return [(snapshot, one) for one in found]

    def _rank(
        self, snapshot: Snapshot, index: SearchIndex, allowed: Mask, vectors: VectorRetriever | None
    ) -> list[Ranked]:
        by_words = vectors is None or self._request.mode == "hybrid"
        ranking = Ranking(snapshot.stored, index, self._query, vectors, by_words=by_words)
        return ranking.best_first(allowed, bool(self._request.explain))

    def _with_vectors(self, snapshot: Snapshot, index: SearchIndex, allowed: Mask) -> list[Ranked] | None:
        """Rank with vectors, or else say in a notice why that cannot be done and return None."""
        try:
            ranked = self._rank(snapshot, index, allowed, self._retriever(snapshot, allowed))
        except (_NoVectorsError, BlockedError, ModelError) as error:
            reason = str(error)
        except VectorTimeoutError as error:
            reason = self._vectors_are_late = str(error)
        except (ChromaError, TimeoutError) as error:
            on_server = str(error) or "the Chroma server does not answer"
            embedded = "its ChromaDB store is starting or being rebuilt"
            reason = on_server if snapshot.resources.chroma.is_shared else embedded
            if isinstance(error, TimeoutError):
                self._vectors_are_late = reason
        else:
            self.used_vectors = True
            return ranked
        notice = f"{snapshot.repo_name} was searched by keyword only: {reason[0].lower()}{reason[1:]}."
        self.notices[notice] = None
        return None

    def _retriever(self, snapshot: Snapshot, allowed: Mask) -> VectorRetriever:
        source = snapshot.resources.models.serving(snapshot.record.model_choice)
        if source.id and not snapshot.vector_keys(source.id).files.any():
            raise _NoVectorsError("it has no vectors yet")
        if self._vectors_are_late:  # To wait again for each repository would leave most of them unsearched.
            raise _NoVectorsError(self._vectors_are_late)
        snapshot.resources.chroma.warm_up()
        if (model := source.get_if_ready(seconds_left() - _KEYWORD_SECONDS)) is None:
            raise _NoVectorsError("the embedding model is not available")
        if not snapshot.vector_keys(model.id).files.any():
            raise _NoVectorsError("it has no vectors yet")
        # The query is embedded once for all the repositories that are in this model.
        vector = self._query_vectors.setdefault(
            model.id, cache(partial(model.embed_query, self._query.for_model))
        )
        return VectorRetriever(snapshot, model.id, allowed, vector, seconds_left() - _KEYWORD_SECONDS)

    def _allowed(self, snapshot: Snapshot, files: Sequence[IndexedFile]) -> Mask:
        allowed = np.ones(len(files), bool)
        if passes := file_filter(snapshot.root, self._request.path, self._request.language):
            allowed = np.fromiter((passes(one.path, one.language) for one in files), bool, len(files))
        self._has_files |= bool(files)
        self._has_allowed_files |= bool(allowed.any())
        return allowed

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


class _NoVectorsError(Exception):
    """A snapshot cannot be searched by meaning now, for the reason that is its message."""


def _located(ranked: Sequence[tuple[Snapshot, Ranked]]) -> list[Hit]:
    """Return ranked chunks as hits, in the same order, by reading their lines and symbols."""
    places = defaultdict(list)
    for snapshot, one in ranked:
        places[snapshot].append((one.file, one.position))
    chunks = {snapshot: iter(snapshot.stored.chunks(own)) for snapshot, own in places.items()}
    return [
        Hit(snapshot, one.file, *next(chunks[snapshot])[:3], one.score, one.signals)
        for snapshot, one in ranked
    ]


def _files_left(snapshot: Snapshot, total: int, done: int, repositories: int) -> str:
    others = f", and {count(repositories, 'more repository', 'more repositories')}" if repositories else ""
    return f"{rest_of(total, done, 'file')} of {snapshot.name}{others}"
