"""Cuts source files into chunks along their definitions. docs/languages.md states the rules."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from codetray.parsing.chunks import MAX_LEAD_CHARACTERS, MAX_OPENING_CHARACTERS, Chunk, Outline, cut_by_lines
from codetray.parsing.comments import comment_text, docstring_text, shorten
from codetray.parsing.lines import Lines
from codetray.parsing.syntax import FUNCTION_KINDS, TYPE_KINDS, Definition, Preamble, Syntax, read_syntax

_TINY_LINES = 3
_TINY_LINES_WITH_COMMENT = 6


def cut(text: str, language: str) -> Outline:
    """Cuts `text` along its definitions, or by lines if the language has no grammar."""
    syntax = read_syntax(text, language)
    if syntax is None:
        return cut_by_lines(text)
    return _Cutter(Lines(text), syntax).outline()


@dataclass(slots=True)
class _Piece:
    """Lines on their way to becoming a chunk."""

    first: int
    last: int
    owner: Definition | None  # The definition that was too big to keep whole and holds these lines.
    whole: Definition | None = None  # The definition that these lines are, if they are one.
    stands_alone: bool = False

    @property
    def is_scrap(self) -> bool:
        """Too little to be worth finding: a class header, a closing brace, an `#endif`."""
        return self.whole is None and self.last - self.first < _TINY_LINES


class _Cutter:
    def __init__(self, lines: Lines, syntax: Syntax) -> None:
        self._lines = lines
        self._syntax = syntax
        self._starts = [definition.start_line for definition in syntax.definitions]
        self._preamble_starting = {preamble.start_line: preamble for preamble in syntax.preambles}
        self._preamble_ending = {preamble.end_line: preamble for preamble in syntax.preambles}

    def outline(self) -> Outline:
        pieces = self._absorb_scraps(self._merge_small(self._pieces()))
        types = (definition.name for definition in self._syntax.definitions if definition.kind in TYPE_KINDS)
        return Outline(tuple(map(self._chunk, pieces)), tuple(dict.fromkeys(types)), self._opening())

    def _pieces(self) -> Iterator[_Piece]:
        """The outermost definitions that fit, and the lines between them."""
        done = 0  # The last line handed out.
        owner: Definition | None = None
        for definition in self._syntax.definitions:
            if definition.end_line <= done:
                continue
            while owner and owner.end_line < definition.end_line:
                yield from self._between(done + 1, owner.end_line, owner)
                done, owner = max(done, owner.end_line), owner.parent
            first = max(done + 1, self._first_line(definition))
            yield from self._between(done + 1, first - 1, owner)
            start, end = self._lines.trim(max(first, definition.start_line), definition.end_line)
            if self._lines.fits(start, end):
                # If its comment makes it too long, the comment is what gets cut.
                ranges = list(self._lines.split(first, end, whole_from=start))
                alone = len(ranges) > 1 or not self._is_tiny(definition, first, end)
                yield from (_Piece(*lines, owner, definition, alone) for lines in ranges)
                done = definition.end_line
            else:
                done, owner = first - 1, definition
        while owner:
            yield from self._between(done + 1, owner.end_line, owner)
            done, owner = max(done, owner.end_line), owner.parent
        yield from self._between(done + 1, self._lines.count, None)

    def _between(self, first: int, last: int, owner: Definition | None) -> Iterator[_Piece]:
        return (_Piece(*lines, owner) for lines in self._lines.split(first, last))

    def _is_tiny(self, definition: Definition, first: int, last: int) -> bool:
        length = last - definition.start_line + 1
        if definition.kind == "section":
            return length == 1
        if definition.kind in FUNCTION_KINDS:
            return last - first < _TINY_LINES and (length == 1 or definition.parent is not None)
        return length <= _TINY_LINES and last - first < _TINY_LINES_WITH_COMMENT

    def _merge_small(self, pieces: Iterable[_Piece]) -> list[_Piece]:
        """Joins runs of tiny definitions and loose lines, and the clauses of one function."""
        merged: list[_Piece] = []
        for piece in pieces:
            if merged and self._belong_together(merged[-1], piece):
                merged[-1].last = piece.last
                merged[-1].whole = merged[-1].whole or piece.whole
                merged[-1].stands_alone |= piece.stands_alone
            else:
                merged.append(piece)
        return merged

    def _belong_together(self, above: _Piece, below: _Piece) -> bool:
        if above.owner is not below.owner or not self._lines.fits(above.first, below.last):
            return False
        if not above.stands_alone and not below.stands_alone:
            return True
        # Clauses, overload signatures and accessors share a name, and the first one's comment.
        return (
            above.whole is not None
            and below.whole is not None
            and above.whole.symbol == below.whole.symbol
            and (above.stands_alone or above.last == above.whole.end_line)
            and not self._doc(below.whole)
        )

    def _absorb_scraps(self, pieces: list[_Piece]) -> list[_Piece]:
        """Gives a header or a stray comment to the piece below, and other scraps to the piece above."""
        kept: list[_Piece] = []
        for piece in pieces:
            above = kept[-1] if kept else None
            if above is None or not self._lines.fits(above.first, piece.last):
                kept.append(piece)
            elif above.is_scrap and self._introduces(above):
                piece.first = above.first
                kept[-1] = piece
            elif piece.is_scrap and not self._introduces(piece):
                above.last = piece.last
            else:
                kept.append(piece)
        return kept

    def _introduces(self, scrap: _Piece) -> bool:
        if scrap.owner and scrap.first <= scrap.owner.start_line:
            return True
        return (
            scrap.first > 1 and scrap.first in self._preamble_starting and scrap.last in self._preamble_ending
        )

    def _chunk(self, piece: _Piece) -> Chunk:
        starting = self._syntax.definitions[
            bisect_left(self._starts, piece.first) : bisect_right(self._starts, piece.last)
        ]
        main = self._main_definition(piece, starting)
        # An extension or an `impl` block adds to a type that is defined elsewhere.
        names = dict.fromkeys(definition.name for definition in starting if definition.kind != "extension")
        opens_here = main is not None and piece.first <= main.start_line
        lead = (main and opens_here and self._doc(main)) or self._first_words(piece)
        return Chunk(piece.first, piece.last, main.symbol if main else None, tuple(names), lead)

    def _main_definition(self, piece: _Piece, starting: list[Definition]) -> Definition | None:
        if piece.stands_alone:
            return piece.whole
        members = [definition for definition in starting if definition.parent is piece.owner]
        if not members or (piece.owner and (len(members) > 1 or piece.owner in starting)):
            return piece.owner
        # A constant below thirty imports is not what the chunk is about.
        covered = sum(member.end_line - self._first_line(member) + 1 for member in members)
        if 3 * covered < piece.last - piece.first + 1:
            return piece.owner
        return max(members, key=lambda member: member.end_line - member.start_line)

    def _preambles(self, definition: Definition) -> list[Preamble]:
        """The comments and attributes directly above a definition, from the top."""
        found: list[Preamble] = []
        line = definition.start_line - 1
        while line > 0:
            preamble = self._preamble_ending.get(line)
            if preamble is None and self._lines.is_blank(line):
                # A blank line detaches a comment, but an attribute can only be meant for what follows.
                preamble = self._preamble_ending.get(line - 1)
                preamble = preamble if preamble and not preamble.is_comment else None
            if preamble is None:
                break
            found.append(preamble)
            line = preamble.start_line - 1
        return found[::-1]

    def _first_line(self, definition: Definition) -> int:
        preambles = self._preambles(definition)
        return preambles[0].start_line if preambles else definition.start_line

    def _doc(self, definition: Definition, limit: int = MAX_LEAD_CHARACTERS) -> str:
        preambles = self._preambles(definition)
        docstring = definition.docstring or "".join(preamble.docstring for preamble in preambles)
        if docstring:
            return docstring_text(docstring, limit)
        comments = [self._lines.text(p.start_line, p.end_line) for p in preambles if p.is_comment]
        return comment_text("\n".join(comments), limit) if comments else ""

    def _first_words(self, piece: _Piece) -> str:
        """The lead of a piece with no doc comment: the comment it starts with, or else its code."""
        code = self._after_comments(piece.first, piece.last)
        said = comment_text(self._lines.text(piece.first, code - 1), MAX_LEAD_CHARACTERS)
        return said or shorten(self._lines.text(code, piece.last), MAX_LEAD_CHARACTERS)

    def _after_comments(self, line: int, last: int) -> int:
        """The first line from `line` on that is neither blank nor a comment; `last + 1` if there is none."""
        while line <= last:
            preamble = self._preamble_starting.get(line)
            if preamble and preamble.is_comment:
                line = preamble.end_line
            elif not self._lines.is_blank(line):
                return line
            line += 1
        return last + 1

    def _opening(self) -> str:
        return docstring_text(self._syntax.docstring, MAX_OPENING_CHARACTERS) or self._top_comment()

    def _top_comment(self) -> str:
        # A line such as `<?php` or `#pragma once` may come first.
        first = next((p.start_line for p in self._syntax.preambles if p.is_comment), None)
        if first is None or first > _TINY_LINES or (self._starts and self._starts[0] < first):
            return ""
        comments = self._lines.text(first, self._after_comments(first, self._lines.count) - 1)
        return comment_text(comments, MAX_OPENING_CHARACTERS)
