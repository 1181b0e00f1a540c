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
        numbers, found = self.places(keys)
        is_chunk = found < len(self.chunks)
        return found[is_chunk], found[~is_chunk] - len(self.chunks), len(set(numbers.tolist()))

    def places(self, keys: Keys) -> tuple[Indices, Indices]:
        """Return as pairs the number of one of these keys, and a place in `every` that has it."""
        numbers, at = ranges(self._sorted.searchsorted(keys), self._sorted.searchsorted(keys, "right"))
        return numbers, self._order[at]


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
        self._row_of = np.full(len(keys.every), -1)
        rows, places = keys.places(self.keys)
        self._row_of[places] = rows

    def size(self) -> int:
        return self._rows.nbytes + 3 * self._row_of.nbytes

    def cosines(self, places: Indices, query: Vectors) -> Scores:
        """Return the cosines at some places among all the keys, or NaN where there is no vector."""
        rows = self._row_of[places]
        cosines, held = np.full(len(rows), np.nan, np.float32), np.flatnonzero(rows >= 0)
        for start in range(0, len(held), _ROWS_AT_ONCE):
            at = held[start : start + _ROWS_AT_ONCE]
            cosines[at] = self._rows[rows[at]].astype(np.float32) @ query * self._scales[rows[at]]
        return cosines
