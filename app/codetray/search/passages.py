"""Grouping a file's exact matches into hits, each with a few lines around its matches."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from codetray.parsing.lines import MAX_CHUNK_CHARACTERS
from codetray.search.excerpts import FindColumn, excerpt
from codetray.search.hits import Hit
from codetray.search.matchers import MatchedFile, MatchLines
from codetray.storage import contents

_CONTEXT_LINES = 2


def passages(matched: MatchedFile, find_column: FindColumn, context: int | None) -> list[Hit]:
    """Return a file's hits. Unless `context` is given, the lines around a match stay within its chunk."""
    if matched.is_indexed:
        return list(_by_chunk(matched, context))
    lines = matched.lines()
    return [
        Hit(
            matched.snapshot,
            matched.file,
            start,
            end,
            symbol=None,
            excerpt=excerpt(lines[start - 1 : end], find_column),
            version=matched.version,
            match_lines=starts,
        )
        for start, end, starts in _by_size(matched.matches, lines, context)
    ]


def _by_chunk(matched: MatchedFile, context: int | None) -> Iterator[Hit]:
    """Yield one hit for each chunk that a match starts in."""
    with matched.snapshot.stored.read() as db:
        chunks = contents.chunks(db, matched.file.content_id)
    ends, line_count = [chunk.end_line for chunk in chunks], matched.line_count
    for position, group in groupby(matched.matches, lambda match: bisect_left(ends, match[0])):
        if position == len(chunks):
            return
        chunk = chunks[position]
        # Blank lines between chunks belong to none.
        if not (own := [match for match in group if match[1] >= chunk.start_line]):
            continue
        first, last = own[0][0], max(last for _, last in own)
        if context is None:
            start = min(first, max(first - _CONTEXT_LINES, chunk.start_line))
            end = max(last, min(last + _CONTEXT_LINES, chunk.end_line))
        else:
            start, end = max(first - context, 1), min(last + context, line_count)
        starts = tuple(first for first, _ in own)
        yield Hit(matched.snapshot, matched.file, start, end, chunk.symbol, match_lines=starts)


def _by_size(
    every: Sequence[MatchLines], lines: Sequence[str], context: int | None
) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """Join neighbouring matches into spans of about the size of a chunk, each with its matching lines."""
    around = _CONTEXT_LINES if context is None else context
    offsets = list(accumulate((len(line) + 1 for line in lines), initial=0))

    def fits(start: int, end: int) -> bool:
        return offsets[end] - offsets[start - 1] <= MAX_CHUNK_CHARACTERS

    matches = iter(every)
    match, shown = next(matches, None), 0
    while match is not None:
        first, last = match
        start, starts = min(max(first - around, shown + 1), first), [first]
        # Long lines around a match must not crowd it out, unless they were asked for.
        while context is None and start < first and not fits(start, last):
            start += 1
        while (match := next(matches, None)) and match[0] <= last + 2 * around + 1:
            if match[1] > last and not fits(start, match[1]):
                break
            starts.append(match[0])
            last = max(last, match[1])
        # The next span starts after this one, so this one must stop short of the next match.
        shown = max(min(last + around, match[0] - 1 if match else len(lines)), last)
        while context is None and shown > last and not fits(start, shown):
            shown -= 1
        yield start, shown, tuple(starts)
