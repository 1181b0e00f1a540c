"""Ranking one snapshot's chunks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from codetray.search.keywords import Indices, Scores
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
from codetray.search.view import View
from codetray.storage import contents
from codetray.storage.database import Connection
from codetray.storage.snapshots import IndexedFile

_SHORTLIST = 2000
_CANDIDATES = 120


class Ranked(NamedTuple):
    score: float
    file: IndexedFile
    position: int
    signals: dict[str, float] | None


class Ranking:
    """Words score every chunk. The best of those, and the nearest vectors, are then weighed in full."""

    def __init__(
        self,
        db: Connection,
        view: View,
        question: ParsedQuery,
        meaning: VectorRetriever | None,
        *,
        by_words: bool,
    ) -> None:
        self._db = db
        self._view = view
        self._question = question
        self._meaning = meaning
        self._by_words = by_words
        self._of_chunks, self._of_files = word_signals(view, question) if by_words else ({}, {})
        self._of_files |= role_signal(view, question)

    def best_first(self, allowed_files: Mask, explain: bool) -> Iterator[Ranked]:
        """The work is done at once, and the results are made as they are read."""
        view, question = self._view, self._question
        chunks = self._candidates(allowed_files)
        files = view.file_of_chunk[chunks]
        positions = chunks - view.first_chunk[files]
        signals = self._signals(chunks, files, positions)
        signals["repeat"] = _repeats(files, weighted_sum(signals, question))
        scores = weighted_sum(signals, question)

        def ranked(at: int) -> Ranked:
            parts = (
                {name: float(weight(name, question) * one[at]) for name, one in signals.items()}
                if explain
                else {}
            )
            shown = {name: round(part, 4) for name, part in parts.items() if part}
            return Ranked(
                float(scores[at]), view.files[files[at]], int(positions[at]), shown if explain else None
            )

        return map(ranked, np.argsort(-scores, kind="stable").tolist())

    def _candidates(self, allowed_files: Mask) -> Indices:
        view, question = self._view, self._question
        scores = weighted_sum(self._of_files, question)[view.file_of_chunk]
        candidates = np.zeros(0, np.intp)
        if self._by_words:
            chunk_scores = weighted_sum(self._of_chunks, question)
            scores += chunk_scores
            matched = chunk_scores > 0
            matched[view.first_chunk[self._of_files["file_name"] == 1]] = (
                True  # A file can be asked for by name.
            )
            matches = np.flatnonzero(matched & allowed_files[view.file_of_chunk])
            shortlist = _best(matches, scores[matches], _SHORTLIST)
            repeats = _repeats(view.file_of_chunk[shortlist], scores[shortlist])
            candidates = _best(
                shortlist, scores[shortlist] + weight("repeat", question) * repeats, _CANDIDATES
            )
        if self._meaning is not None:
            chunks, files = self._meaning.neighbours()
            spans = zip(view.first_chunk[files].tolist(), view.chunk_counts[files].tolist(), strict=True)
            best_of_files = [first + scores[first : first + count].argmax() for first, count in spans]
            candidates = np.concatenate([candidates, chunks, np.array(best_of_files, np.intp)])
        return np.unique(candidates)

    def _signals(self, chunks: Indices, files: Indices, positions: Indices) -> Signals:
        signals = {name: values[chunks] for name, values in self._of_chunks.items()}
        signals |= {name: values[files] for name, values in self._of_files.items()}
        if self._meaning is not None:
            signals |= self._meaning.signals(chunks)
        if self._by_words and self._question.describes:
            ids = (self._view.files[file].content_id for file in files.tolist())
            stored = [contents.chunk(self._db, *at) for at in zip(ids, positions.tolist(), strict=True)]
            signals |= definition_signals(stored, self._question)
        return signals


def _best(chunks: Indices, scores: Scores, count: int) -> Indices:
    """In their given order, so that ties always fall the same way."""
    if len(chunks) <= count:
        return chunks
    bar = np.partition(scores, -count)[-count]
    keep = scores > bar
    keep[np.flatnonzero(scores == bar)[: count - keep.sum()]] = True
    return np.compress(keep, chunks)


def _repeats(files: Indices, scores: Scores) -> Scores:
    """It grows with each better chunk of the same file, so that one file cannot fill the page."""
    order = np.lexsort((-scores, files))
    better = np.empty(len(files), np.float32)
    better[order] = np.arange(len(files)) - np.searchsorted(files[order], files[order])
    return np.log1p(better)
