"""Finding files by the words of their paths."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, takewhile
from operator import eq

import numpy as np

from codetray.analysis.arrays import Scores
from codetray.languages.registry import FOLDER_STEMS
from codetray.parsing.terms import stem
from codetray.parsing.words import fold, parts, tokens
from codetray.repos.names import printable
from codetray.storage.snapshots import IndexedFile
from codetray.system.lazy import lazy_property

SHORTEST_PREFIX = 3


class PathIndex:
    """The words of each file's path."""

    def __init__(self, files: Sequence[IndexedFile]) -> None:
        self._files = files
        self._size = len(files)
        by_folder_word, by_name_word = defaultdict(list), defaultdict(list)
        name_lengths = []
        for number, file in enumerate(files):
            folder, _, name = file.path.rpartition("/")
            folder_words, name_words = stems(folder), stems(name.rpartition(".")[0] or name)
            for word in folder_words:
                by_folder_word[word].append(number)
            for word in name_words:
                by_name_word[word].append(number)
            name_lengths.append(len(name_words) or 1)
        self._name_lengths = np.array(name_lengths, np.float32)
        self._by_folder_word = {word: np.array(files) for word, files in by_folder_word.items()}
        self._by_name_word = {word: np.array(files) for word, files in by_name_word.items()}
        self._words = sorted({*by_folder_word, *by_name_word})

    def path_share(self, idfs: Mapping[str, float], repo_name: str) -> Scores:
        """Return the share of the query, by idf, that each file's path holds, with the repository's name."""
        scores = np.zeros(self._size, np.float32)
        for word, idf in idfs.items():
            holders = np.full(self._size, word in stems(repo_name))
            for alike in self._alike(word):
                for files in (self._by_folder_word.get(alike), self._by_name_word.get(alike)):
                    if files is not None:
                        holders[files] = True
            scores[holders] += idf
        return scores / np.float32(sum(idfs.values()) or 1)

    def name_share(self, words: Iterable[str]) -> Scores:
        """Return the share of each file name's words that are asked for."""
        found = np.zeros(self._size, np.float32)
        for alike in self._by_name_word.keys() & chain.from_iterable(map(self._alike, words)):
            found[self._by_name_word[alike]] += 1
        return found / self._name_lengths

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
        for number, file in enumerate(self._files):
            own = tuple(reversed(steps_of(file.path)))
            found[own[0]].append((own, number))
            if own[0] in FOLDER_STEMS and own[1:]:
                found[own[1]].append((own[1:], number))
        return dict(found)

    def _alike(self, word: str) -> list[str]:
        """Return the words that start with this one or that it starts with, as `config` and `conf` do."""
        if len(word) < SHORTEST_PREFIX:
            return [word]
        start, end = (bisect_left(self._words, bound) for bound in (word, word + "\U0010ffff"))
        return [*(word[:length] for length in range(SHORTEST_PREFIX, len(word))), *self._words[start:end]]


def steps_of(path: str) -> list[str]:
    """Return a path's folders and its name without the extension, which a compiler may have changed."""
    *folders, name = path.split("/")
    return [*folders, name.rpartition(".")[0] or name]


@lru_cache(maxsize=50_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple({stem(part): None for token in tokens(fold(printable(text))) for part in parts(token)})
