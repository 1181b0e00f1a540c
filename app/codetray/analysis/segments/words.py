"""The table that ranked search reads: which chunks hold a term, and how often."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from codetray.analysis.segments.lists import PostingLists
from codetray.parsing.terms import CHUNK_SHIFT, FIELD_SHIFT, TERM_SHIFT, Field, chunks_and_counts
from codetray.storage import contents
from codetray.storage.database import Connection, DamagedError

MEASURED_FIELDS = Field.TEXT, Field.NAMES


class WordTable(Struct, eq=False):
    """The postings of some contents, with their chunks numbered in one run of slots."""

    content_ids: NDArray[np.int64]
    chunk_counts: NDArray[np.int64]
    postings: PostingLists  # A value is a slot and a count, as in the low half of a stored posting.
    lengths: list[NDArray[np.float32]]  # The words in each slot, for each of `MEASURED_FIELDS`.

    @classmethod
    def read(cls, db: Connection, content_ids: Sequence[int]) -> "WordTable":
        chunk_counts, data = [], bytearray()
        size = 0
        for chunk_count, own in contents.postings(db, content_ids):
            data += (np.frombuffer(own, "<u8") + np.uint64(size << CHUNK_SHIFT)).astype("<u8").tobytes()
            chunk_counts.append(chunk_count)
            size += chunk_count
        if len(chunk_counts) < len(content_ids):
            raise DamagedError("a file's content is missing")
        merged = np.frombuffer(data, "<u8")
        merged.sort()
        postings = PostingLists.of_pairs(merged.view("<u4")[1::2], merged.view("<u4")[::2])
        del merged, data
        lengths = [_lengths(postings, field, size) for field in MEASURED_FIELDS]
        return cls(np.array(content_ids, np.int64), np.array(chunk_counts, np.int64), postings, lengths)

    @property
    def nbytes(self) -> int:
        return self.postings.nbytes


def _lengths(postings: PostingLists, field: Field, size: int) -> NDArray[np.float32]:
    shift = FIELD_SHIFT - TERM_SHIFT
    slots, counts = chunks_and_counts(postings.between(field << shift, (field + 1 << shift) - 1))
    if len(lengths := np.bincount(slots, counts, size)) > size:
        raise DamagedError("postings name a chunk that does not exist")
    return lengths.astype(np.float32)
