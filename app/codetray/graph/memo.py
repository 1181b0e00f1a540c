"""Answers to questions that may lead back to themselves."""

from collections.abc import Callable, Hashable

from codetray.graph.units import Resolution

_MAX_DEPTH = 40


class Memo:
    """A question that leads back to itself, or too far, has no answer at that point.

    What was worked out from such a gap holds only for the outermost question, and is forgotten with it.
    Otherwise an answer would depend on what had been asked before.
    """

    def __init__(self) -> None:
        self._settled: dict[Hashable, Resolution] = {}
        self._provisional: dict[Hashable, Resolution] = {}
        self._gaps = 0
        self._depth = 0

    def once(self, question: Hashable, answer: Callable[[], Resolution]) -> Resolution:
        if question in self._settled:
            return self._settled[question]
        if question in self._provisional or self._depth >= _MAX_DEPTH:
            self._gaps += 1
            return self._provisional.get(question)
        gaps = self._gaps
        self._provisional[question] = None
        self._depth += 1
        try:
            meaning = answer()
            (self._settled if self._gaps == gaps else self._provisional)[question] = meaning
            return meaning
        finally:
            self._depth -= 1
            if not self._depth:
                self._provisional.clear()
