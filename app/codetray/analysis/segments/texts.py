"""The table that exact search reads: the n-grams of some contents, and their texts in blocks."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import zstandard
from msgspec import Struct
from numpy.typing import NDArray

from codetray.analysis.arrays import Indices, Mask
from codetray.analysis.headers import says_generated
from codetray.analysis.segments.grams import Grams, Sieve, grams_of
from codetray.analysis.segments.lists import PostingLists
from codetray.storage import contents
from codetray.storage.database import Connection

# Given some texts with a line end after each, and a position, this returns the span of the next match.
Finder = Callable[[bytes, int], tuple[int, int] | None]

# A block is unpacked and searched in two calls that release the GIL, which is what lets threads share a scan.
_BLOCK_BYTES = 256_000


class TextTable(Struct, eq=False):
    """The texts of some contents. A member is the number of one of `content_ids`."""

    content_ids: NDArray[np.int64]
    says_generated: NDArray[np.bool_]
    grams: PostingLists
    offsets: NDArray[np.int64]  # Where each text starts and the last one ends, were all the blocks unpacked.
    first_members: NDArray[np.int64]  # Of each block, and of the one that would follow the last.
    block_offsets: NDArray[np.int64]
    blocks: NDArray[np.uint8]

    @classmethod
    def read(cls, db: Connection, content_ids: Sequence[int]) -> "TextTable":
        return cls.of(content_ids, (contents.text(db, one) for one in content_ids))

    @classmethod
    def of(cls, content_ids: Sequence[int], texts: Iterable[bytes]) -> "TextTable":
        compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
        grams: list[Grams] = []
        headers: list[bool] = []
        sizes, members, blocks = [0], [0], [b""]
        for block in _in_blocks(texts):
            grams += map(grams_of, block)
            headers += map(says_generated, block)
            sizes += (len(text) + 1 for text in block)
            members.append(len(block))
            blocks.append(compressor.compress(b"\n".join([*block, b""])))
        return cls(
            np.array(content_ids, np.int64),
            np.array(headers),
            PostingLists.of_members(grams),
            np.cumsum(sizes),
            np.cumsum(members),
            np.cumsum(list(map(len, blocks))),
            np.frombuffer(b"".join(blocks), np.uint8),
        )

    @property
    def nbytes(self) -> int:
        return self.grams.nbytes + self.blocks.nbytes

    def passing(self, sieve: Sieve) -> Mask:
        """Return which members pass a sieve."""
        return sieve(self.grams, len(self.content_ids))

    def blocks_of(self, members: Indices) -> Indices:
        return self.first_members.searchsorted(members, "right") - 1

    def unpack(self, block: int) -> bytes:
        """Return a block's texts, with a line end after each."""
        start, end = self.block_offsets[block : block + 2]
        return zstandard.decompress(self.blocks[start:end].data)

    def matching(self, block: int, find: Finder) -> Iterator[int]:
        """Yield the members of a block in which a match starts. It may run on into the next text."""
        first, end = self.first_members[block : block + 2].tolist()
        starts = (self.offsets[first : end + 1] - self.offsets[first]).tolist()
        texts, position = self.unpack(block), 0
        while position < len(texts) and (span := find(texts, position)) and span[0] < len(texts):
            following = bisect_right(starts, span[0])
            yield first + following - 1
            position = starts[following]


def _in_blocks(texts: Iterable[bytes]) -> Iterator[list[bytes]]:
    block: list[bytes] = []
    size = 0
    for text in texts:
        if block and size + len(text) > _BLOCK_BYTES:
            yield block
            block, size = [], 0
        block.append(text)
        size += len(text) + 1
    yield block
