"""Rewrites C and C++ into what their grammars can read, which know nothing of the preprocessor.

The extractor finds the names in what is blanked here, since it is given the original text.
"""

import re
from dataclasses import dataclass, field

from codetray.languages.c.attribute_macros import hide_attribute_macros
from codetray.languages.c.stray_macros import stray_macros
from codetray.languages.c.tokens import blank, directives, without_prose

_OPENINGS = frozenset({b"if", b"ifdef", b"ifndef"})
_ALTERNATIVES = frozenset({b"else", b"elif", b"elifdef", b"elifndef"})
_NEVER = re.compile(rb"#\s*if\s+0\s*$")
_MACRO_HEAD = re.compile(rb"#\s*define\s+\w+(?:\([^)]*\))?")
_TO_FILLER = bytes(byte if byte in b" \t\r\n" else ord("0") for byte in range(256))


@dataclass
class _Conditional:
    """An `#if` whose `#endif` is still to come."""

    start: int  # Of the branch that is open.
    is_first_dead: bool
    branches: list[tuple[int, int]] = field(default_factory=list)


def prepare(source: bytes) -> bytes:
    """Return a text without its conditional directives and attribute macros."""
    text, original = bytearray(source), without_prose(source)
    code = bytearray(original)
    conditionals: list[_Conditional] = []
    for keyword, start, end in directives(original):
        blank(code, start, end)
        if keyword == b"define":
            _simplify_macro(text, original, start, end)
        elif keyword != b"include":
            blank(text, start, end)
        if keyword in _OPENINGS:
            conditionals.append(_Conditional(end, bool(_NEVER.match(original, start, end))))
        elif conditionals and (keyword in _ALTERNATIVES or keyword == b"endif"):
            innermost = conditionals[-1]
            innermost.branches.append((innermost.start, start))
            innermost.start = end
            for span in _misleading(conditionals.pop(), code) if keyword == b"endif" else ():
                blank(text, *span)
                blank(code, *span)
    for span in stray_macros(bytes(code)):
        blank(text, *span)
        blank(code, *span)
    hide_attribute_macros(text, bytes(code))
    return bytes(text)


def _simplify_macro(text: bytearray, code: bytes, start: int, end: int) -> None:
    """Fill a macro's body with digits, because the grammars take a comment in it for its end."""
    head = _MACRO_HEAD.match(code, start, end)
    if head and text.find(b"/", head.end(), end) >= 0:
        lines = text[head.end() : end].translate(_TO_FILLER).split(b"\n")
        # An empty line has no room for the backslash that would continue it.
        continued = (line[:-1] + b"\\" if line else line for line in lines[:-1])
        text[head.end() : end] = b"\n".join([*continued, lines[-1]])


def _misleading(conditional: _Conditional, code: bytearray) -> list[tuple[int, int]]:
    """Return the branches to hide. All can stay if each is made of whole statements or items."""
    branches = conditional.branches
    if len(branches) == 1 and not conditional.is_first_dead:
        return []
    filled = {span: content for span in branches if (content := code[span[0] : span[1]].strip())}
    if all(map(_is_whole, filled.values())):
        return []
    live = (span for span in filled if span != branches[0] or not conditional.is_first_dead)
    if (kept := next(live, None)) is None:
        return list(filled)
    return [span for span in filled if span != kept and not _can_follow(filled[span], filled[kept])]


def _is_whole(branch: bytearray) -> bool:
    is_balanced = branch.count(b"{") == branch.count(b"}") and branch.count(b"(") == branch.count(b")")
    return is_balanced and branch.endswith((b";", b"}", b",")) and not branch.startswith((b"else", b"}"))


def _can_follow(branch: bytearray, kept: bytearray) -> bool:
    """Return whether two branches hold declarations, though one may end in a macro that stands alone."""
    return all(_is_whole(one + b";") and b";" in one for one in (branch, kept))
