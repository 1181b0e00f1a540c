"""File names as text."""

import re
import sys

# A name on Windows may hold half of a surrogate pair. The others of this range stand for stray bytes.
_UNPAIRED = re.compile("[\ud800-\udc7f\udd00-\udfff]")


def from_git(data: bytes) -> str:
    """Decode names that git printed. A commit may hold any bytes, which `os.fsdecode` refuses on Windows."""
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def to_git(text: str) -> bytes:
    return _UNPAIRED.sub("\ufffd", text).encode(sys.getfilesystemencoding(), "surrogateescape")


def printable(text: str) -> str:
    """Return a path, or a text that holds one, as valid Unicode.

    A file name need not be UTF-8, but JSON must be: stray bytes are shown as `\\xNN`.
    """
    if text.isascii():
        return text
    return _UNPAIRED.sub("\ufffd", text).encode(errors="surrogateescape").decode(errors="backslashreplace")
