"""The table that the symbol graph reads: which contents define a name, and which mention it."""

from collections.abc import Iterable, Sequence

import mmh3
import numpy as np
import zstandard
from msgspec import Struct
from numpy.typing import NDArray

from codetray.analysis.names import as_listing
from codetray.analysis.segments.lists import PostingLists, Unsigned
from codetray.graph.facts import name_key
from codetray.storage import contents
from codetray.storage.database import Connection


class NameTable(Struct, eq=False):
    """The names in the facts of some contents. A member is the number of one of `content_ids`."""

    content_ids: NDArray[np.int64]
    has_facts: NDArray[np.bool_]
    definitions: PostingLists
    mentions: PostingLists
    packed_listing: NDArray[np.uint8]

    @classmethod
    def read(cls, db: Connection, content_ids: Sequence[int]) -> "NameTable":
        found = {content_id: (names, keys) for content_id, names, keys in contents.names(db, content_ids)}
        rows = [found.get(one, ("", b"")) for one in content_ids]
        defined = [names.splitlines() for names, _ in rows]
        listing = as_listing({name for names in defined for name in names})
        return cls(
            np.array(content_ids, np.int64),
            np.array([one in found for one in content_ids], bool),
            PostingLists.of_members([_exact_keys(names) for names in defined]),
            PostingLists.of_members([np.frombuffer(keys, "<u4") for _, keys in rows]),
            np.frombuffer(zstandard.compress(listing, 1), np.uint8),
        )

    @property
    def nbytes(self) -> int:
        return self.definitions.nbytes + self.mentions.nbytes + self.packed_listing.nbytes

    def defining(self, name: str) -> Unsigned:
        """Return the members that define a name."""
        key = _exact_key(name)
        return self.definitions.between(key, key)

    def mentioning(self, name: str) -> Unsigned:
        """Return the members that mention a name. A collision of hashes may add one more."""
        key = name_key(name)
        return self.mentions.between(key, key)

    def listing(self) -> bytes:
        """Return all the defined names, for `names_like` to search."""
        return zstandard.decompress(self.packed_listing.data)


def _exact_keys(names: Iterable[str]) -> Unsigned:
    return np.fromiter(map(_exact_key, names), np.uint64)


def _exact_key(name: str) -> int:
    # A repository can define millions of names, and some of them would share a shorter hash.
    return mmh3.hash64(name.encode(errors="replace"), signed=False)[0]
