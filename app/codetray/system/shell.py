"""Command lines that a shell will read: those of hooks, and those that a message tells the user to type."""

import re
import shlex
from collections.abc import Sequence

from codetray.system.platform import SYSTEM

_PLAIN = re.compile(r"[A-Za-z0-9_./:-]+")
_EXPANDED_IN_DOUBLE_QUOTES = re.compile("[$`%\u201c-\u201e]")
_POWERSHELL_QUOTE = re.compile("['\u2018-\u201b]")  # It takes curly quotes for straight ones.


def command_line(words: Sequence[str], system: str) -> str:
    """Return a line that runs these words in a POSIX shell, or in PowerShell on Windows.

    A Windows line that needs no quotes is written so that cmd and Git Bash run it too.
    """
    if system != "win32":
        return shlex.join(words)
    plain = [word.replace("\\", "/") for word in words]
    if all(map(_PLAIN.fullmatch, plain)):
        return " ".join(plain)
    # Without the call operator, PowerShell reads a quoted program as a string.
    return " ".join(["&", *map(_quoted, words)])


def typed_path(path: str, system: str = SYSTEM) -> str:
    """Return a path as the user would type it after a command.

    On Windows only double quotes suit cmd, PowerShell and Git Bash alike. Where one of them would expand
    something in those, the path is quoted for PowerShell.
    """
    if system != "win32":
        return shlex.quote(path)
    if _EXPANDED_IN_DOUBLE_QUOTES.search(path):
        return _quoted(path)
    return f'"{path}."' if path.endswith("\\") else f'"{path}"'  # A backslash would escape the quote.


def _quoted(word: str) -> str:
    return word if _PLAIN.fullmatch(word) else "'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
