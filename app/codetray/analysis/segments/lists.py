"""Posting lists, which every table of a segment is made of."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from codetray.analysis.arrays import Indices, ranges

Unsigned = NDArray[np.unsignedinteger[Any]]


class PostingLists(Struct):
    """A list of values for each term. That of `terms[n]` runs from `starts[n]` to `starts[n + 1]`."""

    terms: Unsigned
    starts: NDArray[np.uint32]
    values: Unsigned

    @classmethod
    def of_pairs(cls, terms: Unsigned, values: Unsigned) -> "PostingLists":
        """Make the lists from a term for each value. The terms are in order."""
        is_start = np.ones(len(terms) + 1, bool)
        np.not_equal(terms[1:], terms[:-1], out=is_start[1:-1])
        starts = np.flatnonzero(is_start)
        return cls(terms[starts[:-1]], starts.astype(np.uint32), np.ascontiguousarray(values))

    @classmethod
    def of_members(cls, held: Sequence[Unsigned]) -> "PostingLists":
        """Make lists of the members that hold each term, given the distinct terms of each member."""
        terms = np.concatenate(held)
        members = np.repeat(np.arange(len(held), dtype=np.uint16), [len(one) for one in held])
        if terms.itemsize > 4:
            order = np.argsort(terms, kind="stable")
            return cls.of_pairs(terms[order], members[order])
        # Sorting each pair as one number is ten times as fast.
        pairs = terms.astype("<u8")
        del terms
        pairs <<= 32
        pairs |= members
        pairs.sort()
        return cls.of_pairs(pairs.view("<u4")[1::2], pairs.view("<u2")[::4])

    @property
    def nbytes(self) -> int:
        return self.terms.nbytes + self.starts.nbytes + self.values.nbytes

    def find(self, terms: Unsigned) -> tuple[Indices, Unsigned]:
        """Return the values of some terms, and before them the number of each value's term."""
        numbers, at = ranges(*self.spans(terms, terms))
        return numbers, self.values[at]

    def between(self, first: int, last: int) -> Unsigned:
        """Return the values of the terms from `first` to `last`."""
        term = self.terms.dtype.type
        start, end = self.terms.searchsorted(term(first)), self.terms.searchsorted(term(last), "right")
        return self.values[self.starts[start] : self.starts[end]]

    def spans(self, firsts: Unsigned, lasts: Unsigned) -> tuple[Indices, Indices]:
        """Return where the values of each range of terms start and end.

        The bounds must have the terms' own type, or NumPy would convert the whole mapped array.
        """
        starts, ends = self.terms.searchsorted(firsts), self.terms.searchsorted(lasts, "right")
        return self.starts[starts].astype(np.intp), self.starts[ends].astype(np.intp)
