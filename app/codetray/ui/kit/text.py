"""Formatting names, times and sizes, and escaping text where Qt would read markup in it."""

import html
import os
import re
import time
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from codetray.contract.phrases import count, one_line

MAX_NAME_LENGTH = 48
MAX_NOTIFICATION_LENGTH = 200

_LOOKALIKES = str.maketrans("<>&", "‹›＆")


def menu_text(text: str) -> str:
    """Escape text for a menu, where `&` marks a mnemonic and a tab starts the shortcut column."""
    return one_line(text).replace("&", "&&")


def tooltip_text(text: str) -> str:
    """Escape text for a tooltip, which has no plain mode: Qt guesses whether it is markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def notification_text(text: str) -> str:
    """Shorten text for a notification, and replace markup characters with lookalikes.

    Some notification daemons read markup and others would show its escapes, so neither is sent.
    """
    return short_name(text, MAX_NOTIFICATION_LENGTH).translate(_LOOKALIKES)


def short_name(name: str, limit: int = MAX_NAME_LENGTH) -> str:
    name = one_line(name)
    return name if len(name) <= limit else f"{name[: limit - 1]}…"


def short_path(text: str) -> str:
    """Write the home folder as a tilde, in a path or in text that holds paths."""
    return re.sub(rf"(?<!\S){re.escape(str(Path.home()))}(?={re.escape(os.sep)})", "~", text)


def unique_labels(names: Mapping[str, str]) -> dict[str, str]:
    """Return a label for each folder by path: its name, or the end of its path if several share the name."""
    uses = Counter(names.values())
    return {path: name if uses[name] == 1 else _end_of(short_path(path)) for path, name in names.items()}


def _end_of(path: str) -> str:
    return path if len(path) <= MAX_NAME_LENGTH else f"…{path[1 - MAX_NAME_LENGTH :]}"


def joined(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)


def moment(timestamp: str, *, seconds: bool = False) -> str:
    """Format a timestamp as a local date and time."""
    local = datetime.fromisoformat(timestamp).astimezone()
    return f"{local.day} {local:%b, %H:%M}" + (f"{local::%S}" if seconds else "")


def ago(timestamp: str) -> str:
    """Say how long ago a time was. Whatever shows this must ask again from time to time."""
    seconds = time.time() - datetime.fromisoformat(timestamp).timestamp()
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{count(int(seconds // length), unit)} ago"
    return "just now"


def size(number_of_bytes: int) -> str:
    for unit, scale in (("GB", 1024**3), ("MB", 1024**2)):
        if number_of_bytes >= scale:
            return f"{number_of_bytes / scale:,.1f} {unit}"
    return f"{round(number_of_bytes / 1024):,} KB"
