"""Ranking one snapshot's chunks."""

from typing import NamedTuple

import numpy as np

from codetray.search.keywords import Indices, Scores
from codetray.search.meaning import Mask, Meaning
from codetray.search.question import Question
from codetray.search.signals import WEIGHTS, standing_signals, weighted_sum, word_signals
from codetray.search.view import View
from codetray.storage.snapshots import IndexedFile

_SHORTLIST = 2000
_CANDIDATES = 250


class Ranked(NamedTuple):
    score: float
    file: IndexedFile
    position: int


def rank(
    view: View, question: Question, allowed_files: Mask, meaning: Meaning | None, *, by_words: bool = True
) -> list[Ranked]:
    """Best first. Words score every chunk; the best of those and the nearest vectors are then weighed."""
    standing = standing_signals(view, question)
    scores = weighted_sum(standing if by_words else {"side_role": standing["side_role"]})[view.file_of_chunk]
    candidates = np.zeros(0, np.intp)
    if by_words:
        of_chunks, of_files = word_signals(view, question)
        chunk_scores = weighted_sum(of_chunks)
        scores += chunk_scores + weighted_sum(of_files)[view.file_of_chunk]
        matched = chunk_scores > 0
        matched[view.first_chunk[of_files["file_name"] == 1]] = True  # A file can be asked for by name.
        matches = np.flatnonzero(matched & allowed_files[view.file_of_chunk])
        shortlist = _best(matches, scores[matches], _SHORTLIST)
        candidates = _best(shortlist, _with_repeats(view, shortlist, scores[shortlist]), _CANDIDATES)
    if meaning is not None:
        chunks, files = meaning.neighbours(allowed_files)
        spans = zip(view.first_chunk[files], view.chunk_counts[files], strict=True)
        best_of_files = np.array(
            [first + scores[first : first + count].argmax() for first, count in spans], np.intp
        )
        candidates = np.concatenate([candidates, chunks, best_of_files])

    candidates = np.unique(candidates)
    totals = scores[candidates]
    if meaning is not None:
        totals += weighted_sum(meaning.signals(candidates))
    totals = _with_repeats(view, candidates, totals)
    order = np.argsort(-totals, kind="stable")
    chunks = candidates[order]
    files = view.file_of_chunk[chunks]
    rows = zip(
        totals[order].tolist(), files.tolist(), (chunks - view.first_chunk[files]).tolist(), strict=True
    )
    return [Ranked(score, view.files[file], position) for score, file, position in rows]


def _best(chunks: Indices, scores: Scores, count: int) -> Indices:
    """In their given order, so that ties always fall the same way."""
    if len(chunks) <= count:
        return chunks
    bar = np.partition(scores, -count)[-count]
    keep = scores > bar
    keep[np.flatnonzero(scores == bar)[: count - keep.sum()]] = True
    return np.compress(keep, chunks)


def _with_repeats(view: View, chunks: Indices, scores: Scores) -> Scores:
    """Lower each chunk for every better one of its file, so that one file cannot fill the page."""
    files = view.file_of_chunk[chunks]
    order = np.lexsort((-scores, files))
    better = np.empty(len(chunks), np.float32)
    better[order] = np.arange(len(chunks)) - np.searchsorted(files[order], files[order])
    return scores + np.float32(WEIGHTS["repeat"]) * better
