"""A cache for the answers to questions that may lead back to themselves."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from codetray.graph.units import Resolution

_MAX_DEPTH = 40


@dataclass
class _Progress(threading.local):
    """The state of the questions that are open. Each thread sees its own."""

    provisional: dict[Hashable, Resolution] = field(default_factory=dict)
    gaps: int = 0
    depth: int = 0


class Memo:
    """A cache in which a question that leads back to itself, or too far, has no answer at that point.

    What was worked out from such a gap holds only for the outermost question, and is forgotten with it.
    Otherwise an answer would depend on what had been asked before. Threads share only settled answers.
    """

    def __init__(self) -> None:
        self._settled: dict[Hashable, Resolution] = {}
        self._progress = _Progress()

    def once(self, question: Hashable, answer: Callable[[], Resolution]) -> Resolution:
        """Return the answer to a question, and call `answer` only if it is not known yet."""
        if question in self._settled:
            return self._settled[question]
        progress = self._progress
        if question in progress.provisional or progress.depth >= _MAX_DEPTH:
            progress.gaps += 1
            return progress.provisional.get(question)
        gaps = progress.gaps
        progress.provisional[question] = None
        progress.depth += 1
        try:
            resolution = answer()
            (self._settled if progress.gaps == gaps else progress.provisional)[question] = resolution
            return resolution
        finally:
            progress.depth -= 1
            if not progress.depth:
                progress.provisional.clear()
