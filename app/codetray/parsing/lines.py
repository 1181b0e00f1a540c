"""A text as numbered lines, and where to cut a run of them that is too long for one chunk."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

MAX_CHUNK_CHARACTERS = 1_500

_CONTINUES_STATEMENT = re.compile(r"[)\]}.?:|&+*{]|(?:end|else|elif|elsif|except|catch|finally|fi|done)\b")
_COMMENT_STARTS = ("#", "//", "/*", "*", "--", "@")
_UNFINISHED_ENDS = tuple(",([{\\=+|&:")


class NumberedLines:
    """A text's lines.

    Lines count from 1, ranges include both ends, and only "\\n" ends a line.
    """

    def __init__(self, text: str) -> None:
        self._lines = ["", *text.split("\n")]
        self.count = len(self._lines) - 1
        # _ends[n] is the size of lines 1 to n, each with its line feed.
        self._ends = list(accumulate([len(line) + 1 for line in self._lines[1:]], initial=0))

    def text(self, first: int, last: int) -> str:
        return "\n".join(self._lines[first : last + 1])

    def fits(self, first: int, last: int) -> bool:
        return self._ends[last] - self._ends[first - 1] - 1 <= MAX_CHUNK_CHARACTERS

    def is_blank(self, number: int) -> bool:
        return not self._lines[number].strip()

    def trim(self, first: int, last: int) -> tuple[int, int]:
        """Return a range without the blank lines at its ends. It is empty (first > last) if all are blank."""
        while first <= last and self.is_blank(first):
            first += 1
        while first <= last and self.is_blank(last):
            last -= 1
        return first, last

    def split(self, first: int, last: int, whole_from: int | None = None) -> Iterator[tuple[int, int]]:
        """Cut a range into trimmed ranges of similar size, each of which fits a chunk or is one line.

        None of them starts after `whole_from`.
        """
        first, last = self.trim(first, last)
        while first < last and not self.fits(first, last):
            cut = self._best_cut(first, last, whole_from or last)
            yield self.trim(first, cut - 1)
            first, last = self.trim(cut, last)
        if first <= last:
            yield first, last

    def _best_cut(self, first: int, last: int, latest: int) -> int:
        """Return the line that starts the second range: near an even share, and between statements."""
        ends = self._ends
        start = ends[first - 1]
        size = ends[last] - start
        share = size / -(-size // MAX_CHUNK_CHARACTERS)
        # Half a share stays on either side, so that no cut leaves an orphan.
        longest = min(MAX_CHUNK_CHARACTERS + 1, size - share / 2)
        high = max(first + 1, min(latest, bisect_right(ends, start + longest)))
        low = min(high, bisect_left(ends, start + share / 2) + 1)
        return min(
            range(low, high + 1),
            key=lambda cut: self._harm(cut) + 8 * abs(ends[cut - 1] - start - share) / share,
        )

    def _harm(self, cut: int) -> int:
        """Return how bad a cut above this line is, in columns of indentation.

        Layout shows where statements start in any language, and also where the syntax is broken.
        """
        line = self._lines[cut]
        code = line.lstrip()
        if not code:
            return 1_000  # The same cut is judged at the next line that has text.
        harm = len(line[: -len(code)].expandtabs(4))
        if _CONTINUES_STATEMENT.match(code):
            harm += 12
        if above := self._lines[cut - 1].strip():
            harm += 18 if above.startswith(_COMMENT_STARTS) or above.endswith(_UNFINISHED_ENDS) else 6
        return harm
