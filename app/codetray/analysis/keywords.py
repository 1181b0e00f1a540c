"""BM25 over one snapshot, for every chunk and file at once.

Postings are stored by content. In memory they are merged into segments, which a snapshot's later
generations share. Statistics count only what the snapshot holds, so a score never depends on other
repositories, other branches, or the edits that led here.
"""

import math
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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

Scores = NDArray[np.float32]
Indices = NDArray[np.intp]

_K1 = 1.2
_B = 0.75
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

    def find(self, term_id: int) -> Postings:
        return self._between(term_id << TERM_SHIFT, term_id + 1 << TERM_SHIFT)

    def _between(self, low: int, high: int) -> Postings:
        # The very last term has no 64-bit number after it. No posting is all ones, so none is lost.
        start, end = self._postings.searchsorted(np.array([low, min(high, 2**64 - 1)], np.uint64))
        return self._postings[start:end]


class KeywordScores(NamedTuple):
    chunks: Scores
    files: Scores
    coverage: Scores  # The share of the query, by idf, that each chunk holds.
    idfs: dict[str, float]


class KeywordIndex:
    """The BM25 index of some files.

    Chunks are numbered through the files, in order. Files with equal text count once in the statistics.
    """

    def __init__(self, stored: StoredFiles, files: Sequence[IndexedFile], segments: list[Segment]) -> None:
        distinct = {
            content_id: n for n, content_id in enumerate(dict.fromkeys(file.content_id for file in files))
        }
        _complete(segments, set(distinct), stored)
        self.segments = segments
        self._starts = np.cumsum([0] + [segment.size for segment in self.segments])
        self._content_count = len(distinct)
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
        self._chunk_count = int(live.sum())
        self._length_norm = {}
        for field in (Field.TEXT, Field.NAMES):
            lengths = np.concatenate(
                [np.zeros(0, np.float32), *(one.lengths[field] for one in self.segments)]
            )
            totals = np.bincount(self._content_of_slot[live], lengths[live], len(distinct)).astype(np.float32)
            self._length_norm[field] = _length_norm(lengths, lengths[live]), _length_norm(totals, totals)

    def match(self, field: Field, words: Iterable[str], unsplit: Collection[str] = ()) -> KeywordScores:
        """Score the words. Those in `unsplit` also match a run of words inside a longer name."""
        chunk_length_norm, content_length_norm = self._length_norm[field]
        by_slot = np.zeros(len(chunk_length_norm), np.float32)
        covered = np.zeros_like(by_slot)
        by_content = np.zeros(self._content_count, np.float32)
        idfs = {}
        for word in words:
            slots, counts = self._occurrences(term(field, word))
            if word in unsplit:
                slots, counts = _merged((slots, counts), self._occurrences(compound_term(field, word)))
            weight = idfs[word] = idf(len(slots), self._chunk_count)
            covered[slots] += weight
            by_slot[slots] += weight * counts / (counts + chunk_length_norm[slots])
            totals = np.bincount(self._content_of_slot[slots], counts, self._content_count)
            weight = idf(int(np.count_nonzero(totals)), self._content_count)
            by_content += weight * totals / (totals + content_length_norm)
        coverage = covered[self._slot_of_chunk] / np.float32(sum(idfs.values()) or 1)
        return KeywordScores(by_slot[self._slot_of_chunk], by_content[self._content_of_file], coverage, idfs)

    def defining(self, names: Iterable[str]) -> Scores:
        """Return 1 for each chunk that defines one of these names, and 0 for the rest."""
        by_slot = np.zeros(len(self._content_of_slot), np.float32)
        for name in names:
            by_slot[self._occurrences(term(Field.DEFINES, name))[0]] = 1
        return by_slot[self._slot_of_chunk]

    def files_with(self, terms: Iterable[int]) -> Indices:
        """Return the numbers of the files that hold any of these terms."""
        slots = np.concatenate([self._occurrences(one)[0] for one in terms])
        return np.flatnonzero(np.isin(self._content_of_file, self._content_of_slot[slots]))

    def _occurrences(self, term_id: int) -> tuple[Indices, Scores]:
        all_slots, all_counts = [np.zeros(0, np.intp)], [np.zeros(0, np.float32)]
        for start, segment in zip(self._starts, self.segments, strict=False):
            slots, counts = chunks_and_counts(segment.find(term_id))
            slots += start
            live = self._content_of_slot[slots] >= 0
            all_slots.append(slots[live])
            all_counts.append(counts[live])
        return np.concatenate(all_slots), np.concatenate(all_counts)


def idf(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


def _merged(first: tuple[Indices, Scores], second: tuple[Indices, Scores]) -> tuple[Indices, Scores]:
    """Return two terms' occurrences as those of one."""
    if not len(second[0]):
        return first
    slots, places = np.unique(np.concatenate([first[0], second[0]]), return_inverse=True)
    return slots, np.bincount(places, np.concatenate([first[1], second[1]])).astype(np.float32)


def _length_norm(lengths: Scores, live: Scores) -> Scores:
    mean = float(live.sum(dtype=np.float64)) / len(live) if live.any() else 1.0
    return (_K1 * (1 - _B + _B * lengths / mean)).astype(np.float32)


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
