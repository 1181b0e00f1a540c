"""Asking the system's keyring, which may be missing, locked, or waiting for a password."""

import logging
import threading
from collections.abc import Callable

log = logging.getLogger(__name__)

SERVICE = "codetray"
# Long enough to type a password into an unlock prompt; a prompt that nobody sees must not hang the start.
_KEYRING_PATIENCE = 25.0


def ask_keyring(question: Callable[[], str | None]) -> str | None:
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
