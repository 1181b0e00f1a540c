"""The index that tells an exact search which of a snapshot's files are worth reading."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import zstandard

from codetray.analysis.arrays import Indices, Mask
from codetray.analysis.segments.coverage import Coverage
from codetray.analysis.segments.grams import Sieve
from codetray.analysis.segments.texts import Finder, TextTable
from codetray.contract.budget import Budget, checkpoint, seconds_left
from codetray.system.platform import usable_cores

_BLOCKS_PER_TASK = 8
_TASKS_AHEAD = min(usable_cores(), 8)
_POLL_SECONDS = 0.02

# A thread starts only when all are busy, and there are enough that no search waits for another's.
_scanners = ThreadPoolExecutor(256, "scan")


class ScannedRun(NamedTuple):
    """Some places in a list of files. `likely()` waits for those where a match may start."""

    places: range
    likely: Callable[[], Indices]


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

    def matching(self, files: Indices, find: Finder | None) -> Iterator[ScannedRun]:
        """Scan some files' blocks on every core, a little ahead of the caller, who takes each run in turn.

        Without `find`, a match may start in any of the files.
        """
        if find is None or (self._block_of[files] < 0).all():
            yield ScannedRun(range(len(files)), lambda: np.arange(len(files)))
            return
        blocks, firsts = np.unique(self._block_of[files], return_index=True)
        order = np.argsort(firsts)  # Each block is scanned once, when the first of its files comes up.
        bounds = [*firsts[order][::_BLOCKS_PER_TASK].tolist(), len(files)]
        groups = np.split(blocks[order], range(_BLOCKS_PER_TASK, len(blocks), _BLOCKS_PER_TASK))
        matched = np.append(np.zeros(self._first_members[-1], bool), True)

        def likely(task: Future[None], places: range) -> Indices:
            while not wait([task], _POLL_SECONDS).done:
                checkpoint()
            task.result()
            return np.flatnonzero(matched[self._member_of[files[places.start : places.stop]]]) + places.start

        tasks = (
            _scanners.submit(self._scan, one.tolist(), find, matched, Budget(seconds_left()))
            for one in groups
        )
        running = deque(islice(tasks, _TASKS_AHEAD))
        for places in map(range, bounds, bounds[1:]):
            running.extend(islice(tasks, 1))
            yield ScannedRun(places, partial(likely, running.popleft(), places))

    def _scan(self, blocks: Sequence[int], find: Finder, matched: Mask, budget: Budget) -> None:
        """Mark the members that match, and all those of a block that is damaged or comes too late."""
        for block in (one for one in blocks if one >= 0):
            at = int(self._first_blocks.searchsorted(block, "right")) - 1
            table, own = self._coverage.tables[at], block - int(self._first_blocks[at])
            members = list(range(*table.first_members[own : own + 2]))
            with suppress(zstandard.ZstdError):
                members = list(table.matching(own, find)) if budget.left() else members
            matched[self._first_members[at] :][members] = True
