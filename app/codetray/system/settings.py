"""The user's settings. They are stored apart from the index, so no damage there can lose them."""

import time
from collections import Counter
from difflib import get_close_matches
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from codetray.contract.host import DEFAULT_PORT
from codetray.contract.settings import KEY_OF, MAX_FILE_SIZE_KB, CpuUse, WindowSize
from codetray.system.clock import seconds_of
from codetray.system.files import json_keys, read_json, write_json
from codetray.system.home import Home
from codetray.system.platform import usable_cores

# `codetray config` lists these among the settings, so people also write them into the file.
_KEPT_ELSEWHERE = {
    "start_at_login": "Set it with `codetray config start_at_login true`.",
    **{key: f"Take it out of the file, and run `codetray config {key} -`." for key in KEY_OF.values()},
    **dict.fromkeys(("data_folder", "log_folder"), "To move the folders, set CODETRAY_HOME."),
}


class Settings(Struct, frozen=True):
    port: Annotated[int, Meta(ge=0, le=65535)] = DEFAULT_PORT
    max_file_size_kb: Annotated[int, Meta(ge=1, le=MAX_FILE_SIZE_KB)] = 2048
    cpu_use: CpuUse = "full"
    paused: bool = False
    paused_until: str = ""
    pause_on_battery: bool = False
    auto_index: bool = False
    hints_seen: tuple[str, ...] = ()
    window: WindowSize | None = None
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

    def __post_init__(self) -> None:
        if self.paused_until:
            seconds_of(self.paused_until)  # msgspec reports its ValueError as a fault of the file.

    @property
    def pause_seconds_left(self) -> float | None:
        """How much longer a pause lasts, or None if there is none that ends by itself."""
        return seconds_of(self.paused_until) - time.time() if self.paused and self.paused_until else None

    @property
    def workers(self) -> int:
        cores = usable_cores()
        return {"low": 1, "medium": max(cores // 2, 1), "full": cores}[self.cpu_use]


def load_settings(home: Home) -> Settings:
    """Return the settings as they stand now, when a pause in the file may have run out."""
    settings = read_json(home.settings_file, Settings) or Settings()
    has_ended = (left := settings.pause_seconds_left) is not None and left <= 0
    return replace(settings, paused=False, paused_until="") if has_ended else settings


def save_settings(home: Home, **changes: object) -> None:
    """Write the changed settings. Keys that this version does not know stay in the file."""
    stored = read_json(home.settings_file, dict[str, Any]) or {}
    if stored | changes != stored:
        write_json(home.settings_file, stored | changes)


def settings_warnings(home: Home) -> tuple[str, ...]:
    """Describe each entry of the file that has no effect. No value is repeated, since it may be a secret.

    They are not errors, because a newer version may have written them.
    """
    warnings = []
    for key, times in Counter(json_keys(home.settings_file)).items():
        if key not in Settings.__struct_fields__:
            warnings.append(f"{home.settings_file}: the key {key!r} is ignored. {_advice(key)}")
        elif times > 1:
            warnings.append(
                f"{home.settings_file}: {key!r} is there {times} times, and only the last counts."
            )
    return tuple(warnings)


def _advice(unknown_key: str) -> str:
    close = get_close_matches(unknown_key.lower(), [*Settings.__struct_fields__, *_KEPT_ELSEWHERE], n=1)
    if not close:
        return "`codetray config` lists the settings."
    return _KEPT_ELSEWHERE.get(close[0], f"Did you mean {close[0]!r}?")
