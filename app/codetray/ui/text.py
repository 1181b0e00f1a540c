"""Keeps names and messages plain in the places where Qt would read meaning into them."""

import html

MAX_NAME_LENGTH = 48


def menu_text(text: str) -> str:
    """In a menu, `&` marks a mnemonic and a tab starts the shortcut column."""
    return one_line(text).replace("&", "&&")


def tooltip_text(text: str) -> str:
    """A tooltip has no plain mode: Qt guesses. Escaped markup leaves it nothing to guess."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def one_line(text: str) -> str:
    return " ".join(text.split())


def short_name(name: str) -> str:
    return name if len(name) <= MAX_NAME_LENGTH else f"{name[: MAX_NAME_LENGTH - 1]}…"


def joined(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)
