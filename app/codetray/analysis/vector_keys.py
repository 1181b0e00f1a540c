"""Which vector each file and chunk of a search index has, and for small repositories the vectors too."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from codetray.analysis.arrays import Indices, Mask, Scores, ranges
from codetray.analysis.search_index import SearchIndex
from codetray.analysis.sources import StoredFiles, reading
from codetray.storage import vectors
from codetray.storage.vectors import Keys, Vectors

NO_VECTOR = 0
# So many rows stay in the processor's cache between being converted and being scored.
_ROWS_AT_ONCE = 256
_ROWS_PER_READ = 4096


class VectorKeys:
    """The key of each file's vector and each chunk's, or `NO_VECTOR`. `every` has the chunks' first."""

    def __init__(self, stored: Sequence[StoredFiles], index: SearchIndex, model: str) -> None:
        self.every: Keys = np.full(len(index.file_of_chunk) + len(index.files), NO_VECTOR, np.int64)
        self.chunks, self.files = np.split(self.every, [len(index.file_of_chunk)])
        first_chunks = index.first_chunk.tolist()
        for one, own in zip(stored, index.slices(), strict=True):
            with one.read() as db:
                by_file = vectors.keys_by_file(db, one.record.id, model)
            for number, file in enumerate(index.files[own] if by_file else (), own.start):
                if (keys := by_file.get((file.path, file.content_id))) is not None:
                    self.files[number] = keys[0]
                    self.chunks[first_chunks[number] :][: file.chunk_count] = keys[1:]
        self.is_embedded: Mask = self.files != NO_VECTOR
        embedded = np.flatnonzero(self.every)
        self._order = embedded[np.argsort(self.every[embedded])]
        self._sorted = self.every[self._order]

    def size(self) -> int:
        return self.every.nbytes + 2 * self._sorted.nbytes

    def holders(self, keys: Keys) -> tuple[Indices, Indices, int]:
        """Return the chunks and the files that have one of these keys, and how many of the keys any has."""
        starts, ends = (self._sorted.searchsorted(keys, side) for side in ("left", "right"))
        found = self._order[ranges(starts, ends)[1]]
        is_chunk = found < len(self.chunks)
        return found[is_chunk], found[~is_chunk] - len(self.chunks), int(np.count_nonzero(ends - starts))


class VectorMatrix:
    """Some vectors in memory, at one byte for each dimension. Those that `older` has are not read again."""

    keys: Keys
    _rows: NDArray[np.int8]
    _scales: Scores

    def __init__(self, stored: Sequence[StoredFiles], keys: VectorKeys, older: "VectorMatrix | None") -> None:
        wanted = np.unique(keys.every[keys.every != NO_VECTOR])
        parts = []
        if older:
            kept = np.isin(older.keys, wanted)
            parts.append((older.keys[kept], older._rows[kept], older._scales[kept]))
            wanted = np.setdiff1d(wanted, older.keys)
        for start in range(0, len(wanted), _ROWS_PER_READ):
            with reading(stored) as db:
                found, values = vectors.get(db, wanted[start : start + _ROWS_PER_READ].tolist())
            if found:
                scales = np.abs(values).max(axis=1) / 127
                parts.append((np.array(found), np.rint(values / scales[:, None]).astype(np.int8), scales))
        nothing = np.zeros(0, np.int64), np.zeros((0, 0), np.int8), np.zeros(0, np.float32)
        self.keys, self._rows, self._scales = map(np.concatenate, zip(*(parts or [nothing]), strict=True))
        rows = dict(zip(self.keys.tolist(), range(len(self.keys)), strict=True))
        self._row_of = np.array([rows.get(key, -1) for key in keys.every.tolist()])

    def size(self) -> int:
        return self._rows.nbytes + 3 * self._row_of.nbytes

    def cosines(self, query: Vectors) -> Scores:
        """Return the cosine for each of the keys that it was made for, or NaN where there is no vector."""
        cosines = np.full(len(self._rows) + 1, np.nan, np.float32)
        for start in range(0, len(self._rows), _ROWS_AT_ONCE):
            rows = self._rows[start : start + _ROWS_AT_ONCE].astype(np.float32)
            np.matmul(rows, query, out=cosines[start : start + len(rows)])
        cosines[:-1] *= self._scales
        return cosines.take(self._row_of)
