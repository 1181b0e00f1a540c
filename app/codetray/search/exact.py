"""Finding an exact string or a regular expression in the stored text."""

from collections.abc import Callable, Iterator
from typing import Any

import re2

from codetray.contract.errors import invalid
from codetray.storage import contents
from codetray.storage.database import Connection

# Gives the start and end of the first match at or after a position.
Finder = Callable[[bytes, int], tuple[int, int] | None]

_CONTEXT_LINES = 2


def text_finder(query: str) -> Finder:
    wanted = query.replace("\r\n", "\n").encode()

    def find(text: bytes, position: int) -> tuple[int, int] | None:
        start = text.find(wanted, position)
        return None if start < 0 else (start, start + len(wanted))

    return find


def regex_finder(query: str) -> Finder:
    pattern = compile_regex(f"(?m){query}".encode(), "query", f"Invalid regular expression {query}")

    def find(text: bytes, position: int) -> tuple[int, int] | None:
        match = pattern.search(text, position)
        return match.span() if match else None

    return find


def compile_regex(pattern: str | bytes, field: str, complaint: str) -> Any:
    """RE2 takes time in proportion to the text, so no pattern can hang the host."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").replace("(?m)", "")
        if "perl operator" in reason or "escape sequence" in reason:
            reason += " (RE2 has no look-around and no back-references)"
        raise invalid(field, f"{complaint}: {reason}") from None


def matching_spans(
    db: Connection, content_id: int, find: Finder, check: Callable[[], None]
) -> Iterator[tuple[int, int, str | None]]:
    """One span for each chunk with a match: from its first match to its last, and a little around."""
    text = contents.text(db, content_id)
    matches = _matching_lines(text, find, check)
    match = next(matches, None)
    for chunk in contents.chunks(db, content_id) if match else ():
        lines: list[int] = []
        while match is not None and match[0] <= chunk.end_line:
            if match[1] >= chunk.start_line:  # Blank lines between chunks belong to none.
                lines += match
            match = next(matches, None)
        if lines:
            start = min(lines[0], max(lines[0] - _CONTEXT_LINES, chunk.start_line))
            end = max(lines[-1], min(lines[-1] + _CONTEXT_LINES, chunk.end_line))
            yield start, end, chunk.symbol


def _matching_lines(text: bytes, find: Finder, check: Callable[[], None]) -> Iterator[tuple[int, int]]:
    """The first and last line of each match. One match on a line is enough."""
    position, line = 0, 1
    while position < len(text) and (span := find(text, position)):
        check()
        start, end = span[0], max(span[1] - 1, span[0])
        first = line + text.count(b"\n", position, start)
        last = first + text.count(b"\n", start, end)
        yield first, last
        position, line = text.find(b"\n", end) + 1 or len(text), last + 1
