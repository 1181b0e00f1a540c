"""The user's settings. They are stored apart from the index, so no damage there can lose them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from codetray.contract.host import DEFAULT_PORT
from codetray.contract.settings import MAX_FILE_SIZE_KB, CpuUse
from codetray.system.files import read_json, write_json
from codetray.system.home import Home
from codetray.system.platform import usable_cores


class Settings(Struct, frozen=True):
    port: Annotated[int, Meta(ge=0, le=65535)] = DEFAULT_PORT
    max_file_size_kb: Annotated[int, Meta(ge=1, le=MAX_FILE_SIZE_KB)] = 2048
    cpu_use: CpuUse = "full"
    paused: bool = False
    hints_seen: tuple[str, ...] = ()
    model: str = ""
    model_url: str = ""
    model_file: str = ""
    model_pooling: Literal["", "mean", "cls", "last"] = ""
    model_query_prefix: str = ""
    model_passage_prefix: str = ""
    model_max_tokens: Annotated[int, Meta(ge=0)] = 0
    chroma_url: str = ""
    chroma_tenant: str = ""
    chroma_database: str = ""
    chroma_ca_file: str = ""

    @property
    def workers(self) -> int:
        cores = usable_cores()
        return {"low": 1, "medium": max(cores // 2, 1), "full": cores}[self.cpu_use]


def load_settings(home: Home) -> Settings:
    return read_json(home.settings_file, Settings) or Settings()


def save_settings(home: Home, **changes: object) -> None:
    """Write the changed settings. Keys that this version does not know stay in the file."""
    stored = read_json(home.settings_file, dict[str, Any]) or {}
    if stored | changes != stored:
        write_json(home.settings_file, stored | changes)
