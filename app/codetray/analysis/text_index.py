"""The index that tells an exact search which of a snapshot's files are worth reading."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import numpy as np
import zstandard

from codetray.analysis.arrays import Indices, Mask
from codetray.analysis.segments.coverage import Coverage
from codetray.analysis.segments.grams import Sieve
from codetray.analysis.segments.texts import Finder, TextTable
from codetray.system.platform import usable_cores

_BLOCKS_PER_TASK = 8
_THREADS = min(usable_cores(), 8)

_scanners = ThreadPoolExecutor(_THREADS, "scan")


class TextIndex:
    """The text tables of some files, which it knows by their numbers.

    It only ever rules files out, and never one that is loose.
    """

    def __init__(self, coverage: Coverage[TextTable]) -> None:
        self._coverage = coverage
        tables, of_file = coverage.tables, coverage.contents.of_file
        # Members and blocks are numbered through the tables. A loose file has -1 for both.
        self._first_members = np.cumsum([0, *(len(one.content_ids) for one in tables)])
        self._first_blocks = np.cumsum([0, *(len(one.block_offsets) - 1 for one in tables)])
        members, blocks = np.full((2, len(coverage.contents.ids)), -1)
        for at, (table, numbers) in enumerate(zip(tables, coverage.numbers, strict=True)):
            own = np.flatnonzero(numbers >= 0)
            members[numbers[own]] = own + self._first_members[at]
            blocks[numbers[own]] = table.blocks_of(own) + self._first_blocks[at]
        self._member_of, self._block_of = members[of_file], blocks[of_file]

    def size(self) -> int:
        return 3 * int(self._member_of.nbytes)

    def passing(self, sieve: Sieve) -> Indices:
        """Return the files whose n-grams pass a sieve, in order."""
        passed = np.concatenate([*(one.passing(sieve) for one in self._coverage.tables), [True]])
        return np.flatnonzero(passed[self._member_of])

    def matching(self, files: Indices, find: Finder | None) -> Iterator[tuple[range, Indices]]:
        """Scan some files' blocks on every core, a little ahead of the caller.

        Yield one run of places in `files` after another, each with those places where a match may start.
        Without `find`, that is all of them.
        """
        if find is None:
            yield range(len(files)), np.arange(len(files))
            return
        blocks, firsts = np.unique(self._block_of[files], return_index=True)
        order = np.argsort(firsts)  # Each block is scanned once, when the first of its files comes up.
        bounds = [*firsts[order][::_BLOCKS_PER_TASK].tolist(), len(files)]
        groups = np.split(blocks[order], range(_BLOCKS_PER_TASK, len(blocks), _BLOCKS_PER_TASK))
        matched = np.append(np.zeros(self._first_members[-1], bool), True)
        tasks = (_scanners.submit(self._scan, one.tolist(), find, matched) for one in groups)
        running: deque[Future[None]] = deque(islice(tasks, _THREADS))
        for places in map(range, bounds, bounds[1:]):
            running.extend(islice(tasks, 1))
            running.popleft().result()
            members = self._member_of[files[places.start : places.stop]]
            yield places, np.flatnonzero(matched[members]) + places.start

    def _scan(self, blocks: Sequence[int], find: Finder, matched: Mask) -> None:
        for block in (one for one in blocks if one >= 0):
            at = int(self._first_blocks.searchsorted(block, "right")) - 1
            table, own = self._coverage.tables[at], block - int(self._first_blocks[at])
            try:
                members = list(table.matching(own, find))
            except zstandard.ZstdError:
                members = list(range(*table.first_members[own : own + 2]))  # The database has their texts.
            matched[self._first_members[at] :][members] = True
