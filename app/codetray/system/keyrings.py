"""Asking the system's keyring, which may be missing, locked, or waiting for a password."""

import logging
from collections.abc import Callable

from codetray.system.threads import in_daemon_thread

log = logging.getLogger(__name__)

SERVICE = "codetray"
# This is long enough to answer an unlock prompt, but a prompt that nobody sees must not hang the start.
_TIMEOUT_SECONDS = 25.0


def ask_keyring(call: Callable[[], str | None]) -> str | None:
    """Run a keyring call on a thread, and return None if it fails or times out."""
    try:
        return in_daemon_thread("keyring", call).result(_TIMEOUT_SECONDS)
    except Exception as error:  # Each backend raises its platform's own errors.
        log.info("The keyring is not usable: %s", type(error).__name__)
        return None
