"""The inverted index of one snapshot: which chunks and files hold a word, and how often.

Postings are stored by content. In memory they are merged into segments, which a snapshot's later
generations share. A look-up counts only what the snapshot holds, so a score never depends on other
branches, or on the edits that led here.
"""

from collections import deque
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from codetray.analysis.arrays import Indices, Scores, ranges
from codetray.analysis.bm25 import Occurrences
from codetray.analysis.sources import StoredFiles
from codetray.contract.budget import checkpoint
from codetray.parsing.terms import (
    CHUNK_SHIFT,
    FIELD_SHIFT,
    TERM_SHIFT,
    Field,
    Postings,
    chunks_and_counts,
    compound_term,
    term,
)
from codetray.storage import contents
from codetray.storage.database import DamagedError
from codetray.storage.snapshots import IndexedFile
from codetray.system.lazy import lazy_property

_ANY_CHUNK = np.uint64(2**TERM_SHIFT - 1)
_SEGMENT_POSTINGS = 1_000_000
_MAX_SMALL_SEGMENTS = 6
_CONTENTS_PER_READ = 16


class Segment:
    """The postings of some contents, with their chunks numbered in one run of slots."""

    def __init__(self, members: Sequence[tuple[int, int, bytes]]) -> None:
        self.slots: dict[int, range] = {}
        self.size = 0
        pieces = []
        for content_id, chunk_count, data in members:
            pieces.append(np.frombuffer(data, "<u8") + np.uint64(self.size << CHUNK_SHIFT))
            self.slots[content_id] = range(self.size, self.size + chunk_count)
            self.size += chunk_count
        self._postings: Postings = np.concatenate(pieces)
        self._postings.sort()
        self.lengths = {}
        for field in (Field.TEXT, Field.NAMES):
            slots, counts = chunks_and_counts(self._between(field << FIELD_SHIFT, field + 1 << FIELD_SHIFT))
            self.lengths[field] = np.bincount(slots, counts, self.size).astype(np.float32)
            if len(self.lengths[field]) > self.size:
                raise DamagedError("postings name a chunk that does not exist")

    @property
    def nbytes(self) -> int:
        return self._postings.nbytes

    @property
    def small(self) -> bool:
        return len(self._postings) < _SEGMENT_POSTINGS // 8

    def find(self, terms: Postings) -> tuple[Indices, Postings]:
        """Return the postings of some terms, and for each posting the number of its term."""
        lows = terms << np.uint64(TERM_SHIFT)
        numbers, at = ranges(
            self._postings.searchsorted(lows), self._postings.searchsorted(lows | _ANY_CHUNK)
        )
        return numbers, self._postings[at]

    def _between(self, low: int, high: int) -> Postings:
        # The very last term has no 64-bit number after it. No posting is all ones, so none is lost.
        start, end = self._postings.searchsorted(np.array([low, min(high, 2**64 - 1)], np.uint64))
        return self._postings[start:end]


class KeywordIndex:
    """The inverted index of some files.

    Chunks are numbered through the files, in order. Files with equal text count once in the statistics.
    """

    def __init__(self, stored: StoredFiles, files: Sequence[IndexedFile], segments: list[Segment]) -> None:
        distinct = {
            content_id: n for n, content_id in enumerate(dict.fromkeys(file.content_id for file in files))
        }
        _complete(segments, set(distinct), stored)
        self.segments = segments
        self._starts = np.cumsum([0] + [segment.size for segment in self.segments])
        self._content_of_slot = np.full(self._starts[-1], -1, np.intp)
        first_slot = {}
        for start, segment in zip(self._starts.tolist(), self.segments, strict=False):
            for content_id in segment.slots.keys() & distinct.keys():
                slots = segment.slots[content_id]
                first_slot[content_id] = start + slots.start
                self._content_of_slot[start + slots.start : start + slots.stop] = distinct[content_id]

        sizes = np.array([file.chunk_count for file in files], np.intp)
        shifts = np.array([first_slot[file.content_id] for file in files], np.intp) - (sizes.cumsum() - sizes)
        self._slot_of_chunk: Indices = np.arange(sizes.sum()) + np.repeat(shifts, sizes)
        self._content_of_file = np.array([distinct[file.content_id] for file in files], np.intp)

        live = self._content_of_slot >= 0
        self._lengths = {}
        for field in (Field.TEXT, Field.NAMES):
            lengths = np.concatenate(
                [np.zeros(0, np.float32), *(one.lengths[field] for one in self.segments)]
            )
            totals = np.bincount(self._content_of_slot[live], lengths[live], len(distinct)).astype(np.float32)
            self._lengths[field] = lengths, totals
        self._chunk_count = int(live.sum())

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
        return (
            Occurrences(
                size, numbers, slots, counts, of_slots, self._slot_of_chunk, self._chunk_count, total
            ),
            Occurrences(size, *in_contents, of_contents, self._content_of_file, len(of_contents), total),
        )

    def definers(self, names: Sequence[str]) -> tuple[Indices, Indices]:
        """Return as pairs the number of a name, and a chunk that defines it."""
        numbers, slots, _ = self._find([term(Field.DEFINES, name) for name in names])
        found, at = ranges(
            self._sorted_slots.searchsorted(slots), self._sorted_slots.searchsorted(slots, "right")
        )
        return numbers[found], self._chunks_by_slot[at]

    def files_with(self, terms: Sequence[int], among_first: int | None = None) -> Indices:
        """Return the numbers of the files that hold any of these terms, or do in their first few chunks."""
        _, slots, _ = self._find(terms)
        if among_first:
            before = self._content_of_slot[np.maximum(slots - among_first, 0)]
            slots = slots[(slots < among_first) | (before != self._content_of_slot[slots])]
        return np.flatnonzero(np.isin(self._content_of_file, self._content_of_slot[slots]))

    @lazy_property
    def _chunks_by_slot(self) -> Indices:
        return np.argsort(self._slot_of_chunk, kind="stable")

    @lazy_property
    def _sorted_slots(self) -> Indices:
        return self._slot_of_chunk[self._chunks_by_slot]

    def _find(self, terms: Sequence[int]) -> tuple[Indices, Indices, Scores]:
        """Return for each occurrence the number of its term, its slot and its count."""
        wanted = np.array(terms, np.uint64)
        found = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.float32))]
        for start, segment in zip(self._starts, self.segments, strict=False):
            numbers, postings = segment.find(wanted)
            slots, counts = chunks_and_counts(postings)
            slots += start
            live = self._content_of_slot[slots] >= 0
            found.append((numbers[live], slots[live], counts[live]))
        numbers, slots, counts = map(np.concatenate, zip(*found, strict=True))
        return numbers, slots, counts


def _summed(words: Indices, documents: Indices, counts: Scores) -> tuple[Indices, Indices, Scores]:
    """Add up the counts of neighbouring entries that have the same word and document."""
    firsts = np.flatnonzero(np.diff(words, prepend=-1) | np.diff(documents, prepend=-1))
    return words[firsts], documents[firsts], np.add.reduceat(counts, firsts)


def segments_size(segments: Iterable[Segment]) -> int:
    return sum(one.nbytes for one in segments)


def _complete(segments: list[Segment], wanted: set[int], stored: StoredFiles) -> None:
    """Keep the segments that are mostly still wanted, and load the rest into new ones.

    It changes the list in place, so that what it has loaded outlasts a timeout.
    """
    kept = [one for one in segments if len(wanted & one.slots.keys()) * 2 > len(one.slots)]
    if sum(one.small for one in kept) >= _MAX_SMALL_SEGMENTS:
        kept = [one for one in kept if not one.small]
    segments[:] = kept
    missing = deque(sorted(wanted.difference(*(one.slots for one in kept))))
    while missing:
        checkpoint()
        with stored.read() as db:
            members: list[tuple[int, int, bytes]] = []
            size = 0
            while missing and size < _SEGMENT_POSTINGS:
                ids = [missing.popleft() for _ in range(min(len(missing), _CONTENTS_PER_READ))]
                if len(rows := list(contents.postings(db, ids))) < len(ids):
                    raise DamagedError("a file's content is missing")
                members += rows
                size += sum(len(postings) for _, _, postings in rows) // 8
            segments.append(Segment(members))
