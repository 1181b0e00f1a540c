"""What can be wrong with stored data."""

import shutil
from pathlib import Path

from codetray.contract.errors import BlockedError

_ROOM_TO_GO_ON = 8 * 1024 * 1024


def has_room(folder: Path) -> bool:
    return shutil.disk_usage(folder).free >= _ROOM_TO_GO_ON


def require_room(folder: Path) -> None:
    """Stop short of a full disk: hitting one costs ChromaDB its store, and leaves no room to say why."""
    if not has_room(folder):
        raise disk_full(folder)


def disk_full(folder: Path) -> BlockedError:
    return BlockedError(
        "DISK_FULL",
        f"The disk that holds {folder} is full. Indexing goes on by itself once there is room.",
        cleared=lambda: has_room(folder),
    )
