"""Ranking one snapshot's chunks."""

from typing import NamedTuple

import numpy as np

from codetray.analysis.keywords import Indices, Scores
from codetray.analysis.search_index import SearchIndex
from codetray.analysis.sources import StoredFiles
from codetray.search.query import ParsedQuery
from codetray.search.signals import (
    Signals,
    definition_signals,
    role_signal,
    weight,
    weighted_sum,
    word_signals,
)
from codetray.search.vectors import Mask, VectorRetriever
from codetray.storage.snapshots import IndexedFile

_SHORTLIST = 2000
_CANDIDATES = 120


class Ranked(NamedTuple):
    """A chunk's score. `position` is the chunk's number within its file."""

    score: float
    file: IndexedFile
    position: int
    signals: dict[str, float] | None


class Ranking:
    """The ranking of one snapshot's chunks for one query.

    BM25 scores every chunk. The best of those, and those with the nearest vectors, then get every signal.
    """

    def __init__(
        self,
        stored: StoredFiles,
        index: SearchIndex,
        query: ParsedQuery,
        vectors: VectorRetriever | None,
        *,
        by_words: bool,
    ) -> None:
        self._stored = stored
        self._index = index
        self._query = query
        self._vectors = vectors
        self._by_words = by_words
        self._of_chunks, self._of_files = word_signals(index, query) if by_words else ({}, {})
        self._of_files |= role_signal(index, query)

    def best_first(self, allowed_files: Mask, explain: bool) -> list[Ranked]:
        index, query = self._index, self._query
        chunks = self._candidates(allowed_files)
        files = index.file_of_chunk[chunks]
        own_files = [index.files[file] for file in files.tolist()]
        positions = (chunks - index.first_chunk[files]).tolist()
        signals = self._signals(chunks, files)
        if self._by_words and query.describes:
            signals |= definition_signals(self._stored.chunks(zip(own_files, positions, strict=True)), query)
        signals["repeat"] = _repeats(files, weighted_sum(signals, query))
        scores = weighted_sum(signals, query)

        def explained(at: int) -> dict[str, float]:
            parts = {name: float(weight(name, query) * one[at]) for name, one in signals.items()}
            return {name: round(part, 4) for name, part in parts.items() if part}

        order = np.argsort(-scores, kind="stable")
        return [
            Ranked(score, own_files[at], positions[at], explained(at) if explain else None)
            for at, score in zip(order.tolist(), scores[order].tolist(), strict=True)
        ]

    def _candidates(self, allowed_files: Mask) -> Indices:
        index, query = self._index, self._query
        scores = weighted_sum(self._of_files, query)[index.file_of_chunk]
        candidates = np.zeros(0, np.intp)
        if self._by_words:
            chunk_scores = weighted_sum(self._of_chunks, query)
            scores += chunk_scores
            matched = chunk_scores > 0
            # A file can be asked for by its name alone.
            matched[index.first_chunk[self._of_files["file_name"] == 1]] = True
            matches = np.flatnonzero(matched & allowed_files[index.file_of_chunk])
            shortlist = _best(matches, scores[matches], _SHORTLIST)
            repeats = _repeats(index.file_of_chunk[shortlist], scores[shortlist])
            candidates = _best(shortlist, scores[shortlist] + weight("repeat", query) * repeats, _CANDIDATES)
        if self._vectors is not None:
            chunks, files = self._vectors.neighbours()
            spans = zip(index.first_chunk[files].tolist(), index.chunk_counts[files].tolist(), strict=True)
            best_of_files = [first + scores[first : first + count].argmax() for first, count in spans]
            candidates = np.concatenate([candidates, chunks, np.array(best_of_files, np.intp)])
        return np.unique(candidates)

    def _signals(self, chunks: Indices, files: Indices) -> Signals:
        signals = {name: values[chunks] for name, values in self._of_chunks.items()}
        signals |= {name: values[files] for name, values in self._of_files.items()}
        if self._vectors is not None:
            signals |= self._vectors.signals(chunks)
        return signals


def _best(chunks: Indices, scores: Scores, count: int) -> Indices:
    """Return the `count` best chunks in their given order, so that ties always fall the same way."""
    if len(chunks) <= count:
        return chunks
    bar = np.partition(scores, -count)[-count]
    keep = scores > bar
    keep[np.flatnonzero(scores == bar)[: count - keep.sum()]] = True
    return np.compress(keep, chunks)


def _repeats(files: Indices, scores: Scores) -> Scores:
    """Return a penalty that grows with each better chunk of the same file, so that no file fills the page."""
    order = np.lexsort((-scores, files))
    better = np.empty(len(files), np.float32)
    better[order] = np.arange(len(files)) - np.searchsorted(files[order], files[order])
    return np.log1p(better)
