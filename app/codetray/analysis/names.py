"""The defined names that are like a typed one.

Names are searched in listings, which hold a line for each: its plain form, a tab, and its spelling. As
strings in a list, the millions of names in a large repository would take a gigabyte.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice

from rapidfuzz import fuzz, process

from codetray.parsing.words import fold

_LEAST_LIKENESS = 75
_MOST_ALIKE = 20
_SHORTEST_PART = 3

Listings = Callable[[], Iterable[bytes]]
_Spellings = dict[str, set[str]]


def as_listing(names: Iterable[str]) -> bytes:
    lines = "".join(f"\n{_plain(name)}\t{name}" for name in sorted(names))
    return f"{lines}\n".encode(errors="surrogatepass")


def names_like(typed: str, listings: Listings, defined: Container[str]) -> Iterator[str]:
    """Yield the name itself, then those that differ in style, start with it, hold it or nearly are it.

    The listings may hold more names than are `defined`.
    """
    yield typed
    seen = {typed}
    for names in _like(_plain(typed), listings, defined):
        yield from (name for name in names if name not in seen)
        seen.update(names)


def _like(typed: str, listings: Listings, defined: Container[str]) -> Iterator[list[str]]:
    """Yield the spellings of each plain form that is like a typed one."""

    def spelled(found: _Spellings, order: Callable[[str], tuple[float | str, ...]]) -> Iterator[list[str]]:
        groups = (sorted(filter(defined.__contains__, found[one])) for one in sorted(found, key=order))
        return filter(None, groups)

    part = (typed if len(typed) >= _SHORTEST_PART else f"\n{typed}").encode(errors="surrogatepass")
    holding = _spellings(line for listing in listings() for line in _lines_with(part, listing))
    holding = {plain: names for plain, names in holding.items() if typed in plain}
    yield from spelled(holding, lambda one: (not one.startswith(typed), len(one), one))
    if len(typed) >= _SHORTEST_PART:
        alike = _spellings(line for listing in listings() for line in _lines_near(typed, listing))
        yield from islice(spelled(alike, lambda one: (-fuzz.ratio(typed, one), one)), _MOST_ALIKE)


def _lines_with(part: bytes, listing: bytes) -> Iterator[str]:
    end = 0
    while (at := listing.find(part, end)) >= 0 and (end := listing.find(b"\n", at + 1)) >= 0:
        yield listing[listing.rfind(b"\n", 0, at + 1) + 1 : end].decode(errors="surrogatepass")


def _lines_near(typed: str, listing: bytes) -> Iterator[str]:
    # A name that is much shorter or longer cannot be alike enough.
    least = _LEAST_LIKENESS / (200 - _LEAST_LIKENESS)
    plain_form = rf"\n([^\t\n]{{{int(len(typed) * least)},{int(len(typed) / least) + 1}}}+)\t"
    plains = set(re.findall(plain_form, listing.decode(errors="surrogatepass")))
    for plain, _, _ in process.extract(
        typed, plains, scorer=fuzz.ratio, limit=None, score_cutoff=_LEAST_LIKENESS
    ):
        yield from _lines_with(f"\n{plain}\t".encode(errors="surrogatepass"), listing)


def _spellings(lines: Iterable[str]) -> _Spellings:
    found = defaultdict(set)
    for plain, _, name in (line.partition("\t") for line in lines):
        found[plain].add(name)
    return found


def _plain(name: str) -> str:
    """Return a name without its style and accents, so that `makePassword` equals `make_password`."""
    return (fold(name).lower().replace("_", "") or name).replace("\t", " ")
