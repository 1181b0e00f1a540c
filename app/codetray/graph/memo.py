"""A cache for the answers to questions that may lead back to themselves."""

import sys
import threading
from collections.abc import Callable, Hashable
from itertools import islice
from typing import Any

from codetray.graph.units import Resolution, Unit

_MAX_DEPTH = 40
# A gap is known by the position of the question that had no answer. These lie before and after any position.
_TOO_DEEP, _NO_GAP = -1, sys.maxsize
_MISSING: Any = object()

_Answers = dict[Hashable, Resolution]


class _Progress:
    """The questions that one outermost question has led to and that are not settled, in the order asked."""

    __slots__ = ("depth", "earliest_gap", "positions", "provisional")

    def __init__(self) -> None:
        self.provisional: _Answers = {}
        self.positions: dict[Hashable, int] = {}
        self.earliest_gap = _NO_GAP
        self.depth = 0


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.progress = _Progress()


class Memo:
    """A cache in which a question that leads back to itself, or too far, has no answer at that point.

    What was worked out from such a gap holds only for the outermost question. Otherwise an answer would
    depend on what had been asked before. But a question whose circles all close within it comes out the same
    wherever none of their questions has been asked yet, so it is replayed there. Threads share only finished
    answers.
    """

    def __init__(self) -> None:
        self._settled: _Answers = {}
        self._circles: dict[Hashable, _Answers] = {}
        self._thread = _PerThread()

    def once(self, question: Hashable, answer: Callable[[], Resolution]) -> Resolution:
        """Return the answer to a question, and call `answer` only if it is not known yet."""
        if (resolution := self._settled.get(question, _MISSING)) is not _MISSING:
            return resolution
        progress = self._thread.progress
        circle = self._circles.get(question)
        if not progress.depth:
            return circle[question] if circle else self._work_out(progress, question, answer)
        provisional = progress.provisional
        if question in provisional:
            gap = progress.positions[question]
        elif progress.depth >= _MAX_DEPTH:
            gap = _TOO_DEEP
        elif circle and provisional.keys().isdisjoint(circle.keys()):
            gap = len(provisional)
            provisional.update(circle)
            progress.positions.update(dict.fromkeys(circle, gap))
        else:
            return self._work_out(progress, question, answer)
        progress.earliest_gap = min(progress.earliest_gap, gap)
        return provisional.get(question)

    def start_file(self, unit: Unit) -> None:
        """Say that the next outermost questions are for a file's links. Only a tracing memo keeps this."""

    def note(self, unit: Unit | None, name: str, *, is_layout: bool = False) -> None:
        """Say that the open question rests on a name in a file. Only a tracing memo keeps this.

        With no file, all were searched for extensions or macros. With `is_layout`, every link rests on it.
        """

    def _work_out(
        self, progress: _Progress, question: Hashable, answer: Callable[[], Resolution]
    ) -> Resolution:
        provisional, outer_gap = progress.provisional, progress.earliest_gap
        position = progress.positions[question] = len(provisional)
        provisional[question] = None
        progress.earliest_gap = _NO_GAP
        progress.depth += 1
        try:
            resolution = answer()
            if progress.earliest_gap == _NO_GAP:
                self._settled[question] = resolution
                del provisional[question]
            else:
                provisional[question] = resolution
                if progress.earliest_gap >= position:
                    self._circles[question] = dict(islice(provisional.items(), position, None))
            return resolution
        finally:
            progress.depth -= 1
            if outer_gap < progress.earliest_gap:
                progress.earliest_gap = outer_gap
            if not progress.depth:
                provisional.clear()
                progress.positions.clear()
                progress.earliest_gap = _NO_GAP
