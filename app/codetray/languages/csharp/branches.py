"""The `#if` branches that the grammar skips: of each conditional, it reads only the first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from codetray.languages.common.blanking import blanked

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif)\b.*", re.MULTILINE)
_MAX_VARIANTS = 8


@dataclass(eq=False)
class _Branch:
    start: int
    end: int
    first: "_Branch | None"  # The first branch of its conditional, unless it is that itself.
    parent: "_Branch | None"
    is_read: bool = False
    others: list["_Branch"] = field(default_factory=list)  # For a first branch, those that follow it.


def variants(source: bytes) -> Iterator[tuple[bytes, list[range]]]:
    """Yield the text with other branches chosen until all have been, and the offsets that are new in each.

    A branch may hold half a declaration, so it is read with the rest of the file. Nothing moves.
    """
    if not re.search(rb"#[ \t]*el", source):
        return
    branches = _branches(source)
    for one in branches:
        one.is_read = one.first is None and (one.parent is None or one.parent.is_read)
    for _ in range(_MAX_VARIANTS):
        chosen = _choose(branches)
        if not (fresh := [one for one in chosen if not one.is_read]):
            return
        for one in fresh:
            one.is_read = True
        text = bytearray(_DIRECTIVE.sub(lambda line: b" " * len(line[0]), source))
        for one in branches:
            if one not in chosen and (one.parent is None or one.parent in chosen):
                text[one.start : one.end] = blanked(source[one.start : one.end])
        yield bytes(text), [range(one.start, one.end) for one in fresh]


def _branches(source: bytes) -> list[_Branch]:
    """Return all branches in order, so that each comes before those within it."""
    found: list[_Branch] = []
    around: list[_Branch] = []
    for directive in _DIRECTIVE.finditer(source):
        first = None
        if directive[1] != b"if":
            if not around:
                continue
            previous = around.pop()
            previous.end, first = directive.start(), previous.first or previous
        if directive[1] != b"endif":
            found.append(_Branch(directive.end(), len(source), first, around[-1] if around else None))
            around.append(found[-1])
            if first:
                first.others.append(found[-1])
    return found


def _choose(branches: list[_Branch]) -> set[_Branch]:
    """Return a branch of each conditional in reach: the first that holds something unread, if any does."""
    wanted: set[_Branch | None] = set()
    for one in reversed(branches):
        if not one.is_read or one in wanted:
            wanted |= {one, one.parent}
    chosen: set[_Branch] = set()
    for one in branches:
        if one.first is None and (one.parent is None or one.parent in chosen):
            chosen.add(next((each for each in (one, *one.others) if each in wanted), one))
    return chosen
