"""What the user can set. It lives apart from the index, so no damage there can lose it."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from codetray.contract.host import DEFAULT_PORT
from codetray.system.files import read_json, write_json
from codetray.system.home import Home


class Settings(Struct, frozen=True):
    port: Annotated[int, Meta(ge=0, le=65535)] = DEFAULT_PORT
    max_file_size_kb: Annotated[int, Meta(ge=1, le=16_384)] = 2048


def load_settings(home: Home) -> Settings:
    return read_json(home.settings_file, Settings) or Settings()


def save_setting(home: Home, name: str, value: object) -> None:
    """Keys that this version does not know stay in the file."""
    stored = read_json(home.settings_file, dict[str, Any]) or {}
    if stored.get(name) != value:
        write_json(home.settings_file, stored | {name: value})
