"""The vector half of a search: ChromaDB proposes neighbours, and SQLite's copy of the vectors scores them."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from codetray.analysis.arrays import Indices, Mask, Scores, best_of
from codetray.analysis.groups import SnapshotGroup
from codetray.analysis.vector_keys import NO_VECTOR
from codetray.contract.budget import checkpoint
from codetray.embedding.built_in import MODEL_ID
from codetray.embedding.model import SlowModelError
from codetray.storage import vectors
from codetray.storage.chroma.stores import ChromaError, VectorStore
from codetray.storage.vectors import Vectors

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
    """The vectors' view of one query. The model and ChromaDB work while the caller scores the words."""

    def __init__(
        self,
        group: SnapshotGroup,
        model: str,
        allowed_files: Mask,
        query: Callable[[], Vectors],
        timeout: float,
    ) -> None:
        self.is_built_in = model == MODEL_ID
        self.neighbours = np.zeros(0, np.intp), np.zeros(0, np.intp)
        self._group = group
        self._store = VectorStore(group.first.record.repo_id, model)
        self._index = group.index
        self._keys = group.vector_keys(model)
        self._matrix = group.matrix(model, self._keys)
        self._query = query
        self._is_embedded = False
        self._deadline = time.monotonic() + max(timeout, _LEAST_SECONDS)
        self._allowed_files = allowed_files
        self._proposed = _background.submit(self._propose)

    def wait(self) -> None:
        """Wait for `neighbours`, which are the chunks and the files that are nearest to the query."""
        self.neighbours = self._awaited()

    def cosines(self, chunks: Indices) -> Scores:
        """Return a row for some chunks and a row for their files. What has no vector yet gets NaN."""
        files = self._index.file_of_chunk[chunks] + len(self._keys.chunks)
        return self._cosines(np.concatenate([chunks, files])).reshape(2, -1)

    def _awaited(self) -> tuple[Indices, Indices]:
        while not wait([self._proposed], _POLL_SECONDS).done:
            if time.monotonic() > self._deadline:
                late = VectorTimeoutError("the embedding model did not answer in time")
                raise TimeoutError if self._is_embedded else late
            checkpoint()
        file_of_chunk, allowed = self._index.file_of_chunk, self._allowed_files
        if proposed := self._proposed.result():
            chunks, files = proposed
            return chunks[allowed[file_of_chunk[chunks]]], files[allowed[files]]
        # Among the few chunks that a narrow filter leaves, a file's own vector would add nothing.
        wanted = np.concatenate([allowed[file_of_chunk], allowed & self._group.is_crowd])
        places = np.flatnonzero(wanted & (self._keys.every != NO_VECTOR))
        best = places[best_of(np.nan_to_num(self._cosines(places), nan=-1), _NEIGHBOURS)]
        return best[best < len(file_of_chunk)], best[best >= len(file_of_chunk)] - len(file_of_chunk)

    def _propose(self) -> tuple[Indices, Indices] | None:
        """Return ChromaDB's nearest chunks and files, before the filters.

        A filter inside ChromaDB costs ten times the query, so this fetches more and the caller filters. It
        returns None when that would take too many, since few enough chunks are then left to score them all,
        and for a crowd of small repositories, whose vectors are in memory.
        """
        try:
            self._query()
        except SlowModelError as error:
            raise VectorTimeoutError(str(error)) from None
        self._is_embedded = True
        if self._group.is_crowd:
            return None
        counts = self._index.chunk_counts
        wanted = round(_NEIGHBOURS * counts.sum() / counts.sum(where=self._allowed_files))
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
        future = self._group.first.resources.chroma.nearest(self._store, self._query(), count)
        try:
            keys = future.result(self._deadline - time.monotonic())
        finally:
            future.cancel()
        if not keys:
            raise ChromaError("the store is empty")
        return keys

    def _cosines(self, places: Indices) -> Scores:
        """Return the cosines at some places among all the keys."""
        if self._matrix:
            return self._matrix.cosines(places, self._query())
        keys = self._keys.every[places]
        with self._group.read() as db:
            found, values = vectors.get(db, keys.tolist())
        if not found:
            return np.full(len(keys), np.nan, np.float32)
        cosines, stored = np.einsum("ij,j->i", values, self._query()), np.array(found)
        at = stored.searchsorted(keys).clip(max=len(found) - 1)
        return np.where(stored[at] == keys, cosines[at], np.float32("nan"))
