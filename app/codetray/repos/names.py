"""File names as text."""

import os


def printable(path: str) -> str:
    """Return a path as valid Unicode.

    A file name need not be UTF-8, but JSON must be: stray bytes are shown as `\\xNN`.
    """
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")
