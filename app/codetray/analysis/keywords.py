"""The inverted index of one snapshot: which chunks and files hold a word, and how often.

Its tables are shared with other branches and generations. A look-up counts only what the snapshot holds, so a
score never depends on those, or on the edits that led here.
"""

from collections.abc import Collection, Sequence

import numpy as np

from codetray.analysis.arrays import Indices, Scores, ranges
from codetray.analysis.bm25 import Occurrences
from codetray.analysis.segments.coverage import Coverage
from codetray.analysis.segments.words import MEASURED_FIELDS, WordTable
from codetray.parsing.terms import Field, chunks_and_counts, compound_term, term
from codetray.system.lazy import lazy_property


class KeywordIndex:
    """The inverted index of some files.

    Chunks are numbered through the files, in order, and slots through the tables. Files with equal text share
    their slots, and count once in the statistics.
    """

    def __init__(self, coverage: Coverage[WordTable]) -> None:
        self._tables, self._contents = coverage.tables, coverage.contents
        numbers = np.concatenate([np.zeros(0, np.intp), *coverage.numbers])
        sizes = np.concatenate([np.zeros(0, np.intp), *(one.chunk_counts for one in self._tables)])
        self._starts = np.cumsum([0, *(one.chunk_counts.sum() for one in self._tables)]).tolist()
        self._content_of_slot = np.repeat(numbers, sizes)
        self._first_slot = np.zeros(len(self._contents.ids), np.intp)
        self._first_slot[numbers[numbers >= 0]] = (sizes.cumsum() - sizes)[numbers >= 0]

    def look_up(
        self, field: Field, words: Sequence[str], unsplit: Collection[str] = ()
    ) -> tuple[Occurrences, Occurrences]:
        """Return where the words are, by chunk and by file.

        Those in `unsplit` also match a run of words inside a longer name.
        """
        joined = [number for number, word in enumerate(words) if word in unsplit]
        terms = [*(term(field, word) for word in words), *(compound_term(field, words[at]) for at in joined)]
        numbers, slots, counts = self._find(terms)
        numbers = np.array([*range(len(words)), *joined], np.intp)[numbers]
        order = np.argsort(numbers * len(self._content_of_slot) + slots, kind="stable")
        numbers, slots, counts = _summed(numbers[order], slots[order], counts[order])
        # A content's slots are neighbours, so these are in the order that summing needs too.
        in_contents = _summed(numbers, self._content_of_slot[slots], counts)
        of_slots, of_contents = self._lengths[field]
        size, total = len(words), float(of_contents.sum(dtype=np.float64))
        chunk_count = int(self._contents.chunk_counts.sum())
        return (
            Occurrences(size, numbers, slots, counts, of_slots, self._slot_of_chunk, chunk_count, total),
            Occurrences(size, *in_contents, of_contents, self._contents.of_file, len(of_contents), total),
        )

    def definers(self, names: Sequence[str]) -> tuple[Indices, Indices]:
        """Return as pairs the number of a name, and a chunk that defines it."""
        numbers, slots, _ = self._find([term(Field.DEFINES, name) for name in names])
        if not len(slots):
            return numbers, slots
        contents = self._content_of_slot[slots]
        firsts, first_chunks = self._files_by_content
        found, at = ranges(firsts[contents], firsts[contents + 1])
        return numbers[found], first_chunks[at] + (slots - self._first_slot[contents])[found]

    def files_with(self, terms: Sequence[int], among_first: int | None = None) -> Indices:
        """Return the numbers of the files that hold any of these terms, or do in their first few chunks."""
        _, slots, _ = self._find(terms)
        contents = self._content_of_slot[slots]
        if among_first:
            contents = contents[slots - self._first_slot[contents] < among_first]
        return self._contents.files_with(contents)

    @lazy_property
    def _slot_of_chunk(self) -> Indices:
        of_file = self._contents.of_file
        firsts = self._first_slot[of_file]
        return ranges(firsts, firsts + self._contents.chunk_counts[of_file])[1]

    @lazy_property
    def _files_by_content(self) -> tuple[Indices, Indices]:
        """Where each content's run starts in a list of all files by content, and each file's first chunk."""
        of_file = self._contents.of_file
        order, sizes = np.argsort(of_file, kind="stable"), self._contents.chunk_counts[of_file]
        return np.append(0, np.bincount(of_file).cumsum()), (sizes.cumsum() - sizes)[order]

    @lazy_property
    def _lengths(self) -> dict[Field, tuple[Scores, Scores]]:
        """The words of each slot and of each content, by field."""
        found = {}
        for number, field in enumerate(MEASURED_FIELDS):
            lengths = np.concatenate(
                [np.zeros(0, np.float32), *(one.lengths[number] for one in self._tables)]
            )
            totals = np.bincount(self._content_of_slot + 1, lengths, len(self._contents.ids) + 1)[1:]
            found[field] = lengths, totals.astype(np.float32)
        return found

    def _find(self, terms: Sequence[int]) -> tuple[Indices, Indices, Scores]:
        """Return for each occurrence the number of its term, its slot and its count."""
        wanted = np.array(terms, np.uint32)
        found = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.float32))]
        for start, table in zip(self._starts, self._tables if terms else (), strict=False):
            numbers, postings = table.postings.find(wanted)
            slots, counts = chunks_and_counts(postings)
            found.append((numbers, slots + start, counts))
        numbers, slots, counts = map(np.concatenate, zip(*found, strict=True))
        live = self._content_of_slot[slots] >= 0
        return numbers[live], slots[live], counts[live]


def _summed(words: Indices, documents: Indices, counts: Scores) -> tuple[Indices, Indices, Scores]:
    """Add up the counts of neighbouring entries that have the same word and document."""
    is_first = np.ones(len(words), bool)
    is_first[1:] = (words[1:] != words[:-1]) | (documents[1:] != documents[:-1])
    firsts = np.flatnonzero(is_first)
    return words[firsts], documents[firsts], np.add.reduceat(counts, firsts)
