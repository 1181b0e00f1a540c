"""Decoding bytes to text, however the file was saved."""

import codecs
import re
from contextlib import suppress

_SAMPLE = 8192
# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Python, Ruby, Emacs, Vim, XML, HTML, CSS and gettext each declare an encoding in one of these ways.
_DECLARATION = re.compile(rb"""(?:coding|charset)\s*[:= ]\s*["']?([\w.-]+)""", re.IGNORECASE)
_CONTROLS = bytes(set(range(32)) - set(b"\b\t\n\v\f\r\x1b"))


def decode(data: bytes) -> str | None:
    """Return a file's text, or None for binary data.

    Lines end in `\\n` alone. Form feeds and the like end no line.
    """
    text = _text(data)
    if text is None or _has_many_zeros(text[:_SAMPLE].count("\0"), len(text)):
        return None
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def _text(data: bytes) -> str | None:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return data.decode(encoding, errors="replace")
    sample = data[:_SAMPLE]
    if _has_many_zeros(sample.count(0), len(sample)):
        return _unmarked_utf16(data, sample)
    if _mostly_controls(sample):
        return None
    with suppress(UnicodeDecodeError):
        return data.decode()
    return _as_declared(data) or _guess(data)


def _unmarked_utf16(data: bytes, sample: bytes) -> str | None:
    """Decode UTF-16 that has no byte order mark, or return None if the data is something else.

    Source code in UTF-16 is mostly ASCII, with a zero beside each character.
    """
    for encoding, low, high in (("utf-16-le", 0, 1), ("utf-16-be", 1, 0)):
        if sample[high::2].count(0) > len(sample) * 0.35 and not _mostly_controls(sample[low::2]):
            with suppress(UnicodeDecodeError):
                return data.decode(encoding)
    return None


def _has_many_zeros(zeros: int, length: int) -> bool:
    """Whether there are too many NULs for text. Source code may hold one or two in a string."""
    return zeros > min(length // 200, 2)


def _mostly_controls(sample: bytes) -> bool:
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    return controls > max(len(sample) // 20, 2)


def _as_declared(data: bytes) -> str | None:
    for declaration in _DECLARATION.finditer(data[:2048]):
        with suppress(LookupError, ValueError):
            encoding = re.sub("-(unix|dos|mac)$", "", declaration[1].decode())
            # The declaration was just read as ASCII, so an encoding that disagrees is not the file's.
            if declaration[0].decode(encoding) == declaration[0].decode():
                return data.decode(encoding).encode().decode()
    return None


def _guess(data: bytes) -> str:
    """Decode as UTF-8 if only a few bytes are damaged, and otherwise as Windows-1252."""
    text = data.decode(errors="replace")
    damaged = text.count("\ufffd")
    intact = len(text) - len(text.encode("ascii", errors="ignore")) - damaged
    return text if intact > damaged else data.decode("cp1252", errors="replace")
