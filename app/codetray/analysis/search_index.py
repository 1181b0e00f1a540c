"""A snapshot, laid out in memory for ranking."""

import numpy as np

from codetray.analysis.arrays import Indices, ranges
from codetray.analysis.generated import HEADER_WORDS, GeneratedFiles
from codetray.analysis.keywords import KeywordIndex, Segment, segments_size
from codetray.analysis.paths import PathIndex
from codetray.analysis.sources import StoredFiles
from codetray.parsing.terms import Field, stem, term
from codetray.storage import vectors
from codetray.storage.vectors import Keys

NO_VECTOR = 0
_HEADER_TERMS = [term(Field.TEXT, stem(word)) for word in HEADER_WORDS.split()]
_HEADER_CHUNKS = 3
_BYTES_PER_CHUNK = 56
_BYTES_PER_FILE = 200


class SearchIndex:
    """The keyword and path indexes of one generation. Chunks are numbered through the files, in order."""

    def __init__(self, stored: StoredFiles, segments: list[Segment], generated: GeneratedFiles) -> None:
        """Build the indexes, reusing what `segments` holds and adding to that list what has to be loaded."""
        self.repo_id = stored.record.repo_id
        self.files = [file for file in stored.by_path.values() if file.chunk_count]
        self.chunk_counts = np.array([file.chunk_count for file in self.files], np.intp)
        self.first_chunk = self.chunk_counts.cumsum() - self.chunk_counts
        self.file_of_chunk = np.repeat(np.arange(len(self.files)), self.chunk_counts)
        self.keywords = KeywordIndex(stored, self.files, segments)
        self.paths = PathIndex(self.files)
        suspects = set(self.keywords.files_with(_HEADER_TERMS, among_first=_HEADER_CHUNKS).tolist())
        roles = (generated.role_of(one, may_have_header=at in suspects) for at, one in enumerate(self.files))
        self.roles = np.fromiter(roles, np.intp, len(self.files))

    def size(self) -> int:
        """Estimate the bytes that it takes. Segments that branches share count for each of them."""
        tables = len(self.file_of_chunk) * _BYTES_PER_CHUNK + len(self.files) * _BYTES_PER_FILE
        return tables + segments_size(self.keywords.segments)


class VectorKeys:
    """The key of each file's vector and each chunk's, or `NO_VECTOR`."""

    def __init__(self, stored: StoredFiles, index: SearchIndex, model: str) -> None:
        self.files: Keys = np.full(len(index.files), NO_VECTOR, np.int64)
        self.chunks: Keys = np.full(len(index.file_of_chunk), NO_VECTOR, np.int64)
        with stored.read() as db:
            by_file = vectors.keys_by_file(db, stored.record.id, model)
        for number, (file, first) in enumerate(zip(index.files, index.first_chunk.tolist(), strict=True)):
            if (keys := by_file.get((file.path, file.content_id))) is not None:
                self.files[number] = keys[0]
                self.chunks[first : first + file.chunk_count] = keys[1:]
        every = np.concatenate([self.chunks, self.files])
        self._order = np.argsort(every)
        self._sorted = every[self._order]

    def size(self) -> int:
        return 3 * self._sorted.nbytes

    def holders(self, keys: Keys) -> tuple[Indices, Indices, int]:
        """Return the chunks and the files that have one of these keys, and how many of the keys any has."""
        starts, ends = (self._sorted.searchsorted(keys, side) for side in ("left", "right"))
        found = self._order[ranges(starts, ends)[1]]
        is_chunk = found < len(self.chunks)
        return found[is_chunk], found[~is_chunk] - len(self.chunks), int(np.count_nonzero(ends - starts))
