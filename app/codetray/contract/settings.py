"""What a person can set."""

import re
import time
from datetime import datetime
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlsplit

from msgspec.structs import asdict

from codetray.contract.arguments import about, check_choice
from codetray.contract.base import Command, Data, Event, Query
from codetray.contract.errors import invalid
from codetray.contract.host import Check, Done

CpuUse = Literal["low", "medium", "full"]
CPU_USES: tuple[CpuUse, ...] = get_args(CpuUse)
MAX_FILE_SIZE_KB = 16_384
POOLINGS = ("mean", "cls", "last")
KEY_OF = {"model_url": "model_key", "chroma_url": "chroma_key"}
KEY_IS_SET = "(set)"
# Said before either is turned on.
WHAT_LEAVES = {
    "model_url": "That service is sent every search, and a short text for each file and chunk: its path, the "
    "names that it defines, and its first comment or lines. That is part of your source code.",
    "chroma_url": "That server is sent a vector for each file, chunk and search, named by hashes. It gets "
    "no source text, path or symbol, but a vector can give away some of the words behind it. What it gets "
    "is shared with its other users, and Codetray never deletes it.",
}
_FEWEST_TOKENS = 16


class WindowSize(Data, frozen=True):
    """The window's size when it is not maximized, and whether it is."""

    width: int
    height: int
    is_maximized: bool = False


class SettingsView(Data, frozen=True):
    """The settings as a person sees them.

    `hints_seen` names what the window explains only once. A key is shown as `KEY_IS_SET` or empty.
    `warnings` describe the entries of the settings file that have no effect.
    """

    port: int
    start_at_login: bool
    cpu_use: CpuUse
    max_file_size_kb: int
    paused: bool
    auto_index: bool
    data_folder: str
    data_bytes: int
    log_folder: str
    hints_seen: tuple[str, ...]
    model: str
    model_url: str
    model_key: str
    model_file: str
    model_pooling: str
    model_query_prefix: str
    model_passage_prefix: str
    model_max_tokens: int
    chroma_url: str
    chroma_key: str
    chroma_tenant: str
    chroma_database: str
    chroma_ca_file: str
    warnings: tuple[str, ...] = ()
    paused_until: str = ""
    pause_on_battery: bool = False
    window: WindowSize | None = None


class SettingsChanged(Event, frozen=True):
    settings: SettingsView


class GetSettings(Query[SettingsView], frozen=True):
    pass


class ChangeSettings(Command[SettingsView], frozen=True):
    """Changes settings, with effect at once. What is left out stays as it is."""

    port: Annotated[int | None, about("The endpoint's port; connected editors follow")] = None
    start_at_login: Annotated[bool | None, about("Start in the tray when you log in")] = None
    cpu_use: Annotated[str | None, about("Cores for indexing: low (one), medium (half) or full (all)")] = None
    max_file_size_kb: Annotated[int | None, about("Larger files are skipped")] = None
    paused: Annotated[bool | None, about("Index nothing for now; searching still works")] = None
    auto_index: Annotated[bool | None, about("Add a git repository when an agent first asks about it")] = None
    model: Annotated[str | None, about("A Hugging Face name, a folder, or a model at model_url")] = None
    model_url: Annotated[
        str | None, about("An OpenAI-compatible service, such as http://localhost:11434/v1")
    ] = None
    model_key: Annotated[str | None, about("Its key; give - to be asked for it")] = None
    model_file: Annotated[str | None, about("Which .onnx file of the model to run")] = None
    model_pooling: Annotated[str | None, about("mean, cls or last, if the model's files do not say")] = None
    model_query_prefix: Annotated[str | None, about("Put before each query")] = None
    model_passage_prefix: Annotated[str | None, about("Put before each text that is indexed")] = None
    model_max_tokens: Annotated[int | None, about("The most that the model reads; 0 asks its files")] = None
    chroma_url: Annotated[str | None, about("A Chroma server to keep and share the vectors")] = None
    chroma_key: Annotated[str | None, about("Its token; give - to be asked for it")] = None
    chroma_tenant: Annotated[str | None, about("Its tenant, if not the default")] = None
    chroma_database: Annotated[str | None, about("Its database, if not the default")] = None
    chroma_ca_file: Annotated[str | None, about("Certificates to trust, for a private authority")] = None
    paused_until: Annotated[str | None, about("Pause until a time, such as 2030-01-31T17:00")] = None
    pause_on_battery: Annotated[bool | None, about("Vectors wait for mains power; the rest goes on")] = None

    def __post_init__(self) -> None:
        if self.port is not None and not 0 <= self.port <= 65535:
            raise invalid("port", f"Port must be from 0 to 65535: {self.port}")
        if self.paused_until:
            _check_time("paused_until", self.paused_until)
        check_choice("cpu_use", self.cpu_use, CPU_USES)
        if self.max_file_size_kb is not None and not 1 <= self.max_file_size_kb <= MAX_FILE_SIZE_KB:
            message = f"File size limit must be from 1 to {MAX_FILE_SIZE_KB} KB: {self.max_file_size_kb}"
            raise invalid("max_file_size_kb", message)
        check_choice("model_pooling", self.model_pooling or None, POOLINGS)
        if self.model_max_tokens and self.model_max_tokens < _FEWEST_TOKENS:
            raise invalid(
                "model_max_tokens", f"Give 0, or at least {_FEWEST_TOKENS}: {self.model_max_tokens}"
            )
        for url, key in KEY_OF.items():
            _check_url(url, getattr(self, url))
            if not re.fullmatch("[!-~]*", getattr(self, key) or ""):
                raise invalid(key, f"Invalid {key}: it holds a space, or a character that no key has")

    @property
    def changes(self) -> dict[str, Any]:
        changes = {name: value for name, value in asdict(self).items() if value is not None}
        if self.paused_until:
            return {"paused": True} | changes
        return changes if self.paused is None else changes | {"paused_until": ""}


class TrySettings(Query[Check], frozen=True):
    """Asks whether the model or the Chroma server would work after `changes`. Nothing is saved."""

    part: str
    changes: dict[str, Any]

    def __post_init__(self) -> None:
        check_choice("part", self.part, ("model", "chroma"))


class MarkHintSeen(Command[SettingsView], frozen=True):
    hint: str


class RememberWindow(Command[Done], frozen=True):
    size: WindowSize


def _check_time(field: str, text: str) -> None:
    try:
        is_ahead = datetime.fromisoformat(text).astimezone().timestamp() > time.time()
    except (ValueError, OverflowError, OSError):
        raise invalid(field, f"Invalid {field}: give a time such as 2030-01-31T17:00, not {text}") from None
    if not is_ahead:
        raise invalid(field, f"Invalid {field}: {text} has passed")


def _check_url(field: str, url: str | None) -> None:
    if not url:
        return
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if "@" in url:  # It is not repeated, since it holds a password.
        raise invalid(field, f"Invalid {field}: put the credential in {KEY_OF[field]}, not in the address")
    if not is_whole or re.search(r"[\s\x00-\x1f#]", url):
        raise invalid(field, f"Invalid {field}: give a whole address, with http:// or https://, not {url}")
