"""Splits the head of a declaration of C or C++ into words, before any grammar has seen it."""

import re

from msgspec import Struct

from codetray.languages.c.tokens import BUILT_IN_TYPES, QUALIFIERS, SPECIFIERS, TAGS, closing

_TOKEN = re.compile(
    rb"\s*+(operator\b\s*(?:\(\s*\)|[^(]*)|(?:::\s*)?~?[A-Za-z_]\w*+|::|->|\.\.\.|\"[^\"]*\"|\S)"
)
_CONTINUATION = re.compile(rb"\s*+(?:(<)|::\s*+(?:operator\b\s*(?:\(\s*\)|[^(]*)|~?\w+|\*)|(\())")
_ANGLE = re.compile(rb"->|<<|<=|[<>(]")
_MACRO_LIKE = re.compile(rb"(?:_*[A-Z][A-Z\d_]+|__\w+|_[A-Z]\w*_|[A-Z][A-Z\d]+_\w*[A-Z]{3}|attribute_\w+)$")
POINTER = re.compile(rb"\(\s*(\w+\s*)?(?:\w+::)*[*^&]")
_TYPE_MAKERS = frozenset({b"decltype", b"typeof", b"__typeof__", b"__typeof", b"_Atomic"})
_KNOWN = frozenset(b"__attribute__ __declspec alignas _Alignas asm __asm__ __asm noexcept throw".split())
KEYWORDS = QUALIFIERS | SPECIFIERS | _KNOWN | {b"override", b"final", b"try", b"using"}
OPENERS = frozenset(b"template namespace using typedef static_assert _Static_assert concept".split())
_MAX_HEAD_WORDS = 200


class HeadWord(Struct, frozen=True, gc=False):
    """A name with its qualifiers, type arguments and round brackets, or a piece of punctuation."""

    text: bytes  # Without the round brackets.
    start: int
    end: int
    brackets: int  # Where they open, or `end`.
    is_call: bool
    is_type: bool
    is_name: bool

    @property
    def is_macro_like(self) -> bool:
        return _MACRO_LIKE.match(self.text) is not None


def words_in(code: bytes, position: int, end: int) -> list[HeadWord]:
    """Return the words of a declaration, up to its value or its second declarator."""
    words: list[HeadWord] = []
    while len(words) < _MAX_HEAD_WORDS and (token := _TOKEN.match(code, position, end)):
        text, start, position = token[1], token.start(1), token.end()
        brackets = None
        if text in (b"(", b"["):
            position = closing(code, start, end)
        elif text[-1:].isalnum() or text[-1:] == b"_" or text.startswith(b"operator"):
            position, brackets = _continued(code, text, position, end)
            text = text if text == b"template" else code[start : brackets or position].rstrip()
        words.append(_head_word(text, start, position, brackets or position))
        if text in (b"=", b",", b":", b"->", b"requires") and len(words) > 1:
            break
    return words


def _head_word(text: bytes, start: int, end: int, brackets: int) -> HeadWord:
    is_call = brackets < end
    is_type = text in BUILT_IN_TYPES or text in TAGS or (is_call and text in _TYPE_MAKERS)
    is_word = len(text) > 3 or text[-1:].isalnum() or text[-1:] == b"_"
    is_name = is_word and not is_type and text not in KEYWORDS and text[:1] != b'"'
    return HeadWord(text, start, end, brackets, is_call, is_type, is_name)


def _continued(code: bytes, word: bytes, position: int, end: int) -> tuple[int, int | None]:
    """Return where a name ends, and where its round brackets open if it has any."""
    if word in BUILT_IN_TYPES or word in SPECIFIERS or word in TAGS or word == b"const":
        return position, None
    while more := _CONTINUATION.match(code, position, end):
        if more[2]:
            is_pointer = POINTER.match(code, more.start(2)) and word not in _TYPE_MAKERS
            after = closing(code, more.start(2), end)
            if is_pointer and code[after : after + 40].lstrip()[:1] in (b"(", b"["):
                break
            return after, more.start(2)
        if not more[1] and b"\n" in more[0].partition(b"::")[0] and _MACRO_LIKE.match(word):
            break
        position = _after_angles(code, more.start(1), end) if more[1] else more.end()
        if word == b"template":
            break
    return position, None


def _after_angles(code: bytes, position: int, end: int) -> int:
    depth = 0
    while found := _ANGLE.search(code, position, end):
        position = closing(code, found.start(), end) if found[0] == b"(" else found.end()
        depth += (found[0] == b"<") - (found[0] == b">")
        if not depth:
            return position
    return end
