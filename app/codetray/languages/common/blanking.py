"""Hides text from a grammar or a scanner without moving what follows it."""

from typing import TypeVar

BytesT = TypeVar("BytesT", bytes, bytearray)

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blanked(text: BytesT) -> BytesT:
    """Return spaces in place of all but the line feeds."""
    return text.translate(_SPACES)
