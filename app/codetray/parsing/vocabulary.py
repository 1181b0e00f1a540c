"""The terms of many tokens at once, as `keywords` and `compounds` give them for one.

Names share most of their words. Here each distinct word is stemmed and hashed once, and NumPy does the rest.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codetray.parsing.terms import (
    LONGEST_COMPOUND,
    MOST_PARTS,
    Field,
    compound_terms,
    compounds,
    keywords,
    stems,
    terms,
)
from codetray.parsing.words import parts, tokens

Numbers = NDArray[np.intp]

_IS_PLAIN = re.compile(r"\w+", re.ASCII).fullmatch
_IS_PLAIN_PATH = re.compile(r"[\w./-]*", re.ASCII).fullmatch
_SEPARATOR = re.compile(r"[./-]")


class _Uses(NamedTuple):
    """Which tokens have which words: the token `owners[n]` has `words[picks[n]]`."""

    words: list[str]
    picks: Numbers
    owners: Numbers


class Vocabulary:
    """The terms of distinct tokens, each of which is known by its position among them."""

    def __init__(self, tokens: Sequence[str]) -> None:
        is_plain = np.fromiter(map(bool, map(_IS_PLAIN, tokens)), bool, len(tokens))
        plain = _PlainNames(list(compress(tokens, is_plain.tolist())), np.flatnonzero(is_plain))
        positions = np.flatnonzero(~is_plain)
        others = [tokens[position] for position in positions.tolist()]
        words = [*plain.keywords(), _listed(list(map(keywords, others)), positions)]
        runs = [*plain.compounds(), _listed(list(map(compounds, others)), positions)]

        owners = np.concatenate([uses.owners for uses in (*words, *runs)])
        by_token = np.argsort(owners, kind="stable")
        self._sizes = np.bincount(owners, minlength=len(tokens))
        self._ends = np.cumsum(self._sizes)
        self._terms = {
            field: np.concatenate(
                [terms(field, uses.words)[uses.picks] for uses in words]
                + [compound_terms(field, uses.words)[uses.picks] for uses in runs]
            )[by_token]
            for field in (Field.TEXT, Field.NAMES)
        }

    def terms_of(self, field: Field, tokens: Numbers) -> tuple[NDArray[np.uint32], Numbers]:
        """Return the terms of these tokens in a row, and how many each token has."""
        sizes = self._sizes[tokens]
        shifts = np.repeat(self._ends[tokens] - np.cumsum(sizes), sizes)
        return self._terms[field][shifts + np.arange(len(shifts))], sizes


def numbered(words: Iterable[str]) -> tuple[list[str], Numbers]:
    """Return the distinct words, and the position among them of each word that was given."""
    positions = defaultdict[str, int](count().__next__)
    numbers = np.fromiter(map(positions.__getitem__, words), np.intp)
    return list(positions), numbers


def parts_of_each(texts: Sequence[str]) -> tuple[list[str], Numbers]:
    """Return the `parts` of the `tokens` of many short texts, and the number of the text that has each."""
    is_plain = np.fromiter(map(bool, map(_IS_PLAIN_PATH, texts)), bool, len(texts))
    plain, sizes = _parts_of_lines(_SEPARATOR.sub("_", "\n".join([*compress(texts, is_plain.tolist()), ""])))
    others = [[part for token in tokens(one) for part in parts(token)] for one in compress(texts, ~is_plain)]
    owners = np.concatenate([np.flatnonzero(is_plain), np.flatnonzero(~is_plain)])
    return [*plain, *chain(*others)], np.repeat(
        owners, np.append(sizes, list(map(len, others))).astype(np.intp)
    )


class _PlainNames:
    """Tokens of nothing but ASCII letters, digits and underscores, taken apart."""

    def __init__(self, names: list[str], positions: Numbers) -> None:
        self._text = "\n".join([*names, ""])
        self._positions = positions
        every, self._sizes = _parts_of_lines(self._text)
        self._words, self._parts = numbered(every)
        self._owners = np.repeat(positions, self._sizes)

    def keywords(self) -> Iterator[_Uses]:
        yield _Uses(stems(self._words), self._parts, self._owners)
        has_several = self._sizes > 1
        wholes = list(compress(self._text.lower().replace("_", "").split("\n"), has_several.tolist()))
        yield _Uses(stems(wholes), np.arange(len(wholes)), self._positions[has_several])

    def compounds(self) -> Iterator[_Uses]:
        """Yield the runs of each length, every one of which is a shorter run and the word after it."""
        sizes, ends = np.repeat(self._sizes, self._sizes), np.repeat(np.cumsum(self._sizes), self._sizes)
        runs = words = np.array(self._words, object)
        starts = np.flatnonzero(sizes <= MOST_PARTS)
        picks = self._parts[starts]
        for length in range(2, LONGEST_COMPOUND + 1):
            fits = (starts + length <= ends[starts]) & (length < sizes[starts])
            starts = starts[fits]
            pairs = picks[fits] * len(words) + self._parts[starts + length - 1]
            pairs, picks = np.unique(pairs, return_inverse=True)
            runs = runs[pairs // len(words)] + words[pairs % len(words)]
            yield _Uses(stems(runs.tolist()), picks, self._owners[starts])


def _parts_of_lines(text: str) -> tuple[list[str], Numbers]:
    """Return in a row the `parts` of a plain name on each line, and how many each name has."""
    codes = np.frombuffer(f"\n{text}\n".encode(), np.uint8)
    upper, lower, digit = ((codes >= first) & (codes <= last) for first, last in (b"AZ", b"az", b"09"))
    letter = upper | lower
    before, here, after, beyond = slice(-3), slice(1, -2), slice(2, -1), slice(3, None)
    # The last capital of `HTTPServer` starts a word, but not that of `URLs`.
    starts_word = lower[after] & ((codes[after] != ord("s")) | lower[beyond])
    starts = 1 + np.flatnonzero(
        (letter[here] & ~letter[before])
        | (digit[here] & ~digit[before])
        | (upper[here] & (lower[before] | starts_word))
    )
    spaced = np.insert(codes, starts, ord(" ")).tobytes().lower().replace(b"_", b" ")
    line_ends = np.flatnonzero(codes[:-1] == ord("\n"))
    return spaced.decode().split(), np.diff(np.searchsorted(starts, line_ends))


def _listed(words: list[list[str]], positions: Numbers) -> _Uses:
    """Return the uses of the tokens at these positions, given the words of each."""
    sizes = np.fromiter(map(len, words), np.intp)
    return _Uses(*numbered(chain.from_iterable(words)), np.repeat(positions, sizes))
