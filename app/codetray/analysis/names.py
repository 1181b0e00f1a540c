"""The defined names that are like a typed one."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile

from rapidfuzz import fuzz, process

from codetray.parsing.words import fold

_LEAST_LIKENESS = 75
_MOST_ALIKE = 20
_SHORTEST_PART = 3


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for name in sorted(names):
            self._spellings[_plain(name)].append(name)
        self._plain = sorted(self._spellings)

    def like(self, typed: str) -> Iterator[str]:
        """Yield the name itself, then those that differ in style, start with it, hold it or nearly are it."""
        yield typed
        seen = set()
        for plain in self._like(_plain(typed)):
            if plain not in seen:
                seen.add(plain)
                yield from (name for name in self._spellings.get(plain, ()) if name != typed)

    def _like(self, typed: str) -> Iterator[str]:
        after = self._plain[bisect_left(self._plain, typed) :]
        yield from sorted(takewhile(lambda name: name.startswith(typed), after), key=len)
        if len(typed) >= _SHORTEST_PART:
            yield from sorted((name for name in self._plain if typed in name), key=len)
            alike = process.extract(
                typed, self._plain, scorer=fuzz.ratio, limit=_MOST_ALIKE, score_cutoff=_LEAST_LIKENESS
            )
            yield from (name for name, _, _ in alike)


def _plain(name: str) -> str:
    """Return a name without its style and accents, so that `makePassword` equals `make_password`."""
    return fold(name).lower().replace("_", "") or name
