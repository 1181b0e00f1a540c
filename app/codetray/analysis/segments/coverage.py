"""Finding a snapshot's files in tables, which also hold other branches' contents and older texts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from codetray.analysis.arrays import Indices, Mask
from codetray.analysis.segments.lists import Unsigned
from codetray.contract.budget import checkpoint
from codetray.storage.database import Connection
from codetray.storage.snapshots import IndexedFile

# Loose contents are loaded in tables of this many chunks. Edits add small ones, which are merged in time.
_LOADED_CHUNKS = 10_000
_MAX_SMALL_TABLES = 6


class Table(Protocol):
    @property
    def content_ids(self) -> NDArray[np.int64]: ...

    @property
    def nbytes(self) -> int: ...


TableT = TypeVar("TableT", bound=Table)


class DistinctContents:
    """The distinct contents of some files, numbered in the order of their ids."""

    def __init__(self, files: Sequence[IndexedFile]) -> None:
        ids = np.array([file.content_id for file in files], np.int64)
        self.ids, firsts, self.of_file = np.unique(ids, return_index=True, return_inverse=True)
        self.chunk_counts: Indices = np.array([file.chunk_count for file in files], np.intp)[firsts]

    def numbers(self, content_ids: NDArray[np.int64]) -> Indices:
        """Return the number of each of some contents, or -1 if no file has it."""
        if not len(self.ids):
            return np.full(len(content_ids), -1)
        at = self.ids.searchsorted(content_ids).clip(max=len(self.ids) - 1)
        return np.where(self.ids[at] == content_ids, at, -1)

    def files_with(self, numbers: Indices) -> Indices:
        """Return in order the files that have any of some contents. A number of -1 is passed over."""
        has = np.zeros(len(self.ids) + 1, bool)
        has[numbers] = True
        return np.flatnonzero(has[self.of_file])


class Coverage(Generic[TableT]):
    """Which table answers for each of some contents. `is_loose` marks those that are in none.

    For each table, `numbers` has the number of each member's content, or -1 if it does not answer for that.
    """

    def __init__(self, contents: DistinctContents, tables: Iterable[TableT]) -> None:
        self.contents = contents
        self.tables: list[TableT] = []
        self.numbers: list[Indices] = []
        self.is_loose: Mask = np.ones(len(contents.ids), bool)
        for table in tables:
            self._add(table)

    def load_loose(
        self,
        loaded: list[TableT],
        load: Callable[[Connection, Sequence[int]], TableT],
        read: Callable[[], AbstractContextManager[Connection]],
    ) -> None:
        """Cover the loose contents with those of `loaded` that are mostly still wanted, and with new tables.

        It changes that list in place, so that what it has loaded outlasts a timeout.
        """
        kept = [one for one in loaded if (self._wanted(one) >= 0).mean() > 0.5]
        large = [one for one in kept if self._size_of(self._wanted(one)) >= _LOADED_CHUNKS // 8]
        if len(kept) - len(large) >= _MAX_SMALL_TABLES:
            kept = large
        loaded[:] = kept
        for table in kept:
            self._add(table)
        for content_ids in list(self._loose_batches()):
            checkpoint()
            with read() as db:
                loaded.append(load(db, content_ids))
            self._add(loaded[-1])

    def files_of(self, members: Callable[[TableT], Unsigned | Mask]) -> Indices:
        """Return in order the files whose contents are among the members that each table names."""
        found = [own[members(table)] for table, own in zip(self.tables, self.numbers, strict=True)]
        if not any(map(len, found)):
            return np.zeros(0, np.intp)
        return self.contents.files_with(np.concatenate(found))

    def _add(self, table: TableT) -> None:
        numbers = self._wanted(table)
        self.is_loose[numbers[numbers >= 0]] = False
        self.tables.append(table)
        self.numbers.append(numbers)

    def _wanted(self, table: TableT) -> Indices:
        numbers = self.contents.numbers(table.content_ids)
        held = np.flatnonzero(numbers >= 0)
        numbers[held[~self.is_loose[numbers[held]]]] = -1
        return numbers

    def _size_of(self, numbers: Indices) -> int:
        return int(self.contents.chunk_counts[numbers[numbers >= 0]].sum())

    def _loose_batches(self) -> Iterator[list[int]]:
        if self.is_loose.any():
            batch_of = (self.contents.chunk_counts[self.is_loose] + 1).cumsum() // _LOADED_CHUNKS
            batches = np.split(self.contents.ids[self.is_loose], np.flatnonzero(np.diff(batch_of)) + 1)
            yield from (one.tolist() for one in batches)


def tables_size(tables: Iterable[Table]) -> int:
    return sum(one.nbytes for one in tables)
