"""The vector half of a search: ChromaDB proposes neighbours, and SQLite's copy of the vectors scores them."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from codetray.analysis.arrays import Indices, Mask, Scores
from codetray.analysis.search_index import NO_VECTOR
from codetray.analysis.snapshot import Snapshot
from codetray.contract.budget import checkpoint
from codetray.embedding.built_in import MODEL_ID
from codetray.embedding.model import SlowModelError
from codetray.storage import vectors
from codetray.storage.chroma.stores import ChromaError, VectorStore
from codetray.storage.vectors import Keys, Vectors

_NEIGHBOURS = 60
_MAX_FETCHED = 600
_LEAST_OWN_SHARE = 0.8
_LEAST_SECONDS = 0.25
_POLL_SECONDS = 0.05

# A thread starts only when all are busy, and there are enough that no search waits for another's.
_background = ThreadPoolExecutor(64, "vectors")


class VectorTimeoutError(Exception):
    """The model did not embed the query in time."""


class VectorRetriever:
    """The vectors' view of one query. The model and ChromaDB work while the caller looks up the words."""

    def __init__(
        self,
        snapshot: Snapshot,
        model: str,
        allowed_files: Mask,
        query: Callable[[], Vectors],
        timeout: float,
    ) -> None:
        self.is_built_in = model == MODEL_ID
        self.neighbours = np.zeros(0, np.intp), np.zeros(0, np.intp)
        self._snapshot = snapshot
        self._store = VectorStore(snapshot.record.repo_id, model)
        self._file_of_chunk = snapshot.search_index.file_of_chunk
        self._keys = snapshot.vector_keys(model)
        self._query = query
        self._is_embedded = False
        self._deadline = time.monotonic() + max(timeout, _LEAST_SECONDS)
        self._allowed_files = allowed_files
        self._allowed = allowed_files[self._file_of_chunk]
        self._proposed = _background.submit(self._propose)

    def wait(self) -> None:
        """Wait for `neighbours`, which are the chunks and the files that are nearest to the query."""
        self.neighbours = self._awaited()

    def cosines(self, chunks: Indices) -> Scores:
        """Return a row for some chunks and a row for their files. What has no vector yet gets NaN."""
        keys = np.concatenate([self._keys.chunks[chunks], self._keys.files[self._file_of_chunk[chunks]]])
        return self._cosines(keys).reshape(2, -1)

    def _awaited(self) -> tuple[Indices, Indices]:
        while not wait([self._proposed], _POLL_SECONDS).done:
            if time.monotonic() > self._deadline:
                late = VectorTimeoutError("the embedding model did not answer in time")
                raise TimeoutError if self._is_embedded else late
            checkpoint()
        if proposed := self._proposed.result():
            chunks, files = proposed
            return chunks[self._allowed[chunks]], files[self._allowed_files[files]]
        chunks = np.flatnonzero(self._allowed & (self._keys.chunks != NO_VECTOR))
        best = np.argsort(-self._cosines(self._keys.chunks[chunks]), kind="stable")[:_NEIGHBOURS]
        return chunks[best], chunks[:0]

    def _propose(self) -> tuple[Indices, Indices] | None:
        """Return ChromaDB's nearest chunks and files, before the filters.

        A filter inside ChromaDB costs ten times the query, so this fetches more and the caller filters. It
        returns None when that would take too many, since few enough chunks are then left to score them all.
        """
        try:
            self._query()
        except SlowModelError as error:
            raise VectorTimeoutError(str(error)) from None
        self._is_embedded = True
        wanted = round(_NEIGHBOURS / self._allowed.mean())
        if wanted > _MAX_FETCHED:
            return None
        found = self._nearest(wanted)
        chunks, files, own = self._keys.holders(np.array(found, np.int64))
        # The store also holds other branches' vectors and outdated ones, which must not crowd these out.
        if len(found) == wanted and own < _LEAST_OWN_SHARE * wanted:
            found = self._nearest(min(wanted * wanted // max(own, 1), 4 * _MAX_FETCHED))
            chunks, files, _ = self._keys.holders(np.array(found, np.int64))
        return chunks, files

    def _nearest(self, count: int) -> list[int]:
        future = self._snapshot.resources.chroma.nearest(self._store, self._query(), count)
        try:
            keys = future.result(self._deadline - time.monotonic())
        finally:
            future.cancel()
        if not keys:
            raise ChromaError("the store is empty")
        return keys

    def _cosines(self, keys: Keys) -> Scores:
        with self._snapshot.stored.read() as db:
            found, values = vectors.get(db, keys.tolist())
        if not found:
            return np.full(len(keys), np.nan, np.float32)
        cosines = np.einsum("ij,j->i", values, self._query())
        at = np.searchsorted(found, keys).clip(max=len(found) - 1)
        return np.where(np.array(found)[at] == keys, cosines[at], np.float32("nan"))
