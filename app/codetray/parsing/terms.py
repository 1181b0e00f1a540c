"""A file's keyword index: which terms each chunk holds, and how often.

A posting is one 64-bit number, `term << 32 | chunk << 8 | count`. Sorted postings are an inverted
index, and those of many files merge with one sort. A term is its field (2 bits) and a hash of its
text; a rare collision can only add a weak result.
"""

import re
import threading
from collections.abc import Iterable
from enum import IntEnum

import mmh3
import numpy as np
import Stemmer
from numpy.typing import NDArray

from codetray.parsing.words import is_cjk, parts

Postings = NDArray[np.uint64]

TERM_SHIFT = 32
CHUNK_SHIFT = 8
FIELD_SHIFT = 62
MAX_COUNT = 255
LONGEST_COMPOUND = 3
# A token of more parts than this is data, such as base64, rather than a name.
MOST_PARTS = 10

# To grep, any character outside ASCII ends a word. To search, a letter does not, and an accent is dropped.
_BESIDE_NON_ASCII = re.compile(r"(?<=[^\0-\x7f])\w+|\b\w++(?=[^\0-\x7f])", re.ASCII)
_ASCII_WORD = re.compile(r"\w+", re.ASCII)

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


class Field(IntEnum):
    """The part of a chunk that a term is found in."""

    TEXT = 0
    NAMES = 1  # The words in the names that a chunk defines.
    DEFINES = 2  # Those names, exactly.
    # Neighbouring words of a longer name, joined. They are kept apart so that they add nothing to a length.
    COMPOUNDS = 3


def grep_terms(text: str) -> list[int]:
    """Return the terms of the words that grep sees in a text, where search may see others."""
    return [] if text.isascii() else list(map(_grep_term, _BESIDE_NON_ASCII.findall(text)))


def terms_for_grep(name: str) -> list[int] | None:
    """Return terms that between them find every chunk that spells a name as a word, if there are such."""
    word = max(_ASCII_WORD.findall(name), key=len, default="")
    # These two can be part of a longer token, as in `i++` and `operator<<`.
    if not name.isascii() or len(word.strip("_")) < 2 or word == "operator":
        return None
    return [term(Field.TEXT, keywords(word)[-1]), _grep_term(word)]


def keywords(token: str) -> list[str]:
    """Return the stems of a token's parts, and the whole of it too when it has several."""
    pieces = parts(token)
    if is_cjk(token):
        return pieces
    whole = token.lower().replace("_", "").replace(" ", "")
    if not token[-1].isalnum() and token[-1] != "_":
        return [whole, "operator"] if whole.startswith("operator") else [whole]  # C++ is not C.
    return stems(pieces if pieces == [whole] or not whole else [*pieces, whole])


def compounds(token: str) -> list[str]:
    """Return the stems of a name's inner runs of words, as `websocket` is one of `WebSocketPool`."""
    pieces = parts(token)
    if is_cjk(token) or len(pieces) > MOST_PARTS:
        return []
    return [
        stem("".join(pieces[start : start + length]))
        for length in range(2, min(len(pieces) - 1, LONGEST_COMPOUND) + 1)
        for start in range(len(pieces) - length + 1)
    ]


def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def stems(words: list[str]) -> list[str]:
    with _stemmer_lock:
        return list(_stemmer.stemWords(words))


def term(field: Field, word: str) -> int:
    return field << (FIELD_SHIFT - TERM_SHIFT) | mmh3.hash(word, signed=False) >> 2


def terms(field: Field, words: Iterable[str]) -> NDArray[np.uint32]:
    """Return the `term` of each word."""
    hashes = np.fromiter(map(mmh3.hash, words), np.int32).view(np.uint32)
    return np.asarray(hashes >> 2 | np.uint32(field << (FIELD_SHIFT - TERM_SHIFT)), np.uint32)


def compound_term(field: Field, word: str) -> int:
    """Return the term that a word has where it is only a run of a longer name in that field."""
    return term(Field.COMPOUNDS, f"{field:d} {word}")


def compound_terms(field: Field, words: Iterable[str]) -> NDArray[np.uint32]:
    """Return the `compound_term` of each word."""
    prefix = f"{field:d} "
    return terms(Field.COMPOUNDS, [prefix + word for word in words])


def chunks_and_counts(postings: Postings) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    return (postings >> CHUNK_SHIFT & 0xFFFFFF).astype(np.intp), (postings & MAX_COUNT).astype(np.float32)


def _grep_term(word: str) -> int:
    """Return a term that no search asks for, and that adds nothing to a chunk's length."""
    return term(Field.COMPOUNDS, f"grep {word}")
