"""The keys of other services: in the system keyring, or in an owner-only file where there is none."""

from codetray.contract.errors import BlockedError
from codetray.system.files import read_json, write_json
from codetray.system.home import Home
from codetray.system.keyrings import SERVICE, ask_keyring


class Credentials:
    """A store of API keys by name.

    Its file lists each key that is set, so that the keyring is asked only for one that is there.
    """

    def __init__(self, home: Home) -> None:
        self._home = home

    def has(self, name: str) -> bool:
        return name in self._listed()

    def get(self, name: str) -> str:
        if (value := self._listed().get(name, "")) is not None:
            return value
        import keyring  # It is slow to import.

        if value := ask_keyring(lambda: keyring.get_password(SERVICE, self._account(name))):
            return value
        raise BlockedError(
            "KEYRING_UNAVAILABLE", f"The keyring does not give out {name}. Unlock it, or set that again"
        )

    def set(self, name: str, value: str) -> None:
        """Store a key, or delete it if the value is empty."""
        import keyring

        def put() -> str | None:
            keyring.set_password(SERVICE, self._account(name), value)
            return keyring.get_password(SERVICE, self._account(name))  # Some backends keep nothing.

        listed = self._listed()
        if value:
            listed[name] = None if ask_keyring(put) == value else value
        elif listed.pop(name, "") is None:
            ask_keyring(lambda: keyring.delete_password(SERVICE, self._account(name)))
        write_json(self._home.credentials_file, listed)

    def clear(self) -> None:
        for name in self._listed():
            self.set(name, "")

    def _listed(self) -> dict[str, str | None]:
        return read_json(self._home.credentials_file, dict[str, str | None]) or {}

    def _account(self, name: str) -> str:
        return f"{self._home.data} {name}"
