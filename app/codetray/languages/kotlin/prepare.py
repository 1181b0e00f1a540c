"""Rewrites the valid Kotlin that its grammar misreads into something of the same shape that it can read."""

import re
from collections.abc import Iterator

from codetray.languages.common.blanking import blanked

_Edit = tuple[int, bytes]  # An offset, and what to write over the bytes there.

_PROSE = re.compile(
    rb"""//.* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | `[^`\n]*` | '(?:\\.\w*|[^'\n]{1,4})'
    | "{3}(?:[^"]++|"(?!""))*+"*
    | "(?:[^"\\\n$]++ | \\. | \$\{(?:[^{}"\n]++|"[^"\n]*"|\{[^{}\n]*\})*+\} | \$)*+"?""",
    re.VERBOSE,
)
_MASK = bytes(byte if byte == ord("\n") else ord("_") for byte in range(256))

_MODIFIERS = b"""abstract|companion|crossinline|external|final|infix|inline|internal|lateinit|noinline|open
    |override|private|protected|public|sealed|tailrec|vararg"""
# The grammar takes these names for keywords. A capital letter makes them plain names.
_SOFT_KEYWORD = re.compile(
    rb"""\b(?=[a-gil-ps-w])(?<!\.)(?<!val\ )(?<!var\ )(?<!fun\ )(?:
        (?:%b|dynamic|import)(?=\(|\ *[.?=),\[!])
      | (?:by|init|suspend)(?=\ *[.?=),\[!])
      | suspend(?=\ \{)
      | where\b(?!\s+\w+\s*:)
      | (?<=\s)(?:%b|as|by|else|get|in|set|suspend|where)(?=[\d_])
      | (?<=[\w)}\]]\ )(?:get\ (?!\(\))|set\ (?!\())(?=[\w(])
      | [gs]et(?=\ *[.?=\[])
    )"""
    % (_MODIFIERS, _MODIFIERS),
    re.VERBOSE,
)
# After an annotation, `annotation class A` is read as an infix call. No name can be spelled `open`.
_NAME_LIKE_MODIFIER = re.compile(
    rb"\b(?:actual|annotation|const|data|expect|inner|operator|value)"
    rb"(?= +(?:class|interface|object|fun|val) )"
)
# So is `class A {}` after two annotations. A modifier before one of them leaves only the right reading.
_ARGUMENTS = rb"\((?:[^()]++|" * 4 + rb"\(\)" + rb")*+\)" * 4
_ANNOTATION = rb"@(?!file:)[\w.]++(?:%b)?\s++" % _ARGUMENTS
# Indented annotations may stand before an expression, which cannot have a modifier.
_ANNOTATIONS = re.compile(
    rb"(?m)^(?:%b){2,}+|^[ \t]*+(?:%b){2,20}+(?=class |interface |enum )|^[ \t]*+%b(?=enum )"
    % ((_ANNOTATION,) * 3)
)
# The modifier takes the place of an annotation without arguments, or of the start of a long name.
_ROOM_FOR_MODIFIER = re.compile(rb"(?<!\S)(?:(?P<whole>@[\w.]{3,}+)(?=\s)|@[\w.]{5}[A-Za-z])")
_MISREAD_HEADER = re.compile(rb"enum |(?:class|interface) \w++\s*+\{")
_WHEN_GUARD = re.compile(
    rb"^[ \t]*+(?:!?is [\w.<>*?, ]{1,200}? (if)\b|(?!else|return|throw)[\w.]++ (if)\b(?=.*->))", re.MULTILINE
)
_CONTEXT = re.compile(rb"(?m)^[ \t]*+(context)\(([^()\n]*)\)(?=\s+(?:@|[a-z ]{0,60}\b(?:fun|va[lr]) ))")
# An annotation derails a setter with a body, and the getter of a property that has no type.
_ACCESSOR_ANNOTATIONS = re.compile(
    rb"(?m)(?:^[ \t]++(?=(?:%b){1,4}set\()|\bva[lr] \w++\s++)((?:%b){1,4})(?=[gs]et\()"
    % (_ANNOTATION, _ANNOTATION)
)
_MULTI_DOLLAR_STRING = re.compile(rb"(?<!\$)(\$++)_[_\n]*")
# The scanner never returns from an annotation that runs into the end of the file.
_LAST_ANNOTATIONS = re.compile(rb"(?:\s*+@(?:[^\s(]|\([^)]*+\)?)*+)++")

_BRACKET = re.compile(rb"[(){}]")
_TYPE_KEYWORD = re.compile(rb"(?<![:\w])(?:class|interface|object)\b")
_CONSTRUCTOR_MODIFIER = rb"(?:@[\w.]++(?:\([^()]*\))?|private|protected|internal|public|actual)"
_HEADER_PART = re.compile(
    rb"""(?P<constructor>[ \t\r]*+\n\s*+(?:%b\s++)*+)constructor\b
    | \s++(?P<by>by)\b\s*+ | [:,]\s*+ | \s++(?=[:,{]|where\b) | [ \t]++ | [\w.@<>?*&-]+?\b | [.@<>?*&-]"""
    % _CONSTRUCTOR_MODIFIER,
    re.VERBOSE,
)
_MAX_HEADER_PARTS = 400


def prepare(source: bytes) -> bytes:
    code = _PROSE.sub(
        lambda prose: blanked(prose[0]) if prose[0][:1] == b"/" else prose[0].translate(_MASK), source
    )
    rewritten = bytearray(source)
    for start, text in (*_words(code), *_types(code), *_strings(code, source), *_ending(source)):
        rewritten[start : start + len(text)] = text
    return bytes(rewritten)


def _words(code: bytes) -> Iterator[_Edit]:
    yield from ((one.start(), one[0][:1].upper()) for one in _SOFT_KEYWORD.finditer(code))
    yield from ((one.start(), b"open".ljust(len(one[0]))) for one in _NAME_LIKE_MODIFIER.finditer(code))
    for annotations in _ANNOTATIONS.finditer(code):
        if room := _ROOM_FOR_MODIFIER.search(code, *annotations.span()):
            yield room.start(), b"open".ljust(len(room[0])) if room["whole"] else b"open @"
        elif _MISREAD_HEADER.match(code, annotations.end()):
            yield annotations.start(), blanked(annotations[0])
    yield from ((one.start(1), blanked(one[1])) for one in _ACCESSOR_ANNOTATIONS.finditer(code))
    # A guard becomes one more condition, and context parameters become an annotation.
    yield from ((one.start(one.lastindex or 0), b", ") for one in _WHEN_GUARD.finditer(code))
    for one in _CONTEXT.finditer(code):
        yield one.start(1), b"@"
        yield one.start(2), re.sub(rb"[?*>]", b" ", one[2]).replace(b":", b"=").replace(b"<", b",")


def _types(code: bytes) -> Iterator[_Edit]:
    """Yield the edits to the headers and the bodies of classes."""
    closing = _closing_brackets(code)
    for keyword in _TYPE_KEYWORD.finditer(code):
        position = keyword.end()
        for _ in range(_MAX_HEADER_PARTS):
            if code.startswith(b"(", position) and position in closing:
                position = closing[position] + 1
            elif part := _HEADER_PART.match(code, position):
                yield from _header_edits(part)
                position = part.end()
            else:
                break
        if code.startswith(b"{", position) and position in closing:
            yield from _last_member_end(code, position, closing[position])


def _header_edits(part: re.Match[bytes]) -> Iterator[_Edit]:
    if part["by"]:
        # The class's body would be read as a lambda of the delegate, which now looks like a base type.
        yield part.start("by"), b", "
    elif part["constructor"] and (first := re.search(rb"@?[\w.]+", part["constructor"])):
        # A primary constructor on a new line is found only after exactly one plain annotation.
        yield part.start() + first.start(), b"@"
        yield part.start() + first.end(), blanked(part["constructor"][first.end() :])


def _last_member_end(code: bytes, opening: int, closing: int) -> Iterator[_Edit]:
    """Yield a semicolon for the last member of a body, which needs one unless a line feed follows it."""
    before = code[max(opening, closing - 80) : closing]
    last = before.rstrip(b" \t")
    if last != before and last[-1:] not in b"{;\n":
        yield closing - 1, b";"


def _closing_brackets(code: bytes) -> dict[int, int]:
    """Return the offset of each closing bracket, by that of its opening one."""
    closing, opened = {}, []
    for bracket in _BRACKET.finditer(code):
        if bracket[0] in b"({":
            opened.append(bracket.start())
        elif opened:
            closing[opened.pop()] = bracket.start()
    return closing


def _strings(code: bytes, source: bytes) -> Iterator[_Edit]:
    """Yield each `$$"..."` as a plain string, in which only what had two dollar signs is a template."""
    for one in _MULTI_DOLLAR_STRING.finditer(code):
        yield one.start(), blanked(one[1])
        yield one.end(1), re.sub(rb"(?<!\$)\$", b" ", source[one.end(1) : one.end()])


def _ending(source: bytes) -> Iterator[_Edit]:
    start = source.rfind(b"\n") + 1
    if _LAST_ANNOTATIONS.fullmatch(source, start):
        yield start, blanked(source[start:])
