"""Finding an exact string or a regular expression in a text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial

from codetray.analysis.batches import Batch, pause_if_due
from codetray.analysis.regexes import compile_regex
from codetray.analysis.segments.grams import Requirement
from codetray.search.excerpts import column_before
from codetray.search.literals import required_by
from codetray.search.matchers import FilesLeft, FileWithText, MatchLines, ScannedFile

_NEGATED_CLASS = re.compile(r"\[\^(?:\\.|[^]\\])*]")
_ASKS_FOR_LINE_ENDS = re.compile(r"\n|(?<!\\)(?:\\\\)*(?:\\n|\\x0[aA]|\(\?[imU]*s)")
_MINDS_THE_ENDS_OF_THE_TEXT = re.compile(r"\\[Az]|\(\?[imsU]*-[imsU]*m")


class TextMatcher:
    """An exact string or a pattern. A letter with an accent matches in either of Unicode's two forms."""

    def __init__(self, query: str, *, is_regex: bool, like_grep: bool = False) -> None:
        """With `like_grep`, a pattern stays within a line unless it spells a line end or `(?s)`."""
        composed = unicodedata.normalize("NFC", query)
        # Any other query is taken as it is, so that a search for a stray mark or a lookalike finds it.
        self._has_accents = composed != unicodedata.normalize("NFD", query)
        wanted = composed if self._has_accents else query
        self._string = wanted.replace("\r\n", "\n").encode()
        self._typed_pattern = wanted
        # Texts that are searched together are not composed, and have only line ends between them.
        needs_own_text = self._has_accents or (is_regex and _MINDS_THE_ENDS_OF_THE_TEXT.search(query))
        self.finder = None if needs_own_text else self._find
        self._pattern = None
        if is_regex:
            complaint = f"Invalid regular expression {query}"
            within_lines = like_grep and not _ASKS_FOR_LINE_ENDS.search(_NEGATED_CLASS.sub("", query))
            pattern = f"(?m){wanted}".encode()
            self._pattern = compile_regex(pattern, "query", complaint, within_lines=within_lines)

    def requirement(self) -> Requirement:
        return self._string.decode() if self._pattern is None else required_by(self._typed_pattern)

    def scan(self, texts: Iterable[FileWithText], left: FilesLeft) -> Iterator[Batch[ScannedFile]]:
        for done, (file, text) in enumerate(texts):
            matches, unexamined = [], partial(left, done)
            yield from pause_if_due(unexamined)
            for match in self.lines(text):
                matches.append(match)
                yield from pause_if_due(unexamined)
            if matches:
                yield Batch([ScannedFile(done, file, text, matches)])

    def lines(self, text: bytes) -> Iterator[MatchLines]:
        """Yield the first and last line of each match. One match on a line is enough."""
        text = self._comparable(text)
        position, line = 0, 1
        while position < len(text) and (span := self._find(text, position)):
            start, end = span[0], max(span[1] - 1, span[0])
            if start == len(text) and text.endswith(b"\n"):  # No line follows the last line end.
                return
            # A match of `^\s*def` belongs to the line with the word, and not to the blank lines above it.
            if rest := text[start : span[1]].lstrip():
                start = span[1] - len(rest)
            first = line + text.count(b"\n", position, start)
            last = first + text.count(b"\n", start, end)
            yield first, last
            position, line = text.find(b"\n", end) + 1 or len(text), last + 1

    def column(self, line: str, following: str) -> int:
        """Return where the first match that starts in a line does, or 0. It may run on into `following`."""
        text = self._comparable(f"{line}\n{following}".encode())
        span = self._find(text, 0)
        if span is None or span[0] > text.index(b"\n"):
            return 0
        before = text[: span[0]].decode(errors="ignore")
        if line.startswith(before):
            return len(before)
        return column_before(line, len(before), lambda part: unicodedata.normalize("NFC", part))

    def _comparable(self, text: bytes) -> bytes:
        if not self._has_accents or text.isascii():
            return text
        return unicodedata.normalize("NFC", text.decode()).encode()

    def _find(self, text: bytes, position: int) -> tuple[int, int] | None:
        if self._pattern is not None:
            match = self._pattern.search(text, position)
            return match.span() if match else None
        start = text.find(self._string, position)
        return None if start < 0 else (start, start + len(self._string))
