"""The vector half of a search: ChromaDB proposes neighbours, and SQLite's copy scores them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from codetray.search.keywords import Indices, Scores
from codetray.search.view import NO_VECTOR, VectorKeys, View
from codetray.storage import vectors
from codetray.storage.database import Connection
from codetray.storage.vectors import Keys, Vectors

Mask = NDArray[np.bool_]

_NEIGHBOURS = 100
_MAX_FETCHED = 1000
_LEAST_OWN_SHARE = 0.8


@dataclass(frozen=True)
class Meaning:
    db: Connection
    view: View
    keys: VectorKeys
    query: Vectors
    nearest: Callable[[int], list[int]]

    def neighbours(self, allowed_files: Mask) -> tuple[Indices, Indices]:
        """The chunks and the files nearest to the query."""
        allowed = allowed_files[self.view.file_of_chunk]
        share = allowed.mean()
        # A filter inside ChromaDB costs ten times the query, so fetch more and filter here. When that
        # would take too many, few enough chunks are left to score them all.
        wanted = round(_NEIGHBOURS / share)
        if wanted > _MAX_FETCHED:
            chunks = np.flatnonzero(allowed & (self.keys.chunks != NO_VECTOR))
            best = np.argsort(-self._cosines(self.keys.chunks[chunks]), kind="stable")[:_NEIGHBOURS]
            return chunks[best], chunks[:0]
        found = np.array(self.nearest(wanted), np.int64)
        # The store also holds other branches' vectors and outdated ones, which must not crowd these out.
        own_share = max(self.keys.count_among(found), 1) / len(found)
        if own_share < _LEAST_OWN_SHARE and len(found) == wanted:
            found = np.array(self.nearest(min(round(wanted / own_share), 4 * _MAX_FETCHED)), np.int64)
        chunks = self.keys.chunks_with(found)
        return chunks[allowed[chunks]], np.flatnonzero(np.isin(self.keys.files, found) & allowed_files)

    def signals(self, chunks: Indices) -> dict[str, Scores]:
        return {
            "chunk_meaning": self._cosines(self.keys.chunks[chunks]),
            "file_meaning": self._cosines(self.keys.files[self.view.file_of_chunk[chunks]]),
        }

    def _cosines(self, keys: Keys) -> Scores:
        found, values = vectors.get(self.db, set(keys.tolist()))
        cosines = dict(zip(found, (values * self.query).sum(axis=1).tolist(), strict=True)) if found else {}
        # What has no vector yet is taken to be typical, so that it neither wins nor loses by that.
        typical = float(np.median(list(cosines.values()))) if cosines else 0.0
        return np.array([cosines.get(key, typical) for key in keys.tolist()], np.float32)
