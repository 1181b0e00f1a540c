"""Patterns for the declarations of C and C++ that surely hold no macro, which most do not.

They spare the slow search for macros, and must never match a text in which that would find one.
"""

import re

from codetray.languages.c.tokens import BUILT_IN_TYPES, TAGS
from codetray.languages.c.words import KEYWORDS, OPENERS


def _any_of(words: frozenset[bytes]) -> str:
    return rf"(?:{b'|'.join(sorted(words)).decode()})\b"


_RESERVED = _any_of(KEYWORDS | OPENERS | BUILT_IN_TYPES | TAGS | {b"decltype", b"typeof", b"requires"})
_NAME = rf"(?!{_RESERVED}|operator|attribute_)[a-z]\w*+"
# One type and one name, as in `static const struct cart *first`.
_DECLARED = rf"""\s*+(?:(?:const|static|inline|extern|volatile)\s++){{0,4}}+
    (?:(?:{_any_of(BUILT_IN_TYPES)}\s*+){{1,4}}+ | (?:struct|union|enum)\s++{_NAME} | {_NAME})
    \s*+(?:(?:\*|const\b)\s*+){{0,4}}+ {_NAME}\s*+"""
_VARIABLE = rf"{_DECLARED}(?:\[\w*+\]\s*+){{0,4}}+"

PARAMETER = re.compile(rf"{_VARIABLE}(?:,|\Z)".encode(), re.VERBOSE)
# These two match all that stands before a brace or a semicolon.
FUNCTION = re.compile(rf"{_DECLARED}\((?:void|(?:{_VARIABLE}(?:,|(?=\))))*+)\)\s*+".encode(), re.VERBOSE)
INITIALIZED = re.compile(rf"{_VARIABLE}=[^:]*+".encode(), re.VERBOSE)
