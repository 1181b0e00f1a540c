"""Editing TOML in place.

The standard parser vouches for the text first, so finding its statements takes only a scanner that
knows where strings, comments and brackets end.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from codetray.editors.syntax import (
    KeyPath,
    UneditableError,
    end_line,
    line_at,
    line_start,
    newline_of,
    skip,
    splice,
    value_at,
)

_BASIC, _LITERAL = r'"(?:[^"\\]|\\.)*+"', r"'[^']*'"
_MULTILINE = r'"""(?:[^\\]|\\[\s\S])*?"{3,5}' + r"|'''[\s\S]*?'{3,5}"
_TOKEN = re.compile(rf"{_MULTILINE}|{_BASIC}|{_LITERAL}|#[^\r\n]*|[\s\S]")
_KEY = re.compile(rf"(?:{_BASIC}|{_LITERAL}|[\w.\- \t])+")
_BETWEEN = re.compile(r"(?:[\s,]|#[^\r\n]*)*")
_SPACE = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"[^\n]*\n?")


@dataclass(frozen=True)
class _Statement:
    """A `[header]` or a `key = value`, with its keys counted from the top of the file."""

    keys: KeyPath
    start: int
    end: int
    value: int | None = None  # A header has none.
    inline: bool = False  # Whether it is inside braces.


def parse(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else line_at(text, len(text.rstrip()))
        raise UneditableError(f"not valid TOML ({problem[:1].lower()}{problem[1:]})", line) from error


def position(text: str, keys: KeyPath) -> int:
    return _under(text, keys)[0].start


def put(text: str, keys: KeyPath, value: Any) -> str:
    for statement in _under(text, keys):
        if statement.keys == keys and statement.value:
            return splice(text, statement.value, statement.end, _render(value))
    if _braces_around(text, keys):
        return _put_in_braces(remove(text, keys), keys, value)
    lines = [f"[{_dotted(keys)}]", *(_pair((key,), item) for key, item in value.items())]
    return _put_tables(text, keys, "".join(line + newline_of(text) for line in lines))


def remove(text: str, keys: KeyPath) -> str:
    while statements := _under(text, keys):
        text = _cut(text, statements[-1])
    return text


def excerpt(text: str, keys: KeyPath) -> str:
    """Return a TOML file that holds just this value."""
    statements = _under(text, keys)
    if statements[0].value:
        return _pair(keys, value_at(parse(text), keys))
    lines = (text[slice(*_lines_of(text, statement))] for statement in statements if not statement.inline)
    return end_line("".join(lines))


def restore(text: str, keys: KeyPath, excerpt: str) -> str:
    if excerpt.lstrip().startswith("[") and not _braces_around(text, keys):
        return _put_tables(text, keys, excerpt)
    value = value_at(parse(excerpt), keys)
    return put(text, keys, value)


def _under(text: str, keys: KeyPath) -> list[_Statement]:
    return [statement for statement in _statements(text) if statement.keys[: len(keys)] == keys]


def _statements(text: str, table: KeyPath = (), at: int = 0, inline: bool = False) -> Iterator[_Statement]:
    while (start := skip(_BETWEEN, text, at)) < len(text) and text[start] != "}":
        if text[start] == "[":
            brackets = 2 if text.startswith("[[", start) else 1
            table, after_key = _read_key(text, start + brackets)
            at = after_key + brackets
            yield _Statement(table, start, at)
        else:
            keys, equals = _read_key(text, start)
            value = skip(_SPACE, text, equals + 1)
            at = _value_end(text, value)
            yield _Statement(table + keys, start, at, value, inline)
            if text[value] == "{":
                yield from _statements(text, table + keys, value + 1, inline=True)


def _read_key(text: str, start: int) -> tuple[KeyPath, int]:
    end = skip(_KEY, text, start)
    keys, nested = [], tomllib.loads(f"{text[start:end]} = 0")
    while nested:
        ((key, nested),) = nested.items()
        keys.append(key)
    return tuple(keys), end


def _value_end(text: str, start: int) -> int:
    depth, end = 0, start
    for token in _TOKEN.finditer(text, start):
        first = token[0][0]
        if depth == 0 and first in ",}#\r\n":
            break
        depth += (first in "[{") - (first in "]}")
        if not first.isspace():
            end = token.end()
    return end


def _braces_around(text: str, keys: KeyPath) -> _Statement | None:
    """Return the innermost inline table on the path to `keys`. No header can add to one."""
    around = [s for s in _statements(text) if s.value and s.keys != keys and s.keys == keys[: len(s.keys)]]
    return around[-1] if around else None


def _put_in_braces(text: str, keys: KeyPath, value: Any) -> str:
    braces = _braces_around(text, keys)
    assert braces
    at = len(text[: braces.end - 1].rstrip())
    comma = "" if text[at - 1] == "{" else ", "
    return splice(text, at, at, comma + _pair(keys[len(braces.keys) :], value))


def _put_tables(text: str, keys: KeyPath, tables: str) -> str:
    """Write tables in the place of those that they replace, or else at the end."""
    old = [statement for statement in _under(text, keys) if not statement.inline]
    if old and not old[0].value:
        for statement in reversed(old[1:]):
            text = _cut(text, statement)
        return splice(text, *_lines_of(text, old[0]), tables)
    text = end_line(remove(text, keys))
    return text + (newline_of(text) if text else "") + tables


def _cut(text: str, statement: _Statement) -> str:
    if statement.inline:
        before, after = text[: statement.start], text[statement.end :]
        if before.rstrip().endswith(","):
            return before.rstrip()[:-1] + after
        return before + re.sub(r"\A\s*,\s*", "", after)
    start, end = _lines_of(text, statement)
    if not statement.value and text.endswith(("\n\n", "\n\r\n"), 0, start):
        start = text.rindex("\n", 0, start - 1) + 1  # The blank line above the table goes too.
    return splice(text, start, end)


def _lines_of(text: str, statement: _Statement) -> tuple[int, int]:
    return line_start(text, statement.start), skip(_REST_OF_LINE, text, statement.end)


def _pair(keys: KeyPath, value: Any) -> str:
    return f"{_dotted(keys)} = {_render(value)}"


def _dotted(keys: KeyPath) -> str:
    return ".".join(key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _render(key) for key in keys)


def _render(value: Any) -> str:
    match value:
        case dict() if value:
            return "{ " + ", ".join(_pair((key,), item) for key, item in value.items()) + " }"
        case list():
            return "[" + ", ".join(map(_render, value)) + "]"
        case str() | bool():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case _:
            return str(value)  # Numbers, dates and the empty table look the same in Python.
