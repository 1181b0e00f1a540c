"""Some snapshots' files, laid out in memory for ranking."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from codetray.analysis.arrays import Indices
from codetray.analysis.cache import Cache
from codetray.analysis.generated import GeneratedFiles
from codetray.analysis.headers import HEADER_WORDS
from codetray.analysis.keywords import KeywordIndex
from codetray.analysis.paths import PathIndex
from codetray.analysis.segments.coverage import Coverage, DistinctContents, tables_size
from codetray.analysis.segments.files import Segment
from codetray.analysis.segments.words import WordTable
from codetray.analysis.sources import StoredFiles, reading
from codetray.contract.budget import OutOfTimeError
from codetray.parsing.terms import Field, stem, term
from codetray.system.lazy import lazy_property

_HEADER_TERMS = [term(Field.TEXT, stem(word)) for word in HEADER_WORDS.split()]
_HEADER_CHUNKS = 3
_BYTES_PER_CHUNK = 32
_BYTES_PER_FILE = 200


class SearchIndex:
    """The keyword and path indexes of one generation of a snapshot, or of several that are ranked as one.

    Files are numbered through the snapshots, and chunks through the files.
    """

    def __init__(
        self,
        stored: Sequence[StoredFiles],
        segments: Sequence[Segment],
        loaded: list[WordTable],
        generated: Callable[[], Sequence[GeneratedFiles]],
        older: "SearchIndex | None",
    ) -> None:
        """Build the index. What no segment holds is taken from `loaded`, or is added to that list."""
        self.repo_ids = [one.record.repo_id for one in stored]
        self.files = list(chain.from_iterable(one.with_chunks for one in stored))
        self.first_files: Indices = np.cumsum([0, *(len(one.with_chunks) for one in stored)])
        coverage = Coverage(DistinctContents(self.files), (one.words for one in segments))
        coverage.load_loose(loaded, WordTable.read, lambda: reading(stored))
        self.loaded = loaded
        self.keywords = KeywordIndex(coverage)
        self.chunk_counts = coverage.contents.chunk_counts[coverage.contents.of_file]
        self.first_chunk = self.chunk_counts.cumsum() - self.chunk_counts
        self.file_of_chunk = np.repeat(np.arange(len(self.files)), self.chunk_counts)
        paths = [file.path for file in self.files]
        # An edit seldom changes which files there are.
        self.paths: PathIndex = older.paths if older and older.paths.paths == paths else PathIndex(paths)
        self._generated = generated()

    @lazy_property
    def roles(self) -> Indices:
        """The `Role` of each file."""
        suspects = np.zeros(len(self.files), bool)
        suspects[self.keywords.files_with(_HEADER_TERMS, among_first=_HEADER_CHUNKS)] = True
        pairs = zip(self._generated, self.slices(), strict=True)
        return np.concatenate([one.roles_of(self.files[own], suspects[own]) for one, own in pairs])

    def slices(self) -> Iterator[slice]:
        """Yield the numbers of each snapshot's files."""
        return (slice(*bounds) for bounds in pairwise(self.first_files.tolist()))

    def size(self) -> int:
        """Estimate the bytes that it takes. Tables that branches share count for each of them."""
        own = len(self.file_of_chunk) * _BYTES_PER_CHUNK + len(self.files) * _BYTES_PER_FILE
        return own + tables_size(self.loaded)


def cached_search_index(
    cache: Cache,
    stored: Sequence[StoredFiles],
    segments: Sequence[Segment],
    generated: Callable[[], Sequence[GeneratedFiles]],
) -> SearchIndex:
    """Return the index of some snapshots. If time runs out, what it has loaded is kept."""
    ids = tuple(one.record.id for one in stored)

    def make(older: SearchIndex | None) -> SearchIndex:
        # Another branch of the repository holds mostly the same contents, and so the same postings.
        relatives = (one for one in cache.values(SearchIndex) if stored[0].record.repo_id in one.repo_ids)
        donor, unfinished = older or next(relatives, None), ("words", ids)
        loaded: list[WordTable] = cache.take(unfinished) or list(donor.loaded if donor else ())
        try:
            return SearchIndex(stored, segments, loaded, generated, donor)
        except OutOfTimeError:
            cache.put(unfinished, loaded, tables_size)
            raise

    version = [one.record.generation for one in stored], segments
    return cache.load(("search", ids), version, make, SearchIndex.size, is_essential=True)
