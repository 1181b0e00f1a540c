"""Finding an exact string or a regular expression in a text."""

import unicodedata
from collections.abc import Iterator

from codetray.analysis.regexes import compile_regex
from codetray.analysis.sources import StoredFiles
from codetray.search.excerpts import column_before
from codetray.storage import contents
from codetray.storage.snapshots import IndexedFile

CONTEXT_LINES = 2


class TextMatcher:
    """An exact string or a pattern. A letter with an accent matches in either of Unicode's two forms."""

    def __init__(self, query: str, *, is_regex: bool) -> None:
        composed = unicodedata.normalize("NFC", query)
        # Any other query is taken as it is, so that a search for a stray mark or a lookalike finds it.
        self._has_accents = composed != unicodedata.normalize("NFD", query)
        wanted = composed if self._has_accents else query
        self._string = wanted.replace("\r\n", "\n").encode()
        self._pattern = None
        if is_regex:
            complaint = f"Invalid regular expression {query}"
            self._pattern = compile_regex(f"(?m){wanted}".encode(), "query", complaint)

    def lines(self, text: bytes, from_line: int = 1) -> Iterator[tuple[int, int]]:
        """Yield the first and last line of each match. One match on a line is enough."""
        text = self._comparable(text)
        position, line = 0, from_line
        if from_line > 1:
            position = sum(len(one) + 1 for one in text.split(b"\n", from_line - 1)[: from_line - 1])
        while position < len(text) and (span := self._find(text, position)):
            start, end = span[0], max(span[1] - 1, span[0])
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


def matching_lines(
    stored: StoredFiles, file: IndexedFile, text: bytes, matcher: TextMatcher
) -> Iterator[tuple[int, int, str | None]]:
    """Yield the first line, last line and symbol of each chunk's matches, with a few lines around them."""
    matches = matcher.lines(text)
    if (match := next(matches, None)) is None:
        return
    with stored.read() as db:
        chunks = contents.chunks(db, file.content_id)
    for chunk in chunks:
        lines: list[int] = []
        while match is not None and match[0] <= chunk.end_line:
            if match[1] >= chunk.start_line:  # Blank lines between chunks belong to none.
                lines += match
            match = next(matches, None)
        if lines:
            start = min(lines[0], max(lines[0] - CONTEXT_LINES, chunk.start_line))
            end = max(lines[-1], min(lines[-1] + CONTEXT_LINES, chunk.end_line))
            yield start, end, chunk.symbol
