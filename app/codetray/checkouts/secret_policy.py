"""Which files are never shown, from the disk or from git's history."""

from pathlib import Path

from codetray.contract.errors import Code, CodetrayError
from codetray.repos.ignore import OVERRIDES_FILE, Overrides
from codetray.repos.names import printable
from codetray.repos.secrets import has_secret_name, holds_private_key


class SecretPolicy:
    """Gives the reason why a file may not be shown, if there is one.

    Paths are relative to the root. A reason completes the sentence "The file ...".
    """

    def __init__(self, root: Path) -> None:
        self._overrides = Overrides(root)

    def by_name(self, path: str, target: str = "") -> str | None:
        """Return why the name alone forbids showing a file. `target` is where a link at `path` leads."""
        if ".git" in f"{path}/{target}".lower().split("/"):
            return "is part of git's own data"
        if (has_secret_name(path) or has_secret_name(target)) and not self._overrides.names(path):
            return "likely holds secrets"
        return None

    def by_content(self, path: str, text: str) -> str | None:
        if holds_private_key(text) and not self._overrides.names(path):
            return "likely holds secrets (a private key)"
        return None


def refusal(path: str, reason: str) -> CodetrayError:
    path = printable(path)
    if "secrets" in reason:
        advice = f"If it holds none, the user can add the line !{path} to {OVERRIDES_FILE}."
    else:
        advice = "Use git or ls to learn about it."
    return CodetrayError(Code.NOT_ALLOWED, f"{path} {reason}, so it is not shown. {advice}", path=path)
