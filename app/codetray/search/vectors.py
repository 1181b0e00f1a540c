"""The vector half of a search: ChromaDB proposes neighbours, and SQLite's copy scores them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from codetray.search.keywords import Indices, Scores
from codetray.search.view import NO_VECTOR, VectorKeys, View
from codetray.storage import vectors
from codetray.storage.database import Connection
from codetray.storage.vectors import Keys, Vectors

Mask = NDArray[np.bool_]

_NEIGHBOURS = 60
_MAX_FETCHED = 600
_LEAST_OWN_SHARE = 0.8

_aside = ThreadPoolExecutor(4, "meaning")


class VectorRetriever:
    """The model and ChromaDB get to work at once, and do it while the caller scores the words."""

    def __init__(
        self,
        db: Connection,
        view: View,
        keys: VectorKeys,
        allowed_files: Mask,
        query: Callable[[], Vectors],
        nearest: Callable[[int], list[int]],
    ) -> None:
        self._db, self._view, self._keys = db, view, keys
        self._query, self._nearest = query, nearest
        self._allowed_files = allowed_files
        self._allowed = allowed_files[view.file_of_chunk]
        self._proposed = _aside.submit(self._propose)

    def neighbours(self) -> tuple[Indices, Indices]:
        """The chunks and the files nearest to the query."""
        if proposed := self._proposed.result():
            chunks, files = proposed
            return chunks[self._allowed[chunks]], files[self._allowed_files[files]]
        chunks = np.flatnonzero(self._allowed & (self._keys.chunks != NO_VECTOR))
        best = np.argsort(-self._cosines(self._keys.chunks[chunks]), kind="stable")[:_NEIGHBOURS]
        return chunks[best], chunks[:0]

    def signals(self, chunks: Indices) -> dict[str, Scores]:
        return {
            "chunk_meaning": self._cosines(self._keys.chunks[chunks]),
            "file_meaning": self._cosines(self._keys.files[self._view.file_of_chunk[chunks]]),
        }

    def _propose(self) -> tuple[Indices, Indices] | None:
        """A filter inside ChromaDB costs ten times the query, so this fetches more and leaves it to filter.

        None when that would take too many: then few enough chunks are left to score them all.
        """
        self._query()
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

    def _cosines(self, keys: Keys) -> Scores:
        found, values = vectors.get(self._db, keys.tolist())
        if not found:
            return np.zeros(len(keys), np.float32)
        cosines = np.einsum("ij,j->i", values, self._query())
        at = np.searchsorted(found, keys).clip(max=len(found) - 1)
        is_known = np.array(found)[at] == keys
        # What has no vector yet is taken to be typical, so that it neither wins nor loses by that.
        scores: Scores = (
            cosines[at] if is_known.all() else np.where(is_known, cosines[at], np.median(cosines))
        )
        return scores
