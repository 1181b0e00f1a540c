"""Finds the definition that a place in the text lies in."""

from codetray.graph.facts import MINOR_KINDS, MODULE, Symbol


class Spans:
    """A cursor that moves forwards through the spans of a file's symbols."""

    def __init__(self, symbols: list[Symbol]) -> None:
        self._symbols = symbols
        self._ahead = [index for index, one in enumerate(symbols) if index and one.kind not in MINOR_KINDS]
        self._ahead.sort(key=lambda index: (symbols[index].start, index), reverse=True)
        self._open: list[int] = []

    def around(self, offset: int) -> int:
        """Return the index of the innermost symbol at an offset. Offsets must come in rising order."""
        while self._ahead and self._symbols[self._ahead[-1]].start <= offset:
            self._open.append(self._ahead.pop())
        while self._open and self._symbols[self._open[-1]].end <= offset:
            self._open.pop()
        return self._open[-1] if self._open else MODULE
