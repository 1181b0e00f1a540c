"""The bearer token: in the system keyring, or in an owner-only file where there is none."""

import hashlib
import logging
import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import keyring

from codetray.system.files import write_atomically
from codetray.system.home import Home

log = logging.getLogger(__name__)

_SERVICE = "codetray"
# Long enough to type a password into an unlock prompt; a prompt that nobody sees must not hang the start.
_KEYRING_PATIENCE = 25.0


class Token(NamedTuple):
    """`file` holds the token when no keyring does.

    A keyring can be out of reach for one start, over ssh say, and a token in a file then stands in.
    Editors set up with either keep working, because the digests of both are on record.
    """

    value: str
    file: str | None
    digests: frozenset[str]

    def admits(self, presented: str) -> bool:
        return _digest(presented) in self.digests


def load_token(home: Home) -> Token:
    """The same token as last time, or a new one. It moves into the keyring as soon as there is one."""
    stand_in = _read_file(home.token_file)
    fresh = secrets.token_urlsafe(32)
    kept = _ask_keyring(lambda: _keep(str(home.data), stand_in or fresh))
    value = kept or stand_in or fresh
    if kept is None and not stand_in:
        write_atomically(home.token_file, value.encode())

    recorded = set(_read_file(home.token_digests_file).split())
    # Whoever deleted the token from where it was last kept wanted it revoked.
    revoked = value == fresh and (kept is not None or not home.keyring_marker.exists())
    digests = {_digest(value)} | (set() if revoked else recorded)
    if digests != recorded:
        write_atomically(home.token_digests_file, "\n".join(sorted(digests)).encode())
    if kept is not None:
        home.keyring_marker.touch()
        home.token_file.unlink(missing_ok=True)
    return Token(value, None if kept else str(home.token_file), frozenset(digests))


def keyring_answers(home: Home) -> bool:
    """Without storing anything."""
    return _ask_keyring(lambda: keyring.get_password(_SERVICE, str(home.data)) or "") is not None


def _keep(account: str, token: str) -> str | None:
    if existing := keyring.get_password(_SERVICE, account):
        return existing
    keyring.set_password(_SERVICE, account, token)
    # Some backends accept a password and keep nothing.
    return keyring.get_password(_SERVICE, account)


def _ask_keyring(question: Callable[[], str | None]) -> str | None:
    answers: list[str | None] = []

    def ask() -> None:
        try:
            answers.append(question())
        except Exception as error:  # Each backend raises its platform's own errors.
            log.info("The keyring is not usable: %s", type(error).__name__)

    thread = threading.Thread(target=ask, name="keyring", daemon=True)
    thread.start()
    thread.join(_KEYRING_PATIENCE)
    return answers[0] if answers else None


def _read_file(path: Path) -> str:
    try:
        return path.read_text(encoding="ascii").strip()
    except (FileNotFoundError, UnicodeDecodeError):
        return ""


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
