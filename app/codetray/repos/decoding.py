"""Decoding bytes to text, however the file was saved."""

from codecs import BOM_UTF8
from contextlib import suppress

import chardet

# A source file has few letters outside ASCII to judge by, so each rare encoding that is allowed to compete
# takes files away from a common one.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_CONTROL_CHARACTERS = bytes([*range(0x09), 0x0B, 0x0C, *range(0x0E, 0x20), 0x7F])
_ONLY_LOOKS_PLAIN = (BOM_UTF8, b"%PDF-")


def decode(data: bytes) -> str | None:
    """Return a file's text, or None for binary data.

    Lines end in `\\n` alone. Form feeds and the like end no line.
    """
    if (text := _plain_utf8(data)) is None and (text := _detected(data)) is None:
        return None
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def _plain_utf8(data: bytes) -> str | None:
    """Return the text of a file that leaves no doubt. Nearly all are such, and detection is far slower."""
    if not data.startswith(_ONLY_LOOKS_PLAIN) and len(data.translate(None, _CONTROL_CHARACTERS)) == len(data):
        with suppress(UnicodeDecodeError):
            return data.decode()
    return None


def _detected(data: bytes) -> str | None:
    # The first letter outside ASCII may come at the very end, so all of the bytes are looked at.
    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, include_encodings=_ENCODINGS)
    return data.decode(found["encoding"], errors="replace") if found["encoding"] else None
