"""What can be told of C and C++ text without parsing it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from codetray.languages.common.blanking import blanked


def _words(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


BUILT_IN_TYPES = _words("""void char short int long float double signed unsigned bool _Bool _Complex auto
    wchar_t char8_t char16_t char32_t __int64 __int128""")
TAGS = _words("struct union enum class")
QUALIFIERS = _words("const volatile restrict __restrict __restrict__ _Atomic")
SPECIFIERS = _words("""static extern inline __inline __inline__ __forceinline register typedef _Noreturn
    _Thread_local thread_local __thread __extension__ constexpr consteval constinit virtual explicit friend
    mutable typename""")
# What C itself reserves. C code may use the rest as names.
C_KEYWORDS = (BUILT_IN_TYPES | QUALIFIERS) | _words("""struct union enum static extern inline register typedef
    if else for while do switch case default break continue return goto sizeof defined true false NULL asm
    __asm__ __asm __volatile__ __attribute__ __declspec __inline __inline__ __extension__ typeof __typeof__
    _Alignas _Alignof _Generic _Noreturn __VA_ARGS__ __VA_OPT__ __cplusplus __FILE__ __LINE__ __func__""")
CPP_KEYWORDS = (C_KEYWORDS | TAGS | SPECIFIERS) | _words("""namespace using template this new delete operator
    public protected private override final noexcept throw try catch nullptr decltype alignas alignof typeid
    static_cast dynamic_cast const_cast reinterpret_cast static_assert requires concept co_await co_return
    co_yield and or not""")

_COMMENT_OR_LITERAL = re.compile(
    rb"""//[^\n\\]*+(?:\\\r?[\s\S][^\n\\]*+)*+
    | /\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?
    | "(?<=R")(?<![\dA-KM-TV-Z_a-tv-z]R")([^\s()\\"]{0,16})\((?s:.*?)(?:\)\1"|\Z)
    | "(?:[^"\\\n]++|\\\r?[\s\S])*+"?
    | '(?:[^'\\\n]|\\.[^'\n]{0,8}|\w{2,4})'(?!\w)""",
    re.VERBOSE,
)
_DIRECTIVE = re.compile(rb"\n[ \t]*+(#[ \t]*+(\w*+)[^\n\\]*+(?:\\(?:[ \t\r]*+\n)?[^\n\\]*+)*+)")
_BRACKETS = {ord(pair[:1]): re.compile(b"[%s]" % re.escape(pair)) for pair in (b"()", b"[]", b"{}")}


@lru_cache(maxsize=1)  # A file is prepared and then read, and both start here.
def without_prose(source: bytes) -> bytes:
    """Return a text with spaces for its comments and for the insides of its literals.

    Their line feeds go too, since a comment of several lines does not end a directive.
    """

    def hide(found: re.Match[bytes]) -> bytes:
        length = found.end() - found.start()
        return b" " * length if found[0][:1] == b"/" or length < 2 else b'"%s"' % (b" " * (length - 2))

    return _COMMENT_OR_LITERAL.sub(hide, source)


def directives(code: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Yield the keyword, the start and the end of each directive in a text without prose."""
    for found in _DIRECTIVE.finditer(b"\n" + code):
        start = found.start(1) - 1
        yield found[2], start, start + len(found[1].rstrip())


def blank(text: bytearray, start: int, end: int) -> None:
    """Overwrite a span with spaces, but for its line feeds."""
    text[start:end] = blanked(text[start:end])


def closing(code: bytes | bytearray, opening: int, limit: int) -> int:
    """Return the offset after the bracket that closes the one at `opening`, or `limit` if none does."""
    depth, bracket = 0, code[opening]
    for found in _BRACKETS[bracket].finditer(code, opening, limit):
        depth += 1 if code[found.start()] == bracket else -1
        if not depth:
            return found.end()
    return limit
