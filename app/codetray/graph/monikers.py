"""The stable name of a definition: a list of (kind, name) pairs."""

import re
from itertools import starmap

Moniker = tuple[tuple[str, str], ...]

SCHEME = "code+moniker://"

_NEEDS_QUOTES = re.compile(r"[/\s`]").search
_SEGMENT = re.compile(r"([^:/]+):(?:`((?:[^`]|``)*)`|([^/]*))(?:/|$)")


def as_uri(moniker: Moniker) -> str:
    return f"{SCHEME}./" + "/".join(starmap(segment_text, moniker))


def segment_text(kind: str, name: str) -> str:
    return f"{kind}:{_quoted(name)}"


def from_uri(text: str) -> Moniker | None:
    """Return the moniker that a text spells, or None. The scheme and the project may be left out."""
    if text.startswith(SCHEME):
        text = text.removeprefix(SCHEME).partition("/")[2]
    elif not text.startswith(("lang:", "srcset:")):
        return None
    segments, position = [], 0
    while position < len(text):
        if (found := _SEGMENT.match(text, position)) is None:
            return None
        segments.append((found[1], found[3] if found[2] is None else found[2].replace("``", "`")))
        position = found.end()
    return tuple(segments) or None


def bare(name: str) -> str:
    """Return a name without a callable's parameters."""
    return name.partition("(")[0] or name


def _quoted(name: str) -> str:
    return f"`{name.replace('`', '``')}`" if _NEEDS_QUOTES(name) else name
