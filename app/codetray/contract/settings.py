"""What a person can set."""

from typing import Annotated, Literal, get_args

from codetray.contract.base import Command, Data, Event, Query
from codetray.contract.checks import about, check_choice
from codetray.contract.errors import invalid

CpuUse = Literal["low", "medium", "full"]
CPU_USES: tuple[CpuUse, ...] = get_args(CpuUse)
MAX_FILE_SIZE_KB = 16_384


class SettingsView(Data, frozen=True):
    """`hints_seen` names what the window explains only once."""

    port: int
    start_at_login: bool
    cpu_use: CpuUse
    max_file_size_kb: int
    paused: bool
    data_folder: str
    data_bytes: int
    log_folder: str
    hints_seen: tuple[str, ...]


class SettingsChanged(Event, frozen=True):
    settings: SettingsView


class GetSettings(Query[SettingsView], frozen=True):
    pass


class ChangeSettings(Command[SettingsView], frozen=True):
    """Takes effect at once. What is left out stays as it is."""

    port: Annotated[int | None, about("The endpoint's port; connected editors follow")] = None
    start_at_login: Annotated[bool | None, about("Start in the tray when you log in")] = None
    cpu_use: Annotated[str | None, about("Cores for indexing: low (one), medium (half) or full (all)")] = None
    max_file_size_kb: Annotated[int | None, about("Larger files are skipped")] = None
    paused: Annotated[bool | None, about("Index nothing for now; searching still works")] = None

    def __post_init__(self) -> None:
        if self.port is not None and not 0 <= self.port <= 65535:
            raise invalid("port", f"Port must be from 0 to 65535: {self.port}")
        check_choice("cpu_use", self.cpu_use, CPU_USES)
        if self.max_file_size_kb is not None and not 1 <= self.max_file_size_kb <= MAX_FILE_SIZE_KB:
            message = f"File size limit must be from 1 to {MAX_FILE_SIZE_KB} KB: {self.max_file_size_kb}"
            raise invalid("max_file_size_kb", message)


class MarkHintSeen(Command[SettingsView], frozen=True):
    hint: str
