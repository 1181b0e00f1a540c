"""Builds the keyword index of files. `terms` describes its format."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codetray.parsing.chunks import Chunk
from codetray.parsing.terms import CHUNK_SHIFT, MAX_COUNT, TERM_SHIFT, Field, Postings, grep_terms, terms
from codetray.parsing.vocabulary import Numbers, Vocabulary, numbered
from codetray.parsing.words import cjk_characters, fold, tokens


class _Found(NamedTuple):
    """Terms, each with the chunk that it was found in."""

    terms: NDArray[np.uint32]
    chunks: Numbers


def postings_of(files: Sequence[tuple[str, Sequence[Chunk]]]) -> list[Postings]:
    """Return the postings of each text with its chunks. Files share words, so many at once cost less."""
    bodies = [body for text, chunks in files for body in _bodies(text, chunks)]
    names = [list(map(fold, chunk.names)) for _, chunks in files for chunk in chunks]
    found = [*_from_tokens(bodies, names), _defined(names), *_beyond_ascii(bodies)]
    ends = np.cumsum([len(chunks) for _, chunks in files])
    return [_counted(found, end - len(chunks), end) for (_, chunks), end in zip(files, ends, strict=True)]


def _bodies(text: str, chunks: Sequence[Chunk]) -> list[str]:
    lines = text.split("\n")
    return ["\n".join(lines[chunk.start_line - 1 : chunk.end_line]) for chunk in chunks]


def _from_tokens(bodies: list[str], names: list[list[str]]) -> Iterator[_Found]:
    """Yield the terms of the tokens in the chunks' bodies, and then of those in their names."""
    in_bodies = [tokens(fold(body)) for body in bodies]
    in_names = [tokens("\n".join(own)) for own in names]
    distinct, numbers = numbered(chain(*in_bodies, *in_names))
    vocabulary = Vocabulary(distinct)
    for field, groups in (Field.TEXT, in_bodies), (Field.NAMES, in_names):
        chunks = _chunk_of_each(groups)
        own, numbers = np.split(numbers, [len(chunks)])
        found, sizes = vocabulary.terms_of(field, own)
        yield _Found(found, np.repeat(chunks, sizes))


def _defined(names: list[list[str]]) -> _Found:
    return _Found(terms(Field.DEFINES, chain(*names)), _chunk_of_each(names))


def _beyond_ascii(bodies: list[str]) -> Iterator[_Found]:
    """Yield the terms that only text outside ASCII has."""
    # One CJK character is often a word, and a query may be just that.
    singles = [cjk_characters(fold(body)) for body in bodies]
    yield _Found(terms(Field.TEXT, chain(*singles)), _chunk_of_each(singles))
    for_grep = [grep_terms(body) for body in bodies]
    yield _Found(np.fromiter(chain(*for_grep), np.uint32), _chunk_of_each(for_grep))


def _chunk_of_each(groups: Sequence[Sequence[object]]) -> Numbers:
    """Return the chunk of every item in a row, given the items of each chunk."""
    return np.repeat(np.arange(len(groups)), np.fromiter(map(len, groups), np.intp))


def _counted(found: list[_Found], first: int, end: int) -> Postings:
    """Return the postings of the file that has the chunks from `first` up to `end`."""
    occurrences = []
    for one in found:
        own = slice(*np.searchsorted(one.chunks, [first, end]))
        chunks = (one.chunks[own] - first).astype(np.uint64)
        occurrences.append(one.terms[own].astype(np.uint64) << TERM_SHIFT | chunks << CHUNK_SHIFT)
    postings, counts = np.unique(np.concatenate(occurrences), return_counts=True)
    return np.asarray(postings | np.minimum(counts, MAX_COUNT).astype(np.uint64), "<u8")
