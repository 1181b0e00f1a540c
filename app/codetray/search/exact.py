"""Finding an exact string or a regular expression in the stored text."""

from collections.abc import Callable, Iterator

from codetray.analysis.regexes import compile_regex
from codetray.analysis.sources import StoredFiles
from codetray.storage import contents
from codetray.storage.snapshots import IndexedFile

# This gives the start and end of the first match at or after a position.
FindMatch = Callable[[bytes, int], tuple[int, int] | None]

_CONTEXT_LINES = 2


def text_finder(query: str) -> FindMatch:
    wanted = query.replace("\r\n", "\n").encode()

    def find(text: bytes, position: int) -> tuple[int, int] | None:
        start = text.find(wanted, position)
        return None if start < 0 else (start, start + len(wanted))

    return find


def regex_finder(query: str) -> FindMatch:
    pattern = compile_regex(f"(?m){query}".encode(), "query", f"Invalid regular expression {query}")

    def find(text: bytes, position: int) -> tuple[int, int] | None:
        match = pattern.search(text, position)
        return match.span() if match else None

    return find


def matching_lines(
    stored: StoredFiles, file: IndexedFile, text: bytes, find: FindMatch
) -> Iterator[tuple[int, int, str | None]]:
    """Yield the first line, last line and symbol of each chunk's matches, with a few lines around them."""
    matches = _matches(text, find)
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
            start = min(lines[0], max(lines[0] - _CONTEXT_LINES, chunk.start_line))
            end = max(lines[-1], min(lines[-1] + _CONTEXT_LINES, chunk.end_line))
            yield start, end, chunk.symbol


def _matches(text: bytes, find: FindMatch) -> Iterator[tuple[int, int]]:
    """Yield the first and last line of each match. One match on a line is enough."""
    position, line = 0, 1
    while position < len(text) and (span := find(text, position)):
        start, end = span[0], max(span[1] - 1, span[0])
        first = line + text.count(b"\n", position, start)
        last = first + text.count(b"\n", start, end)
        yield first, last
        position, line = text.find(b"\n", end) + 1 or len(text), last + 1
