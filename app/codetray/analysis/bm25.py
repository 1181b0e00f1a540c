"""BM25 over several indexes at once, which then score as their union would."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from codetray.analysis.arrays import Indices, Scores
from codetray.system.lazy import lazy_property

_K1 = 1.2
_B = 0.75


@dataclass(frozen=True)
class Occurrences:
    """How often each word of a query is in each document of one index, such as a chunk, a file or a commit.

    `words`, `documents` and `counts` have an entry for each word in each document that has it.
    """

    word_count: int
    words: Indices
    documents: Indices
    counts: Scores
    lengths: Scores  # In words, by document.
    document_of: Indices  # By the index's own numbers. Equal texts are one document.
    document_count: int
    total_length: float


class PooledWords:
    """A query's words in some indexes. Its methods take a weight for each word, and score every document."""

    def __init__(self, every: Sequence[Occurrences]) -> None:
        self._every = every
        count, length = sum(one.document_count for one in every), sum(one.total_length for one in every)
        self._mean_length = length / count if length else 1.0
        self.holders: Indices = np.sum([np.bincount(one.words, minlength=one.word_count) for one in every], 0)
        self.idfs: Scores = np.log((count + 1) / (self.holders + 0.5)).astype(np.float32)
        self.greatest_idf = math.log(2 * (count + 1))

    def bm25(self, weights: Scores) -> Scores:
        weighted = weights * self.idfs
        pairs = zip(self._every, self._saturated, strict=True)
        return self._totals(weighted[one.words] * saturated for one, saturated in pairs)

    def coverage(self, weights: Scores) -> Scores:
        """Return the share of the query, by idf, that each document holds."""
        weighted = weights * self.idfs
        return self._totals(weighted[one.words] for one in self._every) / np.float32(weighted.sum() or 1)

    @lazy_property
    def _saturated(self) -> list[Scores]:
        base, slope = np.float32(_K1 * (1 - _B)), np.float32(_K1 * _B / self._mean_length)
        norms = (base + slope * one.lengths[one.documents] for one in self._every)
        return [
            np.divide(one.counts, one.counts + norm, dtype=np.float32)
            for one, norm in zip(self._every, norms, strict=True)
        ]

    def _totals(self, values: Iterable[Scores]) -> Scores:
        pairs = zip(self._every, values, strict=True)
        totals = [np.bincount(one.documents, own, len(one.lengths))[one.document_of] for one, own in pairs]
        return np.concatenate(totals, dtype=np.float32)
