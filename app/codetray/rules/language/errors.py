"""Errors in a rule file, with suggestions for mending them."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 80
_MOST_CHOICES = 20


class RuleFileError(Exception):
    """An error in a rule file. `near` is text of the file by which its line can be found."""

    def __init__(self, message: str, suggestion: str | None = None, near: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.suggestion = suggestion
        self.near = near


def unknown(what: str, name: str, known: Iterable[str]) -> RuleFileError:
    choices = sorted(known)
    listed = f"Use one of: {', '.join(choices)}." if 0 < len(choices) <= _MOST_CHOICES else None
    return RuleFileError(f"Unknown {what} {quoted(name)}.", did_you_mean(name, choices) or listed, name)


def unsupported(what: str, name: str) -> RuleFileError:
    message = f"Codetray does not support code-moniker's {what} {quoted(name)}."
    return RuleFileError(message, "Rewrite it without that, or remove it.", name)


def did_you_mean(name: str, known: Iterable[str]) -> str | None:
    close = get_close_matches(name[:_LONGEST_QUOTE], list(known), n=1)
    return f"Did you mean `{close[0]}`?" if close else None


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[:_LONGEST_QUOTE]}…`"
