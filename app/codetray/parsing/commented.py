"""Matches a parsed file's comments to its definitions."""

import re
from bisect import bisect_left, bisect_right

from codetray.parsing.comments import uncomment, unquote, without_legal
from codetray.parsing.declarations import Declaration, FileSyntax, Preamble
from codetray.parsing.lines import NumberedLines

_LATEST_HEADER_LINE = 3  # A line such as `<?php` or `#pragma once` may come before a file's header.


class CommentedFile:
    """A file's lines and definitions, with the comments that belong to each definition."""

    def __init__(self, text: str, syntax: FileSyntax, boundary: str = "") -> None:
        self.lines = NumberedLines(text)
        self.definitions = syntax.definitions
        self._boundaries = _lines_after(boundary, text) if boundary else []
        self._syntax = syntax
        self._starts = [definition.start_line for definition in syntax.definitions]
        self._comment_starting = {p.start_line: p for p in syntax.preambles if p.is_comment}
        self._preamble_ending = {p.end_line: p for p in syntax.preambles}

    def starting_in(self, first: int, last: int) -> list[Declaration]:
        """Return the definitions that start in a range of lines."""
        return self.definitions[bisect_left(self._starts, first) : bisect_right(self._starts, last)]

    def boundaries_in(self, first: int, last: int) -> list[int]:
        """Return the lines of a range, other than its first, on which another language starts."""
        return self._boundaries[bisect_right(self._boundaries, first) : bisect_right(self._boundaries, last)]

    def first_line(self, definition: Declaration) -> int:
        """Return the line where a definition starts, counting its comments and attributes."""
        preambles = self._preambles(definition)
        return preambles[0].start_line if preambles else definition.start_line

    def after_comments(self, first: int, last: int) -> int:
        """Return the first line of a range that is neither blank nor a comment, or else `last + 1`."""
        line = first
        while line <= last:
            if comment := self._comment_starting.get(line):
                line = comment.end_line
            elif not self.lines.is_blank(line):
                return line
            line += 1
        return last + 1

    def doc(self, definition: Declaration) -> str:
        """Return what a definition's docstring says, or else the comments above it."""
        preambles = self._preambles(definition)
        if docstring := definition.docstring or "".join(preamble.docstring for preamble in preambles):
            return unquote(docstring)
        comments = [self.lines.text(p.start_line, p.end_line) for p in preambles if p.is_comment]
        if not comments:
            return ""
        doc = uncomment("\n".join(comments))
        return without_legal(doc) if preambles[0].start_line <= _LATEST_HEADER_LINE else doc

    def file_doc(self) -> str:
        """Return what the file's own docstring says, or else the comments at its top."""
        if self._syntax.docstring:
            return without_legal(unquote(self._syntax.docstring))
        first = min(self._comment_starting, default=None)
        if first is None or first > _LATEST_HEADER_LINE or self.starting_in(1, first):
            return ""
        last = self.after_comments(first, self.lines.count) - 1
        return without_legal(uncomment(self.lines.text(first, last)))

    def _preambles(self, definition: Declaration) -> list[Preamble]:
        """Return the comments and attributes directly above a definition, from the top."""
        found: list[Preamble] = []
        line = definition.start_line
        while preamble := self._preamble_above(line):
            found.append(preamble)
            line = preamble.start_line
        return found[::-1]

    def _preamble_above(self, line: int) -> Preamble | None:
        if not self.lines.is_blank(line - 1):
            return self._preamble_ending.get(line - 1)
        preamble = self._preamble_ending.get(line - 2)
        return preamble if preamble and preamble.spans_blank_line else None


def _lines_after(pattern: str, text: str) -> list[int]:
    """Return in order the numbers of the lines on which a pattern's matches end."""
    line_feeds = [found.start() for found in re.finditer("\n", text)]
    return sorted(
        {bisect_left(line_feeds, one.end()) + 1 for one in re.finditer(pattern, text, re.MULTILINE)}
    )
