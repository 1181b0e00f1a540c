"""Finding files by the words of their paths."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, takewhile
from operator import eq

import numpy as np

from codetray.analysis.arrays import Indices, Mask, Scores, ranges
from codetray.languages.registry import FOLDER_STEMS
from codetray.languages.spec import file_stem
from codetray.parsing import terms
from codetray.parsing.vocabulary import numbered, parts_of_each
from codetray.parsing.words import fold, parts, tokens
from codetray.repos.names import printable
from codetray.system.lazy import lazy_property

SHORTEST_PREFIX = 3


class PathIndex:
    """The words of each file's path."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths
        self._size = len(paths)

    def path_share(self, idfs: Mapping[str, float], in_repo_name: Callable[[str], Mask]) -> Scores:
        """Return the share of the query, by idf, that each file's path holds, with its repository's name."""
        scores = np.zeros(self._size, np.float32)
        for word, idf in idfs.items():
            holders = self._folders.holding(word) | self._names.holding(word) | in_repo_name(word)
            scores[holders] += idf
        return scores / np.float32(sum(idfs.values()) or 1)

    def name_share(self, words: Iterable[str]) -> Scores:
        """Return the share of each file name's words that are asked for."""
        return self._names.share(words)

    def ending_like(self, steps: Sequence[str]) -> list[tuple[int, int]]:
        """Return each file that is named by the last of these steps, with how many of them it ends in."""
        return [
            (sum(takewhile(bool, map(eq, own, reversed(steps)))), number)
            for own, number in self._by_stem.get(steps[-1], ())
        ]

    @lazy_property
    def _by_stem(self) -> dict[str, list[tuple[tuple[str, ...], int]]]:
        """Each file's steps in reverse, with its number. A package's own file goes by its folder too."""
        found = defaultdict(list)
        for number, path in enumerate(self.paths):
            own = tuple(reversed(steps_of(path)))
            found[own[0]].append((own, number))
            if own[0] in FOLDER_STEMS and own[1:]:
                found[own[1]].append((own[1:], number))
        return dict(found)

    @lazy_property
    def _folders(self) -> "_Labels":
        return _Labels(path.rpartition("/")[0] for path in self.paths)

    @lazy_property
    def _names(self) -> "_Labels":
        return _Labels(map(file_stem, self.paths))


class _Labels:
    """The words of a label that each file has, such as its folder. Many files have the same one."""

    def __init__(self, labels: Iterable[str]) -> None:
        numbers: dict[str, int] = {}
        self._of_file = np.array([numbers.setdefault(one, len(numbers)) for one in labels], np.intp)
        parts, owners = parts_of_each([fold(printable(one)) for one in numbers])
        distinct, picks = numbered(parts)
        stemmed = terms.stems(distinct)
        self._words = sorted(set(stemmed))
        self._number_of = {word: number for number, word in enumerate(self._words)}
        words = np.array([self._number_of[one] for one in stemmed], np.intp)[picks]
        # Each word has a run of the labels that hold it.
        words, self._labels = np.divmod(np.unique(words * len(numbers) + owners), len(numbers) or 1)
        self._starts = words.searchsorted(np.arange(len(self._words) + 1))
        self._lengths = np.bincount(self._labels, minlength=len(numbers)).clip(min=1)

    def holding(self, word: str) -> Mask:
        """Return which files have a word like this one."""
        return (self._counts(self._alike(word)) > 0)[self._of_file]

    def share(self, words: Iterable[str]) -> Scores:
        """Return the share of each file's words that are like any of these."""
        counts = self._counts(set(chain.from_iterable(map(self._alike, words))))
        shares: Scores = (counts / self._lengths).astype(np.float32)
        return shares[self._of_file]

    def _counts(self, words: Iterable[str]) -> Indices:
        known = np.array([self._number_of[one] for one in words if one in self._number_of], np.intp)
        _, at = ranges(self._starts[known], self._starts[known + 1])
        return np.bincount(self._labels[at], minlength=len(self._lengths))

    def _alike(self, word: str) -> list[str]:
        """Return the words that start with this one or that it starts with, as `config` and `conf` do."""
        if len(word) < SHORTEST_PREFIX:
            return [word]
        start, end = (bisect_left(self._words, bound) for bound in (word, word + "\U0010ffff"))
        return [*(word[:length] for length in range(SHORTEST_PREFIX, len(word))), *self._words[start:end]]


def steps_of(path: str) -> list[str]:
    """Return a path's folders and its name without the extension, which a compiler may have changed."""
    return [*path.split("/")[:-1], file_stem(path)]


@lru_cache(maxsize=50_000)
def stems(text: str) -> tuple[str, ...]:
    words = [part for token in tokens(fold(printable(text))) for part in parts(token)]
    return tuple(dict.fromkeys(terms.stems(words)))
