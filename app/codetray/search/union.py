"""The snapshots that one search covers, numbered as if they were a single index."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from codetray.analysis.arrays import Indices, Mask, Scores
from codetray.analysis.bm25 import Occurrences
from codetray.analysis.groups import SnapshotGroup
from codetray.analysis.paths import stems
from codetray.parsing.terms import Field
from codetray.search.query import ParsedQuery
from codetray.search.vectors import VectorRetriever
from codetray.storage import contents
from codetray.storage.contents import StoredChunk
from codetray.system.lazy import lazy_property

Array = TypeVar("Array", bound=NDArray[Any])


class Retrieved:
    """What one group of snapshots has for a query, before anything is scored."""

    def __init__(self, group: SnapshotGroup, allowed: Mask, query: ParsedQuery) -> None:
        self.group = group
        self.index = group.index
        self.allowed = allowed  # These files pass the filters.
        self.vectors: VectorRetriever | None = None
        self._query = query

    @lazy_property
    def words(self) -> dict[Field, tuple[Occurrences, Occurrences]]:
        """Where the query's words are in each field, by chunk and by file."""
        words, unsplit = list(self._query.words), self._query.unsplit
        return {one: self.index.keywords.look_up(one, words, unsplit) for one in (Field.TEXT, Field.NAMES)}

    def in_repo_name(self, word: str) -> Mask:
        """Return for each file whether its repository's name has a word."""
        has_it = [word in stems(one.repo_name) for one in self.group.snapshots]
        return np.repeat(has_it, np.diff(self.index.first_files))


class UnionIndex:
    """The files and chunks of some snapshots, one after another.

    Every statistic and every "best" is taken over all of them, so that a score means the same in each.
    """

    def __init__(self, members: Sequence[Retrieved]) -> None:
        self.members = members
        self.roles = self.joined(lambda one: one.index.roles)
        self.allowed = self.joined(lambda one: one.allowed)
        self.chunk_counts = self.joined(lambda one: one.index.chunk_counts)
        self.first_chunk = self.chunk_counts.cumsum() - self.chunk_counts
        self.files, self.file_of_chunk = members[0].index.files, members[0].index.file_of_chunk
        if members[1:]:
            self.files = list(chain.from_iterable(one.index.files for one in members))
            self.file_of_chunk = np.repeat(np.arange(len(self.files)), self.chunk_counts)
        self._first_files = np.cumsum([0, *(len(one.index.files) for one in members[:-1])])

    def joined(self, values: Callable[[Retrieved], Array]) -> Array:
        """Return as one array what each member has for its chunks, or for its files."""
        return np.concatenate([values(one) for one in self.members])  # type: ignore[return-value]

    def definers(self, names: Sequence[str]) -> tuple[Indices, Indices]:
        """Return as pairs the number of a name, and a chunk that defines it."""
        found = [(*one.index.keywords.definers(names), first) for one, _, first in self._with_offsets()]
        numbers = np.concatenate([numbers for numbers, _, _ in found])
        return numbers, np.concatenate([chunks + first for _, chunks, first in found])

    def ending_like(self, steps: Sequence[str]) -> tuple[int, list[int]]:
        """Return how many of a path's last steps any file has, and the files that have so many."""
        found = [
            (length, first + file)
            for one, first, _ in self._with_offsets()
            for length, file in one.index.paths.ending_like(steps)
        ]
        longest = max(found, default=(0, 0))[0]
        return longest, [file for length, file in found if length == longest]

    def chunks_of(self, file: int) -> list[StoredChunk]:
        member = self.members[int(self._first_files.searchsorted(file, "right")) - 1]
        with member.group.read() as db:
            return contents.chunks(db, self.files[file].content_id)

    def nearest(self) -> tuple[Indices, Indices]:
        """Return the chunks and the files whose vectors are nearest to the query's."""
        chunks, files = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
        for member, first_file, first_chunk in self._with_offsets():
            if member.vectors:
                chunks.append(member.vectors.neighbours[0] + first_chunk)
                files.append(member.vectors.neighbours[1] + first_file)
        return np.concatenate(chunks), np.concatenate(files)

    def cosines(self, chunks: Indices) -> Scores:
        """Return a row for chunks that are in order and a row for their files, with NaN for no vector."""
        rows = [
            member.vectors.cosines(own) if member.vectors else np.full((2, len(own)), np.nan, np.float32)
            for member, own in self.by_member(chunks)
        ]
        return np.concatenate(rows, axis=1)

    def by_member(self, chunks: Indices) -> Iterator[tuple[Retrieved, Indices]]:
        """Split chunks that are in order, and yield each member's as it numbers them itself."""
        for member, _, first in self._with_offsets():
            start, end = chunks.searchsorted([first, first + len(member.index.file_of_chunk)])
            if start < end:
                yield member, chunks[start:end] - first

    def _with_offsets(self) -> Iterator[tuple[Retrieved, int, int]]:
        """Yield each member with the numbers of its first file and its first chunk."""
        for member, file in zip(self.members, self._first_files.tolist(), strict=True):
            yield member, file, int(self.first_chunk[file])
