"""Estimating how long a job's vectors will take, or declining to.

Parsing says too little about them, so a job has no estimate until it computes some.
"""

from collections import deque
from typing import NamedTuple

_WINDOW_SECONDS = 30.0
_ENOUGH_SECONDS = 1.0
# An estimate may reach this many times as far ahead as the work has been watched.
_FORESIGHT = 60
# It is withdrawn when nothing has been finished for this long.
_STALLED_SECONDS = 5.0
# Vectors that were stored already cost nothing, and there is no telling how many of those are still to come.
_LEAST_COMPUTED_SHARE = 0.6


class _Sample(NamedTuple):
    at: float
    done: int
    computed: int


class TimeLeft:
    """An estimate from the recent rate of work, which changes as other jobs come and go."""

    def __init__(self) -> None:
        self._samples: deque[_Sample] = deque()
        self._total = 0
        self._began = 0.0

    def note(self, now: float, done: int, computed: int, total: int) -> None:
        """Note that `done` of `total` vectors are there, of which the model had to make `computed`."""
        samples = self._samples
        # The wait for the first result is the model loading, which says nothing about the rest.
        if total != self._total or (len(samples) == 1 and not self._began):
            self._began = now if total == self._total else 0.0
            samples.clear()
        self._total = total
        samples.append(_Sample(now, done, computed))
        while len(samples) > 2 and now - samples[0].at > _WINDOW_SECONDS:
            samples.popleft()

    def at(self, now: float) -> int | None:
        """Return the seconds that are left, or None if there is too little to go by."""
        if not self._samples:
            return None
        first, last = self._samples[0], self._samples[-1]
        seconds, done, computed = last.at - first.at, last.done - first.done, last.computed - first.computed
        if seconds < _ENOUGH_SECONDS or now - last.at > _STALLED_SECONDS or last.done >= self._total:
            return None
        if not computed or computed < done * _LEAST_COMPUTED_SHARE:
            return None
        # A long file counts as done only with its last batch, so `done` can lag behind.
        left = (self._total - last.done) * seconds / max(done, computed)
        return max(round(left), 1) if left <= (last.at - self._began) * _FORESIGHT else None
