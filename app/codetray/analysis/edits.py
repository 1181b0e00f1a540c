"""Where the indexed lines of a file are, after an edit that is not indexed yet."""

import re
from collections import defaultdict
from collections.abc import Sequence

from codetray.system.lazy import lazy_property


class EditedFile:
    """A file's lines as they were indexed and as they are now. A file that is gone has no lines now."""

    def __init__(self, indexed: list[str], current: list[str]) -> None:
        self.indexed = indexed
        self.current = current
        self._headers: dict[tuple[int, str], int | None] = {}

    def lines_now(self, start: int, end: int) -> int | None:
        """Return where the lines from `start` to `end` now begin, or None if any of them has changed."""
        if end < start:
            return start
        lines, now = self.indexed[start - 1 : end], self._moves.get(start, start)
        return now if self.current[now - 1 : now - 1 + len(lines)] == lines else None

    def header_now(self, line: int, name: str) -> int | None:
        """Return the line that a definition's header is on now, or None if it is gone or cannot be told."""
        # Every use of a definition asks about the same header.
        if (line, name) not in self._headers:
            self._headers[line, name] = self._find_header(line, name)
        return self._headers[line, name]

    def _find_header(self, line: int, name: str) -> int | None:
        header = self.indexed[line - 1]
        # If its parameters have changed, it is still known by what comes up to its name, as in `def total`.
        named = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", header)
        opening = re.compile(rf"{re.escape(header[: named.end()] if named else header)}(?!\w)")
        for is_header in (header.__eq__, opening.match):
            before, now = (
                [at for at, text in enumerate(lines, 1) if is_header(text)]
                for lines in (self.indexed, self.current)
            )
            if len(now) >= len(before):
                return now[before.index(line)]
        # A twin in another class has gone, unless it was this one.
        return line if self.current[:line] == self.indexed[:line] else None

    @lazy_property
    def _moves(self) -> dict[int, int]:
        """The line that each indexed line has probably moved to. The caller compares the text there.

        This takes linear time, whereas `difflib` can take seconds on a large file.
        """
        old, new = self.indexed, self.current
        head = _shared_length(old, new)
        tail = _shared_length(old[head:][::-1], new[head:][::-1])
        moves = {len(old) - back: len(new) - back for back in range(tail)}
        # Between the first edit and the last, a line is known by its text, if it occurs as often as before.
        before, now = (_places(lines[head : len(lines) - tail], head + 1) for lines in (old, new))
        for text, places in before.items():
            if len(places) == len(now[text]):
                moves.update(zip(places, now[text], strict=True))
        return moves


def _shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    """Return how many lines two lists begin with in common."""
    differing = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))


def _places(lines: Sequence[str], first_number: int) -> defaultdict[str, list[int]]:
    """Return the numbers of the lines that have each text."""
    found = defaultdict(list)
    for number, text in enumerate(lines, first_number):
        found[text].append(number)
    return found
