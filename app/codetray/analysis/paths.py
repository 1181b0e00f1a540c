"""What a file's path says: its words, and the role that it plays in a repository."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain

import numpy as np

from codetray.analysis.keywords import Scores
from codetray.languages.registry import is_code
from codetray.parsing.terms import stem
from codetray.parsing.words import fold, parts, tokens
from codetray.repos.names import printable
from codetray.storage.snapshots import IndexedFile

SHORTEST_PREFIX = 3


class Role(IntEnum):
    """What a file is for."""

    CODE = 0
    TEST = 1
    EXAMPLE = 2
    VENDORED = 3
    TRANSLATION = 4
    PROSE_OR_DATA = 5


_FOLDER_ROLES = {
    Role.VENDORED: "vendor vendors vendored _vendor third_party thirdparty node_modules",
    Role.TRANSLATION: "locale locales translations",
    Role.TEST: "test tests __tests__ spec specs testdata fixtures __mocks__ e2e",
    Role.EXAMPLE: "example examples sample samples demo demos bench benches benchmark benchmarks",
}
_ROLE_OF_FOLDER = {name: role for role, names in _FOLDER_ROLES.items() for name in names.split()}
_TEST_NAME = re.compile(
    r"^(?:test_|tests?\.|conftest\.)|[._-](?:test|spec|unittest|benchmark)s?\.|[a-z](?:Tests?|Spec)\."
)


class PathIndex:
    """The words and the role of each file's path."""

    def __init__(self, files: Sequence[IndexedFile]) -> None:
        self._size = len(files)
        by_folder_word, by_name_word = defaultdict(list), defaultdict(list)
        roles, name_lengths = [], []
        for number, file in enumerate(files):
            folder, _, name = file.path.rpartition("/")
            folder_words, name_words = _folder(folder)[0], _name(name)[0]
            for word in folder_words:
                by_folder_word[word].append(number)
            for word in name_words:
                by_name_word[word].append(number)
            name_lengths.append(len(name_words) or 1)
            roles.append(role_of(file.path, file.language))
        self.roles = np.array(roles, np.intp)
        self._name_lengths = np.array(name_lengths, np.float32)
        self._by_folder_word = {word: np.array(files) for word, files in by_folder_word.items()}
        self._by_name_word = {word: np.array(files) for word, files in by_name_word.items()}
        self._words = sorted({*by_folder_word, *by_name_word})

    def path_share(self, idfs: Mapping[str, float]) -> Scores:
        """Return the share of the query, weighted by idf, that each file's path holds."""
        scores = np.zeros(self._size, np.float32)
        for word, idf in idfs.items():
            holders = np.zeros(self._size, bool)
            for alike in self._alike(word):
                for files in (self._by_folder_word.get(alike), self._by_name_word.get(alike)):
                    if files is not None:
                        holders[files] = True
            scores[holders] += idf
        return scores / np.float32(sum(idfs.values()) or 1)

    def name_share(self, words: Sequence[str]) -> Scores:
        """Return the share of each file name's words that are asked for."""
        found = np.zeros(self._size, np.float32)
        for alike in self._by_name_word.keys() & chain.from_iterable(map(self._alike, words)):
            found[self._by_name_word[alike]] += 1
        return found / self._name_lengths

    def _alike(self, word: str) -> list[str]:
        """Return the words that start with this one or that it starts with, as `config` and `conf` do."""
        if len(word) < SHORTEST_PREFIX:
            return [word]
        start, end = (bisect_left(self._words, bound) for bound in (word, word + "\U0010ffff"))
        return [*(word[:length] for length in range(SHORTEST_PREFIX, len(word))), *self._words[start:end]]


def role_of(path: str, language: str) -> Role:
    folder, _, name = path.rpartition("/")
    own = Role.TEST if _name(name)[1] else Role.CODE if is_code(language) else Role.PROSE_OR_DATA
    return _folder(folder)[1] or own


@lru_cache(maxsize=50_000)
def _folder(path: str) -> tuple[tuple[str, ...], Role | None]:
    roles = (_ROLE_OF_FOLDER.get(name) for name in path.lower().split("/"))
    return stems(path), next(filter(None, roles), None)


@lru_cache(maxsize=50_000)
def _name(name: str) -> tuple[tuple[str, ...], bool]:
    return stems(name.rpartition(".")[0] or name), bool(_TEST_NAME.search(name))


@lru_cache(maxsize=50_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple({stem(part): None for token in tokens(fold(printable(text))) for part in parts(token)})
