"""Shows the PHP grammar the code in a Blade template, which it would take for HTML."""

import re
from collections.abc import Iterator

from codetray.languages.common.blanking import blanked

_STARTS_WITH_CODE = re.compile(rb"\s*(?:<\?php|#!)")
_ONLY_IN_BLADE = re.compile(rb"\n[ \t]*@(?:extends\(|section\(|props\(|endif\b|endforeach\b)")
_PHP_BLOCK = re.compile(rb"<\?(?!xml).*?(?:\?>|\Z)", re.DOTALL)
_OPENING = re.compile(
    rb"""(?<!@)(?:\{\{--|\{\{|\{!!)|(?<![\w@])@(?:php\b(?![ \t]*\()|verbatim\b|(\w+)[ \t]*\()|\s:[\w.-]+=\""""
)
_CLOSINGS = {
    b"{{--": b"--}}",
    b"{{": b"}}",
    b"{!!": b"!!}",
    b"@php": b"@endphp",
    b"@verbatim": b"@endverbatim",
}
_BRACKET = re.compile(rb"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|[()]""")
_LOOKS_LIKE_PHP = re.compile(rb"\$\w|::|\w\(")  # Vue and Handlebars use the same brackets.
_LOOPS = {b"for": b"for", b"foreach": b"foreach", b"forelse": b"foreach"}
_LAST_ROOM = re.compile(rb".*(  )", re.DOTALL)
_MAX_PIECE_BYTES = 20_000


def prepare(source: bytes) -> bytes:
    """Return a template in which each stretch of HTML with Blade in it is a block of PHP statements."""
    if _STARTS_WITH_CODE.match(source) and not _ONLY_IN_BLADE.search(source):
        return source
    pieces, position = list[bytes](), 0
    for block in _PHP_BLOCK.finditer(source):
        pieces += _as_php(source[position : block.start()], must_close=True), block[0]
        position = block.end()
    return b"".join([*pieces, _as_php(source[position:], must_close=False)])


def _as_php(html: bytes, *, must_close: bool) -> bytes:
    code = list(_statements(html))
    if not code:
        return html
    result, (first, _), (last, statement) = bytearray(blanked(html)), code[0], code[-1]
    for start, one in code:
        result[start : start + len(one)] = one
    # The tag goes in the first two bytes that share a line, and a loop needs a statement after it.
    opening = result.find(b"  ", 0, first + 2)
    closing = _LAST_ROOM.match(result, last + len(statement))
    if opening < 0 or (must_close and not closing):
        return html
    result[opening : opening + 2] = b"<?"
    if closing:
        result[closing.start(1) : closing.end(1)] = b"?>"
    return bytes(result)


def _statements(html: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the offset of each piece of code, and a statement of the same length that holds it."""
    position = 0
    while opening := _OPENING.search(html, position):
        start, position = opening.start(), opening.end()
        closing = b")" if opening[1] else _CLOSINGS.get(opening[0], b'"')
        limit = position + _MAX_PIECE_BYTES
        end = _closing_bracket(html, position, limit) if opening[1] else html.find(closing, position, limit)
        if end < 0:
            position = limit
            continue
        code, position = html[opening.end() : end], end + len(closing)
        before, after = blanked(opening[0]), blanked(closing)
        if opening[0] in (b"{{--", b"@verbatim") or not _LOOKS_LIKE_PHP.search(code):
            continue
        if opening[0] == b"@php":
            yield start, before[:-1] + b";" + code + b";" + after[1:]
        elif loop := _LOOPS.get(opening[1]):
            yield start, (b";" + loop).ljust(len(before) - 1) + b"(" + code + b")"
        elif opening[1] or closing != b'"' or b"$" in code:
            # An array takes any expression, and a directive's list of them.
            yield start, before[:-2] + b";[" + code + b"]" + (b";" + after[2:] if after[1:] else b"")


def _closing_bracket(html: bytes, start: int, limit: int) -> int:
    depth = 1
    for token in _BRACKET.finditer(html, start, limit):
        depth += (token[0] == b"(") - (token[0] == b")")
        if not depth:
            return token.start()
    return -1
