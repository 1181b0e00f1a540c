"""The signals that go by the query's words: BM25 of chunks and files, and the words of paths."""

from typing import NamedTuple

import numpy as np

from codetray.analysis.arrays import Mask, Scores
from codetray.analysis.bm25 import PooledWords
from codetray.parsing.terms import Field
from codetray.search.query import ParsedQuery
from codetray.search.query.intent import QueryKind
from codetray.search.signals import Signals
from codetray.search.union import UnionIndex

# A changelog or a test often matches better than any code, but sets the scale only if it is this much better.
_MOST_ABOVE_THE_BEST = 1.5


class WordSignals(NamedTuple):
    of_chunks: Signals
    of_files: Signals
    rarity: dict[str, float]  # Each word's idf, as a share of the greatest that there can be.


def word_signals(union: UnionIndex, query: ParsedQuery, wanted_files: Mask) -> WordSignals:
    """Return the signals of every chunk and file. Scores are shares of the best among the wanted files."""
    (chunks, files), (chunk_names, file_names) = (
        map(PooledWords, zip(*(one.words[field] for one in union.members), strict=True))
        for field in (Field.TEXT, Field.NAMES)
    )
    whole, title = query.weights, query.weights_of(query.title_words)
    file_masks = union.allowed, wanted_files
    chunk_masks = union.allowed[union.file_of_chunk], wanted_files[union.file_of_chunk]
    idfs = dict(zip(query.words, chunks.idfs.tolist(), strict=True))

    def path_share(weights: dict[str, float]) -> Scores:
        return union.joined(lambda one: one.index.paths.path_share(weights, one.in_repo_name))

    of_chunks = {
        "chunk_text": _scaled(chunks.bm25(whole), *chunk_masks),
        "chunk_names": _scaled(chunk_names.bm25(title), *chunk_masks),
        "coverage": chunks.coverage(title),
    }
    of_files = {
        "file_text": _scaled(files.bm25(whole), *file_masks),
        "file_names": _scaled(file_names.bm25(title), *file_masks),
        "path": path_share({word: idfs[word] for word in idfs if word in query.title_words}),
        "file_name": union.joined(lambda one: one.index.paths.name_share(query.title_words)),
    }
    if query.kind is QueryKind.REPORT:
        of_chunks["title_in_chunk"] = _scaled(chunks.bm25(title), *chunk_masks)
        of_files["file_coverage"] = files.coverage(title)
        of_files["title_in_file"] = _scaled(files.bm25(title), *file_masks)
        weighted = {word: idfs[word] * times for word, times in query.words.items()}
        of_files["path_words"] = _scaled(path_share(weighted), *file_masks)
    rarity = {word: idf / chunks.greatest_idf for word, idf in idfs.items()}
    return WordSignals(of_chunks, of_files, rarity)


def _scaled(scores: Scores, allowed: Mask, wanted: Mask) -> Scores:
    best = max(
        scores.max(initial=0, where=wanted), scores.max(initial=0, where=allowed) / _MOST_ABOVE_THE_BEST
    )
    return scores / np.float32(best or 1)
