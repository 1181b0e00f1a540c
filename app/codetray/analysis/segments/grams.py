"""The n-grams by which an exact search rules texts out without reading them.

A gram is four bytes of a folded text, read as one number. Trigrams are too common in large files, and leave
far more text to be read. `docs/performance.md` has the figures.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from codetray.analysis.arrays import Mask
from codetray.analysis.segments.lists import PostingLists

Grams = NDArray[np.uint32]

_LENGTH = 4
# A literal of three bytes is looked up as all the grams that start with it. A shorter one is everywhere.
_SHORTEST_LITERAL = 3
# The rarest grams of a literal rule out nearly all that the others would.
_GRAMS_USED = 12


@dataclass(frozen=True)
class AllOf:
    """A text must meet each of these requirements. With none, any text will do."""

    parts: tuple["Requirement", ...] = ()


@dataclass(frozen=True)
class AnyOf:
    """A text must meet one of these requirements."""

    parts: tuple["Requirement", ...]


# This is what a text must hold for a search to match in it. A string is a literal, in any case.
Requirement = str | AllOf | AnyOf
# Given the lists of some texts and their number, this says which of them may meet a requirement.
Sieve = Callable[[PostingLists, int], Mask]


def grams_of(text: bytes) -> Grams:
    """Return the distinct grams of a UTF-8 text, in order."""
    if text.isascii():
        folded = text.lower()
    else:
        # A query with an accent is matched against the composed form, and any other against the text itself.
        forms = dict.fromkeys([decoded := text.decode(), unicodedata.normalize("NFC", decoded)])
        folded = _folded("\n".join(forms))
    grams = np.sort(_windows(folded + b"\n"))  # The line end lets the last three bytes start a gram.
    return np.append(grams[:1], grams[1:].compress(grams[1:] != grams[:-1]))


def sieve_for(required: Requirement) -> Sieve:
    if isinstance(required, str):
        return _sieve_for_literal(_folded(required))
    sieves = [sieve_for(one) for one in required.parts]
    is_all = isinstance(required, AllOf)

    def sieve(lists: PostingLists, size: int) -> Mask:
        passed = np.full(size, is_all)
        for one in sieves:
            passed = passed & one(lists, size) if is_all else passed | one(lists, size)
        return passed

    return sieve


def _sieve_for_literal(literal: bytes) -> Sieve:
    if len(literal) < _SHORTEST_LITERAL:
        return sieve_for(AllOf())
    firsts, lasts = (np.unique(_windows(literal.ljust(_LENGTH, filler))) for filler in (b"\0", b"\xff"))

    def sieve(lists: PostingLists, size: int) -> Mask:
        starts, ends = lists.spans(firsts, lasts)
        passed = np.ones(size, bool)
        for at in np.argsort(ends - starts)[:_GRAMS_USED].tolist():
            holds = np.zeros(size, bool)
            holds[lists.values[starts[at] : ends[at]]] = True
            passed &= holds
            if not passed.any():
                break
        return passed

    return sieve


def _folded(text: str) -> bytes:
    # Unlike `lower`, this treats a letter the same wherever it stands, so a part folds as the whole does.
    return text.casefold().encode()


def _windows(data: bytes) -> Grams:
    return np.ndarray(max(len(data) - _LENGTH + 1, 0), ">u4", data, strides=(1,)).astype(np.uint32)
