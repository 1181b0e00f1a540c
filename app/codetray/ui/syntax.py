"""Cuts code into runs of one colour. Free of widgets, so it can run off the main thread."""

from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Generic, Keyword, Literal, Name, Operator, String, _TokenType
from pygments.util import ClassNotFound

from codetray.ui.theme import Tone

Run = tuple[Tone, str]

MAX_COLOURED_LENGTH = 20_000  # Lexers can take seconds over minified code.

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


def colour(code: str, language: str, file_path: str) -> list[Run]:
    code = code.replace("\r\n", "\n").translate(_FALSE_BREAKS).removesuffix("\n")
    if len(code) > MAX_COLOURED_LENGTH:
        return [(Tone.TEXT, code)]
    tokens = _lexer(language, file_path).get_tokens(code + "\n")  # Lexers expect the last line to end.
    runs = [
        (tone, "".join(text for _, text in run))
        for tone, run in groupby(tokens, lambda token: _tone(token[0]))
    ]
    tone, last = runs.pop()
    return [*runs, (tone, last.removesuffix("\n"))]


def _lexer(language: str, file_path: str) -> Lexer:
    try:
        return get_lexer_for_filename(PurePosixPath(file_path).name, **_LEXER_OPTIONS)
    except ClassNotFound:
        pass
    try:
        return get_lexer_by_name(language, **_LEXER_OPTIONS)
    except ClassNotFound:
        return get_lexer_by_name("text", **_LEXER_OPTIONS)


def _tone(token: _TokenType) -> Tone:
    return next((tone for family, tone in _TONES if family in token.split()), Tone.TEXT)
