"""Regexes and globs. RE2 takes time in proportion to the text, so none can hang the host."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

import re2

from codetray.rules.language.errors import RuleFileError, quoted

TextPredicate = Callable[[str], bool]

_MAX_MEMORY = 1 << 20
_REGEXES_KEPT = 256
_GLOB_PIECE = re.compile(r"\*\*/|\*\*|.", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@lru_cache(_REGEXES_KEPT)
def searcher(regex: str) -> TextPredicate:
    _check_unicode(regex)
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = _MAX_MEMORY
    try:
        search = re2.compile(regex.encode(), options).search
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        is_beyond_re2 = "perl operator" in reason or "escape sequence" in reason
        advice = "There is no look-around and there are no back-references." if is_beyond_re2 else None
        raise RuleFileError(f"Invalid regex {quoted(regex)}: {quoted(reason)}.", advice, regex) from None
    return lambda text: search(text.encode(errors="replace")) is not None


def glob_matcher(globs: Iterable[str]) -> TextPredicate:
    """Return a function that says whether any of the globs matches a whole text."""
    return searcher(f"(?s)^(?:{'|'.join(map(_glob_regex, globs))})$")


def _glob_regex(glob: str) -> str:
    _check_unicode(glob)
    return "".join(_WILDCARDS.get(piece) or re2.escape(piece) for piece in _GLOB_PIECE.findall(glob))


def _check_unicode(pattern: str) -> None:
    """Refuse a pattern with a lone surrogate, which cannot be encoded as the UTF-8 that RE2 takes."""
    if _SURROGATE.search(pattern):
        shown = quoted(pattern.encode(errors="backslashreplace").decode())
        raise RuleFileError(
            f"The pattern {shown} is not valid Unicode.", "Remove the lone surrogate.", pattern
        )
