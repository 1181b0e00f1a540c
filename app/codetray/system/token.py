"""The bearer token: in the system keyring, or in an owner-only file where there is none."""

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
    value: str
    file: str | None


def load_token(home: Home) -> Token:
    """The same token as last time, or a new one. It moves into the keyring as soon as there is one."""
    token = _read_file(home.token_file) or secrets.token_urlsafe(32)
    if kept := _ask_keyring(lambda: _keep(str(home.data), token)):
        home.token_file.unlink(missing_ok=True)
        return Token(kept, None)
    if _read_file(home.token_file) != token:
        write_atomically(home.token_file, token.encode())
    home.token_file.chmod(0o600)
    return Token(token, str(home.token_file))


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
