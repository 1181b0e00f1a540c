"""From a feature's answer to its pages. Turning or shortening a page never runs the question again."""

import itertools
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Generic, NamedTuple, TypeVar

from codetray.analysis.batches import Batch, ItemT
from codetray.analysis.cache import Cache
from codetray.analysis.cursor import Position, fingerprint
from codetray.analysis.disk import DiskCheck, Span
from codetray.analysis.snapshot import Snapshot

R = TypeVar("R")
# This opens a block in which the call's budget counts.
WithinBudget = Callable[[], AbstractContextManager[None]]

_ANSWERS_KEPT = 64
_BYTES_PER_ITEM = 500
# Paused work also holds on to the texts that it was reading.
_BYTES_PER_ANSWER = 300_000
# A shortened page aims a little below the limit, because items differ in size.
_FIT_MARGIN = 0.95


@dataclass(frozen=True)
class Page(Generic[ItemT]):
    """The items that one call returns. `found()` gives those of every page, as far as they are known."""

    items: Sequence[ItemT]
    found: Callable[[], Sequence[ItemT]]
    disk: DiskCheck


@dataclass(frozen=True)
class Answer(Generic[ItemT, R]):
    """What a feature returns: how to find the items, and how to present a page of them.

    `batches` is read only as far as the pages need. `spans` gives the lines that an item comes from, and
    an item whose lines are no longer on disk is left out. `result` may be called again with fewer items.
    """

    batches: Iterable[Batch[ItemT]]
    spans: Callable[[ItemT], Iterable[Span]]
    result: Callable[[Page[ItemT]], R]


class Selection(NamedTuple):
    """The positions of a page's items, where the next page starts, and what there was no time for."""

    shown: list[int]
    following: int | None
    unexamined: str | None


class ResultSet(Generic[ItemT, R]):
    """The items of an answer that have been found so far, and the paused work that finds the rest."""

    def __init__(self, answer: Answer[ItemT, R], snapshots: Sequence[Snapshot], name: str) -> None:
        self.name = name
        self.snapshots = snapshots
        self.unexamined: str | None = None
        self._answer = answer
        self._batches = iter(answer.batches)
        self._items: list[ItemT] = []
        self._digests = [""]  # Each is of all the items before its position.
        self._is_out_of_time = False

    def size(self) -> int:
        return _BYTES_PER_ANSWER + len(self._items) * _BYTES_PER_ITEM

    def read(self, offset: int, limit: int | None, disk: DiskCheck, timed: WithinBudget) -> Selection:
        """Choose up to `limit` items that still hold.

        Only the finding of items runs inside `timed`, so that what was found in time can always be presented.
        """
        self._is_out_of_time = False
        shown: list[int] = []
        position = offset
        while self._has(position, timed) and len(shown) != limit:
            holds = disk.holds(*self._answer.spans(self._items[position]))
            shown += [position] * holds
            position += 1
            # Items that are left out never fill the page, and after a large change there can be thousands.
            if not holds and disk.is_out_of_time and position < len(self._items):
                return Selection(shown, position, self.unexamined or "whether the other results still hold")
        has_more = position < len(self._items) or self.unexamined is not None
        return Selection(shown, position if has_more else None, self.unexamined)

    def presenter(self, disk: DiskCheck) -> Callable[[Sequence[int]], R]:
        """Return a function that presents the items at some positions, for one call."""
        items, answer = self._items, self._answer
        found = cache(partial(disk.to_count, items, answer.spans))
        return lambda positions: answer.result(Page([items[at] for at in positions], found, disk))

    def digest(self, count: int) -> str | None:
        """Return a hash of the first `count` items, or None if time ran out before there were so many."""
        if count > len(self._items) and self.unexamined:
            return None
        count = min(count, len(self._items))
        for at in range(len(self._digests) - 1, count):
            places = [(span.snapshot.id, *span[1:]) for span in self._answer.spans(self._items[at])]
            self._digests.append(fingerprint((self._digests[-1], places)))
        return self._digests[count]

    def _has(self, position: int, timed: WithinBudget) -> bool:
        if position >= len(self._items) and not self._is_out_of_time:
            with timed():
                self.unexamined = None
                for batch in self._batches:
                    self._items += batch.items
                    self.unexamined = batch.unexamined
                    self._is_out_of_time = batch.unexamined is not None
                    if position < len(self._items) or self._is_out_of_time:
                        break
        return position < len(self._items)


class ResultSets:
    """The answers that have more pages, kept in the cache for their cursors.

    A cursor outlives its result set, and even the host. Its question is then run again, and the page is given
    only if the pages before it come out the same.
    """

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._numbers = itertools.count()

    def take(self, position: Position[Any]) -> ResultSet[Any, Any] | None:
        """Return the result set that a cursor goes on in, if it is kept and no other call is using it."""
        name = position.result_set
        found: ResultSet[Any, Any] | None = self._cache.take(_key(name, timed_out=True), name)
        return found or self._cache.take(_key(name, timed_out=False), name)

    def start(self, answer: Answer[ItemT, R], snapshots: Sequence[Snapshot]) -> ResultSet[ItemT, R]:
        # The number is a slot, so that the oldest makes way. The rest tells it from others in that slot.
        return ResultSet(answer, snapshots, f"{next(self._numbers) % _ANSWERS_KEPT}-{secrets.token_hex(3)}")

    def keep(self, found: ResultSet[Any, Any]) -> None:
        needs = [key for snapshot in found.snapshots for key in snapshot.cache_keys]
        key = _key(found.name, timed_out=found.unexamined is not None)
        self._cache.put(key, found, ResultSet.size, found.name, needs)


def fit(count: int, result_with: Callable[[int], R], size: Callable[[Any], float] | None) -> R:
    """Return the result with `count` items, or with fewer if its `size` would be over 1. One always stays."""
    while True:
        result = result_with(count)
        if size is None or (share := size(result)) <= 1 or count <= 1:
            return result
        count = max(int(count * _FIT_MARGIN / share), 1)


def _key(name: str, *, timed_out: bool) -> tuple[str, str]:
    """Return a result set's slot. Work that timed out is dear, so quick answers never take its slot."""
    return "paused answer" if timed_out else "answer", name.partition("-")[0]
