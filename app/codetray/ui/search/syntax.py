"""Prepares code for the preview. It uses no widgets, so it can run off the main thread."""

from functools import cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Generic, Keyword, Literal, Name, Operator, String, _TokenType
from pygments.util import ClassNotFound

from codetray.ui.kit.theme import Tone

MAX_COLOURED_LENGTH = 250_000
MAX_LINE_LENGTH = 1000  # Lexers and Qt can both take seconds over minified code.
CONTEXT_LINES = 1500

_LEXER_OPTIONS: dict[str, Any] = {"stripnl": False, "startinline": True}  # Pieces of PHP lack `<?php`.
_TONES = (
    (Comment, Tone.MUTED),
    (String, Tone.GOOD),
    (Literal, Tone.WARNING),
    (Keyword, Tone.DANGER),
    (Operator.Word, Tone.DANGER),
    (Name.Function, Tone.ACCENT),
    (Name.Class, Tone.ACCENT),
    (Name.Tag, Tone.ACCENT),
    (Name.Decorator, Tone.WARNING),
    (Name.Builtin, Tone.WARNING),
    (Generic.Heading, Tone.ACCENT),
    (Generic.Subheading, Tone.ACCENT),
)
# Qt starts a new line at these, which would put the line numbers out.
_FALSE_BREAKS = str.maketrans(dict.fromkeys("\r\u2028\u2029\ufdd0\ufdd1", " "))


class CodeExcerpt(NamedTuple):
    code: str
    first_line: int


class ColouredSpan(NamedTuple):
    """A coloured range within a line, in the UTF-16 units that Qt counts."""

    start: int
    length: int
    tone: Tone


def excerpt(text: str, first_line: int, around: int) -> CodeExcerpt:
    """Return all of an ordinary file, or the part of a huge one that lies `around` a line."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    position = around - first_line
    start = max(position - CONTEXT_LINES, 0)
    kept = (
        line if len(line) <= MAX_LINE_LENGTH else f"{line[:MAX_LINE_LENGTH]}…"
        for line in lines[start : position + CONTEXT_LINES]
    )
    return CodeExcerpt("\n".join(kept).translate(_FALSE_BREAKS), first_line + start)


def colour(code: str, language: str, file_path: str) -> list[list[ColouredSpan]]:
    """Return the spans of each line that are not plain text."""
    if len(code) > MAX_COLOURED_LENGTH:
        return []
    lines: list[list[ColouredSpan]] = [[]]
    column = 0
    for token, text in _lexer(language, file_path).get_tokens(code + "\n"):  # Lexers expect an ended line.
        tone = _tone(token)
        for number, piece in enumerate(text.split("\n")):
            if number:
                lines.append([])
                column = 0
            length = len(piece.encode("utf-16-le", "replace")) // 2
            if length and tone is not Tone.TEXT:
                lines[-1].append(ColouredSpan(column, length, tone))
            column += length
    return lines


def _lexer(language: str, file_path: str) -> Lexer:
    try:
        return get_lexer_for_filename(PurePosixPath(file_path).name, **_LEXER_OPTIONS)
    except ClassNotFound:
        pass
    try:
        return get_lexer_by_name(language, **_LEXER_OPTIONS)
    except ClassNotFound:
        return get_lexer_by_name("text", **_LEXER_OPTIONS)


@cache
def _tone(token: _TokenType) -> Tone:
    return next((tone for family, tone in _TONES if family in token.split()), Tone.TEXT)
